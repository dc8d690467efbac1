/* The features of a synthetic row. */
#ifndef MLB_RESAMPLERS_INTERPOLATE_H
#define MLB_RESAMPLERS_INTERPOLATE_H

#include "core/random.h"
#include "data/dataset.h"

typedef struct mlb_interpolator {
    const mlb_matrix *rows;
    mlb_row_buffer row; /* the result */
    bool *nominal;      /* per column */
    bool any_nominal;
    bool *voted;      /* per column; false between calls */
    int32_t *tallies; /* per nominal value; 0 between calls */
    double *scratch;
} mlb_interpolator;

/* The caller clears `self`, after a failure too. */
mlb_status mlb_interpolator_init(mlb_interpolator *self, mlb_context *context,
                                 const mlb_dataset *data);
/* A numeric value is seed + u (other - seed), with a fresh uniform u per column. A nominal value,
 * or one that a parent lacks, is that of either parent. Only columns in which the parents differ
 * draw a number, so dense and sparse rows give the same result. */
void mlb_interpolate(mlb_interpolator *self, int32_t seed, int32_t other, mlb_random *random);
/* Replaces the nominal values by the voters' mode. A tie goes to the earliest voter, and missing
 * values do not count. */
void mlb_interpolator_vote(mlb_interpolator *self, const int32_t *voters, int32_t count);
void mlb_interpolator_clear(mlb_interpolator *self);

#endif
