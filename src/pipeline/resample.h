/* Running a resampler spec. */
#ifndef MLB_PIPELINE_RESAMPLE_H
#define MLB_PIPELINE_RESAMPLE_H

#include "classifiers/classifier.h"
#include "resamplers/resampler.h"

/* Training rows that have been through a resampler. It points into itself, so it may not move. */
typedef struct mlb_prepared {
    mlb_training training;
    mlb_resampling resampling;
    mlb_ragged parents;
} mlb_prepared;

/* A NULL spec leaves `original` as it is. The caller clears `out`, after a failure too. */
mlb_status mlb_prepare(mlb_context *context, const mlb_spec *spec, const mlb_training *original,
                       mlb_prepared *out);
void mlb_prepared_clear(mlb_prepared *self);

#endif
