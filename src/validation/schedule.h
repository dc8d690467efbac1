/* An order for pipelines that puts those which share work side by side. */
#ifndef MLB_VALIDATION_SCHEDULE_H
#define MLB_VALIDATION_SCHEDULE_H

#include "spec/spec.h"

/* What a run of pipelines has in common, from least to most. */
typedef enum mlb_sharing {
    MLB_SAME_ROWS,
    MLB_SAME_CACHED_WORK,
    MLB_SAME_FIT,
    MLB_SHARING_COUNT
} mlb_sharing;

typedef struct mlb_step {
    const mlb_spec *spec;
    int32_t pipeline;
    int32_t leaders[MLB_SHARING_COUNT]; /* the first pipeline that shares as much with it */
} mlb_step;

typedef struct mlb_schedule {
    int32_t count;
    mlb_step *steps;
} mlb_schedule;

/* For pipelines [first, end). The caller frees `steps`. */
mlb_status mlb_schedule_plan(mlb_schedule *self, mlb_context *context, mlb_spec *const *specs,
                             int32_t first, int32_t end);
/* Cuts the next run off the front of a schedule; it is empty after the last. */
mlb_schedule mlb_schedule_take(mlb_schedule *rest, mlb_sharing sharing);

#endif
