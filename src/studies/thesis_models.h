/* The classifiers and training sets of Kotzé's thesis, with the settings that it had from utiml. */
#ifndef MLB_STUDIES_THESIS_MODELS_H
#define MLB_STUDIES_THESIS_MODELS_H

#include "spec/grid.h"

/* Starts zeroed. */
typedef struct mlb_thesis_design {
    mlb_texts models;     /* as the user or the thesis names them */
    mlb_texts treatments; /* none, the resamplers, and perhaps tuned_thresholds */
} mlb_thesis_design;

/* Adds models x treatments pipelines. `settings` has the resampling study's options. */
mlb_status mlb_thesis_pipelines(mlb_thesis_design *self, mlb_context *context,
                                const char *const *options, const mlb_arguments *settings,
                                mlb_specs *out);

#endif
