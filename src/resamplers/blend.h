/* The features of a synthetic row. */
#ifndef MLB_RESAMPLERS_BLEND_H
#define MLB_RESAMPLERS_BLEND_H

#include "core/random.h"
#include "data/space.h"

/* A numeric value is seed + u (other - seed), with a fresh uniform u per column. A nominal value,
 * or one that a parent lacks, is that of either parent. Only columns in which the parents differ
 * draw a number, so dense and sparse rows give the same result. */
void mlb_blend_rows(const mlb_space *space, mlb_row seed, mlb_row other, mlb_random *random,
                    mlb_row_buffer *out);

#endif
