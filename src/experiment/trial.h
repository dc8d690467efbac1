/* Pipelines fitted on one training set and scored on one test set, sharing what work they can. */
#ifndef MLB_EXPERIMENT_TRIAL_H
#define MLB_EXPERIMENT_TRIAL_H

#include "core/progress.h"
#include "core/random.h"
#include "data/dataset.h"
#include "metrics/metrics.h"
#include "spec/spec.h"

typedef struct mlb_pipelines {
    int32_t count;
    mlb_spec **specs; /* classifiers, each with its resample argument */
    int64_t capacity;
} mlb_pipelines;

/* Takes the spec over, after a failure too, and drops it if an equal one is there. */
mlb_status mlb_pipelines_add(mlb_pipelines *self, mlb_context *context, mlb_spec *spec);
void mlb_pipelines_clear(mlb_pipelines *self);

/* Results side by side, `stride` apart, with one place per pipeline. Shared work is timed with
 * the first pipeline that needs it. */
typedef struct mlb_outcomes {
    mlb_metrics *metrics;
    struct mlb_seconds {
        double fit, predict;
    } * seconds;
    int64_t stride;
} mlb_outcomes;

typedef struct mlb_trial {
    const mlb_pipelines *pipelines;
    const mlb_dataset *training, *test; /* with the same schema */
    mlb_stream stream;
    mlb_absent_score absent;
    mlb_progress *progress; /* advanced once per pipeline; may be NULL */
    mlb_outcomes outcomes;
} mlb_trial;

mlb_status mlb_trial_run(const mlb_trial *self, mlb_context *context);

#endif
