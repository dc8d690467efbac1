/* A classifier fitted on rows that have been through its spec's resampler. It knows nothing of
 * thresholds, so one fit serves every spec that differs only in those. */
#ifndef MLB_PIPELINE_FITTED_H
#define MLB_PIPELINE_FITTED_H

#include "classifiers/classifier.h"

typedef struct mlb_fitted {
    const mlb_classifier *classifier;
    void *state;
} mlb_fitted;

/* The classifier spec's resample argument, or NULL. */
const mlb_spec *mlb_spec_resampler(const mlb_spec *classifier);
/* How many neighbours the algorithm wants for each of its input rows; 0 if none. Accepts NULL. */
int32_t mlb_spec_neighbors(const mlb_spec *spec);

/* Makes the spec's state, zeroed. */
mlb_status mlb_fitted_begin(mlb_fitted *self, mlb_context *context, const mlb_spec *spec);
/* Unless `oof_scores` is NULL it receives a new table of out-of-fold scores. The caller frees that
 * and clears `self`, after a failure too. */
mlb_status mlb_fitted_fit(mlb_fitted *self, mlb_context *context, const mlb_spec *spec,
                          const mlb_training *training, double **oof_scores);
void mlb_fitted_clear(mlb_fitted *self);

#endif
