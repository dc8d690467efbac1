/* Pipelines fitted on one training set and scored on one test set, sharing what work they can. */
#ifndef MLB_VALIDATION_TRIAL_H
#define MLB_VALIDATION_TRIAL_H

#include "core/progress.h"
#include "core/random.h"
#include "data/dataset.h"
#include "metrics/metrics.h"
#include "validation/schedule.h"

/* How a pipeline's run went. Shared work is timed with the first pipeline that needs it, except
 * that all which use a resampler's rows have its time. */
typedef struct mlb_record {
    double fit_seconds, predict_seconds, resample_seconds;
    int32_t rows_changed; /* the number that resampling added or removed, on balance */
    mlb_status status;
    char *cause; /* of a failure */
} mlb_record;

/* Results side by side, `stride` apart, with one place per pipeline. */
typedef struct mlb_outcomes {
    mlb_metrics *metrics;
    mlb_record *records;
    int64_t stride;
} mlb_outcomes;

/* Frees what one place holds, and zeroes it. */
void mlb_outcome_clear(mlb_outcomes self, int64_t place);

/* One pipeline's answers for the test rows, both rows x labels. */
typedef struct mlb_predictions {
    const mlb_step *step; /* those with the same leader for MLB_SAME_FIT have the same scores */
    const mlb_targets *truth;
    const double *scores;
    const uint8_t *decisions;
} mlb_predictions;

typedef struct mlb_trial {
    mlb_schedule schedule;
    const mlb_dataset *training, *test; /* with the same schema */
    mlb_stream stream;
    mlb_absent_score absent;
    bool skip_ranking;      /* leaves the metrics that rank scores undefined */
    bool keep_going;        /* a pipeline's failure goes into its record, and the others run */
    mlb_progress *progress; /* advanced once per pipeline; may be NULL */
    mlb_outcomes outcomes;
    struct mlb_stage_warnings *warnings; /* NULL, or has begun, and is to keep each pipeline's */
    /* NULL, or is given each pipeline's predictions once its outcome is filled. */
    mlb_status (*on_predictions)(void *user, mlb_context *context, const mlb_predictions *given);
    void *user;
} mlb_trial;

mlb_status mlb_trial_run(const mlb_trial *self, mlb_context *context);

#endif
