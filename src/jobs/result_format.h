/* A task's result as bytes. docs/results-store.md has the layout. Users store these bytes, so
 * whatever changes them must raise the version, and go on reading every earlier one.
 *
 * Reading fails with MLB_ERROR_DATA if the bytes are damaged, and leaves that message to the
 * caller. */
#ifndef MLB_JOBS_RESULT_FORMAT_H
#define MLB_JOBS_RESULT_FORMAT_H

#include "jobs/task_result.h"
#include "serialize/bytes.h"

enum { MLB_RESULT_VERSION = 2 };

/* Version 1 has no fold key. */
typedef struct mlb_result_header {
    uint64_t version, task_key, fold_key;
} mlb_result_header;

mlb_status mlb_result_header_read(mlb_result_header *self, mlb_context *context, const void *bytes,
                                  int64_t size);
mlb_status mlb_task_result_pack(const mlb_task_result *self, mlb_context *context, void **bytes,
                                int64_t *size);
/* For bytes of the present version, and a result that has its number of labels. Metrics that the
 * bytes lack are NaN. */
mlb_status mlb_task_result_unpack(mlb_task_result *self, mlb_context *context, const void *bytes,
                                  int64_t size);

#endif
