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
    /* A lazy model's means of taking more rows: */
    mlb_stream stream;
    mlb_dataset *original, *rows; /* before and after resampling */
    mlb_neighbors self_join;      /* of the original rows, if the fit made one; indices only */
    mlb_scale join_scale;
    bool tuned_by_groups; /* which are not kept */
};

/* Starts a model from the text of one spec. The caller frees `*out`, after a failure too. */
mlb_status mlb_model_begin(mlb_context *context, const char *spec, mlb_model **out);
/* Its searches are on the data's features, and may hold a self-join already. */
mlb_status mlb_model_learn(mlb_model *self, mlb_context *context, const mlb_training *original);
/* Hands `model` over if `status` is MLB_OK, and frees it otherwise. */
mlb_status mlb_model_finish(mlb_model *model, mlb_status status, mlb_model **out);

#endif
