/* A policy decides which pipelines run on which folds, from the results so far. */
#ifndef MLB_JOBS_POLICY_H
#define MLB_JOBS_POLICY_H

#include "validation/greedy.h"

typedef struct mlb_policy {
    /* Raises, for each pipeline, the number of folds that it is wanted on. The job calls it at the
     * start, and again whenever all that is wanted has a result, until it asks for nothing more.
     * It must read only results that it asked for, as a resumed run may hold others. */
    void (*request)(struct mlb_policy *self, const mlb_experiment *results, int32_t *wanted_folds);
    /* The pipelines that it may never ask for. They get smaller tasks, apart from the others. */
    int32_t first_optional, end_optional;
    mlb_metric metric;
    mlb_greedy greedy;
} mlb_policy;

/* Asks for every pipeline on every fold. */
mlb_policy mlb_grid_policy(void);
/* Asks for stacked candidates only once their first layer has done best. It borrows the candidates,
 * and adds them and those layers to `pipelines`. The caller clears `self`, after a failure too. */
mlb_status mlb_greedy_policy(mlb_policy *self, mlb_context *context, const mlb_specs *candidates,
                             mlb_metric metric, mlb_specs *pipelines);
void mlb_policy_clear(mlb_policy *self);

static inline bool mlb_policy_is_optional(const mlb_policy *self, int32_t pipeline)
{
    return pipeline >= self->first_optional && pipeline < self->end_optional;
}

#endif
