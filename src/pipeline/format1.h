/* Model files of format 1, which had one stream of values without names. */
#ifndef MLB_PIPELINE_FORMAT1_H
#define MLB_PIPELINE_FORMAT1_H

#include "serialize/archive.h"
#include "spec/spec.h"

/* Rewrites all that follows the spec as entries of format 2, with every algorithm at revision 1.
 * It checks only what it needs to find its way; loading the entries checks the rest. */
mlb_status mlb_convert_format1(mlb_bytes *old, const mlb_spec *spec, mlb_archive *out);

#endif
