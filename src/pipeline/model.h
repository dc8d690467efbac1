/* A fitted pipeline: resample, fit, then threshold the scores. */
#ifndef MLB_PIPELINE_MODEL_H
#define MLB_PIPELINE_MODEL_H

#include "classifiers/classifier.h"

/* The classifier spec's resample argument, or NULL. */
const mlb_spec *mlb_spec_resampler(const mlb_spec *classifier);
/* How many neighbours the algorithm wants for each of its input rows; 0 if none. Accepts NULL. */
int32_t mlb_spec_neighbors(const mlb_spec *spec);

/* Fits on rows that have already been through the spec's resampler. */
mlb_status mlb_model_fit_resampled(mlb_context *context, const mlb_spec *spec,
                                   const mlb_training *training, mlb_model **out);
/* `queries` has the training set's columns. `predicted` and `searches` may be NULL. */
mlb_status mlb_model_predict_matrix(const mlb_model *self, mlb_context *context,
                                    const mlb_matrix *queries, mlb_shared_search *searches,
                                    double *scores, uint8_t *predicted);

#endif
