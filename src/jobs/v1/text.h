/* Specs as version 1 wrote them. Nothing here may change. */
#ifndef MLB_JOBS_V1_TEXT_H
#define MLB_JOBS_V1_TEXT_H

#include "spec/spec.h"

/* Whether version 1 had the spec's algorithms, and the parameters that it gives. Accepts NULL. */
bool mlb_v1_knows(const mlb_spec *spec);
/* For such a spec. Appends the arguments that were given or, unless `all_but` is NULL, all but
 * those of the outermost algorithm that it names. */
mlb_status mlb_v1_format(const mlb_spec *spec, mlb_context *context, const char *const *all_but,
                         mlb_string *out);

#endif
