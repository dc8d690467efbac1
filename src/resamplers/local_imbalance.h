/* How hostile each row's neighbourhood is (Liu and Tsoumakas 2020).
 *
 * A label's minority class is 1 unless positives outnumber negatives. For a minority cell, C is the
 * share of the row's neighbours in the other class, among those that know the label, and S is C
 * over the sum of the label's C. Cells with C = 1 are outliers: they have S = 0 and stay out of the
 * sum. */
#ifndef MLB_RESAMPLERS_LOCAL_IMBALANCE_H
#define MLB_RESAMPLERS_LOCAL_IMBALANCE_H

#include "resamplers/resampler.h"

typedef struct mlb_local_imbalance {
    const mlb_targets *targets;
    mlb_scaler scaler;
    mlb_neighbors neighbors;
    bool *flipped; /* per label: its minority class is 0 */
    mlb_labels
        cells; /* per row, the labels in whose minority class it is: never more than the 1s */
    int32_t *opposed; /* per cell: C times k, rounded */
    double *term;     /* per cell: S */
    double *weight;   /* per row: the sum of its S */
} mlb_local_imbalance;

/* Uses the k and scale arguments. The caller clears `self`, after a failure too. */
mlb_status mlb_local_imbalance_measure(mlb_local_imbalance *self, mlb_resampling *run);
/* The position of a minority cell, or -1 if the row is in that label's majority class. */
int64_t mlb_local_imbalance_cell(const mlb_local_imbalance *self, int32_t row, int32_t label);
void mlb_local_imbalance_clear(mlb_local_imbalance *self);

#endif
