/* A pipeline's warnings, kept by stage. A spec that reuses a stage then gets that stage's warnings
 * again, so that they do not depend on which other specs ran before it. */
#ifndef MLB_VALIDATION_STAGE_WARNINGS_H
#define MLB_VALIDATION_STAGE_WARNINGS_H

#include "pipeline/pipeline.h"

typedef struct mlb_stage_warnings {
    mlb_context *context;
    const mlb_pipeline *pipeline; /* NULL until the trial starts */
    char **lines;                 /* per pipeline: NULL, or its warnings, which the caller takes */
    mlb_string early;             /* from making the fold's rows, so for every pipeline */
    mlb_string kept[MLB_STAGE_COUNT], fresh[MLB_STAGE_COUNT];
    mlb_status status;
    /* The context's own: */
    mlb_warning_callback on_warning;
    void *warning_user;
} mlb_stage_warnings;

/* Collects the context's warnings until mlb_stage_warnings_end(). */
mlb_status mlb_stage_warnings_begin(mlb_stage_warnings *self, mlb_context *context,
                                    int32_t pipelines);
/* Fills a pipeline's `lines` after its fit, failed or not. */
mlb_status mlb_stage_warnings_record(mlb_stage_warnings *self, int32_t pipeline);
void mlb_stage_warnings_end(mlb_stage_warnings *self);

#endif
