#include "jobs/task_result.h"

#include "core/memory.h"

mlb_status mlb_task_result_reserve(mlb_task_result *self, mlb_context *context, int32_t count)
{
    self->outcomes.stride = 1;
    MLB_CHECK(MLB_ALLOCATE(context, self->outcomes.records, count));
    MLB_CHECK(MLB_ALLOCATE(context, self->outcomes.metrics, count));
    MLB_CHECK(MLB_ALLOCATE(context, self->results, count));
    MLB_CHECK(MLB_ALLOCATE(context, self->fits, count));
    self->count = count;
    return MLB_OK;
}

bool mlb_task_result_lacked_memory(const mlb_task_result *self)
{
    for (int32_t r = 0; r < self->count; r++)
        if (self->outcomes.records[r].status == MLB_ERROR_MEMORY)
            return true;
    return false;
}

void mlb_task_result_clear(mlb_task_result *self)
{
    for (int32_t r = 0; r < self->count; r++) {
        mlb_outcome_clear(self->outcomes, r);
        free(self->results[r].spec);
        free(self->results[r].warnings);
        free(self->results[r].decisions.bytes);
        free(self->fits[r].fit);
        mlb_scores_clear(&self->fits[r].scores);
    }
    free(self->outcomes.metrics);
    free(self->outcomes.records);
    free(self->results);
    free(self->fits);
    *self = (mlb_task_result){0};
}
