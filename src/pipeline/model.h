/* A fitted pipeline: resample, fit, then threshold the scores. */
#ifndef MLB_PIPELINE_MODEL_H
#define MLB_PIPELINE_MODEL_H

#include "pipeline/fitted.h"
#include "pipeline/thresholds.h"

struct mlb_model {
    mlb_spec *spec;
    mlb_string spec_text; /* with every default */
    mlb_schema *schema;
    mlb_fitted fitted;
    mlb_thresholds thresholds;
};

#endif
