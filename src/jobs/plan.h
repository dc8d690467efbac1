/* A job's tasks, their keys, and the tables of mlb_job_plan(). */
#ifndef MLB_JOBS_PLAN_H
#define MLB_JOBS_PLAN_H

#include "jobs/job.h"

mlb_status mlb_job_create_of_kind(mlb_context *context, const mlb_job_kind *kind, int32_t count,
                                  const mlb_dataset *const *datasets, const char *const *names,
                                  const char *const *options, mlb_job **out);
uint64_t mlb_job_key(const mlb_job *self, int64_t task);

#endif
