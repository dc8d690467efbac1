/* One spelling for each spec, under which its results are stored. */
#ifndef MLB_SPEC_CANONICAL_H
#define MLB_SPEC_CANONICAL_H

#include "spec/spec.h"

/* Appends name@revision(arguments), with every argument, in alphabetical order. An argument that
 * has its parameter's absent value is left out, so that adding a parameter changes no text. So are
 * the outermost algorithm's arguments in `omitted`, which may be NULL. The texts are stored, so
 * their spelling must never change. */
mlb_status mlb_spec_canonical(const mlb_spec *self, mlb_context *context,
                              const char *const *omitted, mlb_string *out);

#endif
