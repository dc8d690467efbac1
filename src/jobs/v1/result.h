/* The reader of version 1's results. Nothing here may change. */
#ifndef MLB_JOBS_V1_RESULT_H
#define MLB_JOBS_V1_RESULT_H

#include "jobs/task_result.h"
#include "jobs/v1/batches.h"

/* For a result that has its number of labels. Warnings were stored per batch, so each pipeline gets
 * them all. MLB_ERROR_DATA, with the message left to the caller, if the bytes are damaged. */
mlb_status mlb_v1_result_unpack(mlb_task_result *self, mlb_context *context,
                                const mlb_v1_batch *batch, const void *bytes, int64_t size);

#endif
