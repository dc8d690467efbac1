/* What a task gives, and its bytes. docs/results-store.md has the layout. */
#ifndef MLB_JOBS_TASK_RESULT_H
#define MLB_JOBS_TASK_RESULT_H

#include "core/text.h"
#include "validation/trial.h"

typedef struct mlb_task_result {
    uint64_t key;
    int32_t pipelines, labels;
    mlb_outcomes outcomes;
    char *warnings; /* a line each */
} mlb_task_result;

/* For a result that has its first three fields. The caller clears it, after a failure too. */
mlb_status mlb_task_result_init(mlb_task_result *self, mlb_context *context);
mlb_status mlb_task_result_pack(const mlb_task_result *self, mlb_context *context, void **bytes,
                                int64_t *size);
/* Refuses bytes with another key or shape than `self` has. */
mlb_status mlb_task_result_unpack(mlb_task_result *self, mlb_context *context, const void *bytes,
                                  int64_t size);
bool mlb_task_result_lacked_memory(const mlb_task_result *self);
void mlb_task_result_clear(mlb_task_result *self);

#endif
