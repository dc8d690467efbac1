/* Pipelines fitted on one training set and scored on one test set, sharing what work they can. */
#ifndef MLB_EXPERIMENT_TRIAL_H
#define MLB_EXPERIMENT_TRIAL_H

#include "core/progress.h"
#include "core/random.h"
#include "data/dataset.h"
#include "experiment/schedule.h"
#include "metrics/metrics.h"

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
    mlb_schedule schedule;
    const mlb_dataset *training, *test; /* with the same schema */
    mlb_stream stream;
    const char *groups; /* may be NULL */
    mlb_absent_score absent;
    bool skip_ranking;      /* leaves the metrics that rank scores undefined */
    mlb_progress *progress; /* advanced once per pipeline; may be NULL */
    mlb_outcomes outcomes;
} mlb_trial;

mlb_status mlb_trial_run(const mlb_trial *self, mlb_context *context);

#endif
