/* The version 1 runs that may have come before a job. */
#ifndef MLB_JOBS_EARLIER_RUNS_H
#define MLB_JOBS_EARLIER_RUNS_H

#include "jobs/job.h"

/* Adds the batches of the job's own options; of those without any one model or resampler, or
 * without their last models; and of compare's default models. */
mlb_status mlb_v1_add_earlier_runs(mlb_v1_batches *self, mlb_context *context, const mlb_job *job);

#endif
