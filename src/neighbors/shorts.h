/* Packed rows rounded to 16-bit whole numbers, two to a cell, which most CPUs multiply faster
 * than floats. Their keys are exact, so the only error is how far rounding moves each point. */
#ifndef MLB_NEIGHBORS_SHORTS_H
#define MLB_NEIGHBORS_SHORTS_H

#include "simd/kernels.h"

/* No key exceeds this, and that of a row which pads a panel does. */
#define MLB_LARGEST_SHORT_KEY 9e8F

typedef struct mlb_packed {
    int32_t count, padded; /* rows; to whole panels */
    mlb_cell *cells;
    mlb_cell *offsets;
} mlb_packed;

/* The factor that makes the longest of the float points as long as whole numbers may be; 0 if
 * rounding would blur more than a few of the others and `forced` is false. */
double mlb_shorts_scale(const mlb_packed *const sets[2], int32_t depth, bool forced);
/* In place. Returns the farthest that a point moved, in the new units. */
double mlb_shorts_round(mlb_packed *self, int32_t depth, int32_t panel, double scale);

#endif
