/* Reading tasks' results, and moving them into the job. */
#ifndef MLB_JOBS_ACCEPT_H
#define MLB_JOBS_ACCEPT_H

#include "jobs/job.h"
#include "jobs/result_format.h"

/* A task's result on its way into a case. The caller clears it, after a failure too. */
typedef struct mlb_arrival {
    mlb_case *where;
    int32_t fold;
    mlb_task_result result;
    mlb_dataset *test_rows; /* once a result has needed them */
} mlb_arrival;

/* Refuses bytes that are too short, or of a later version. */
mlb_status mlb_read_known_header(mlb_context *context, const void *bytes, int64_t size,
                                 mlb_result_header *out);
/* `v1` is the batch that version 1 bytes are of, and NULL for later ones. */
mlb_status mlb_arrival_unpack(mlb_arrival *self, mlb_context *context, const mlb_v1_batch *v1,
                              const void *bytes, int64_t size);
/* After that: derives the metrics of one result that were not stored. */
mlb_status mlb_arrival_derive(mlb_arrival *self, mlb_context *context, int32_t result);
/* The first pipeline that has the result's spec and lacks a result; -1 if there is none. */
int32_t mlb_arrival_find(const mlb_arrival *self, const mlb_job *job, int32_t result);
void mlb_arrival_move(mlb_arrival *self, int32_t result, int32_t pipeline);
void mlb_arrival_clear(mlb_arrival *self);

/* Gives a task all the results that it lacks, or none. The callback gets `bytes`. */
mlb_status mlb_job_take(mlb_job *self, mlb_context *context, int64_t task, mlb_arrival *arrival,
                        const void *bytes, int64_t size);
/* Calls the result callback, if there is one. The caller holds the lock. */
mlb_status mlb_job_announce(const mlb_job *self, mlb_context *context, int64_t task,
                            const void *bytes, int64_t size);

#endif
