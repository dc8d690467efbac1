/* Running pipelines on a task's fold. */
#ifndef MLB_JOBS_COMPUTE_H
#define MLB_JOBS_COMPUTE_H

#include "jobs/job.h"
#include "jobs/task_result.h"

/* Stores and MPI messages hold a task's result whole, so further fits' scores are left out. */
enum { MLB_MOST_SCORE_BYTES = 128 << 20 };

typedef struct mlb_computation {
    int64_t task;
    bool keep_predictions; /* if the job's kind has a use for them */
    /* Runs only the case's winner, and keeps its scores whatever their size. Otherwise the task's
     * pipelines run, except those that were reused. */
    bool winner_only;
    mlb_progress *progress; /* may be NULL */
} mlb_computation;

/* Leaves the job as it is. The caller clears `out`, after a failure too. */
mlb_status mlb_job_compute(const mlb_job *self, mlb_context *context, mlb_computation wanted,
                           mlb_task_result *out);

#endif
