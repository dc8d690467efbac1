/* Running a resampler spec. */
#ifndef MLB_PIPELINE_RESAMPLE_H
#define MLB_PIPELINE_RESAMPLE_H

#include "classifiers/classifier.h"
#include "resamplers/resampler.h"

/* The result is `out->output`. A NULL spec gives the input itself, without origins. The caller
 * clears `out`, after a failure too. */
mlb_status mlb_resample(mlb_context *context, const mlb_spec *spec, const mlb_training *input,
                        mlb_resampling *out);

#endif
