#include "validation/schedule.h"

#include "core/memory.h"
#include "pipeline/stages.h"

/* Whether they differ only in their decisions, and in parameters that leave cached work valid. */
static bool share_cached_work(const mlb_spec *a, const mlb_spec *b)
{
    const char *names[MLB_MAX_ARGUMENTS + 1] = {0};
    for (int32_t i = 0, count = 0; i < a->arguments.count; i++) {
        const mlb_parameter *parameter = a->arguments.items[i].parameter;
        if (parameter->shares_work || mlb_name_is_among(parameter->name, mlb_decision_arguments(a)))
            names[count++] = parameter->name;
    }
    return mlb_spec_equal_but(a, b, names);
}

static bool share(const mlb_spec *a, const mlb_spec *b, mlb_sharing sharing)
{
    if (sharing == MLB_SAME_CACHED_WORK)
        return a->descriptor == b->descriptor && share_cached_work(a, b);
    return mlb_first_different_stage(a, b) >=
           (sharing == MLB_SAME_ROWS ? MLB_CLASSIFYING : MLB_THRESHOLDING);
}

static int compare_steps(const void *a, const void *b)
{
    const mlb_step *x = a, *y = b;
    for (int sharing = 0; sharing < MLB_SHARING_COUNT; sharing++)
        if (x->leaders[sharing] != y->leaders[sharing])
            return x->leaders[sharing] - y->leaders[sharing];
    return x->pipeline - y->pipeline;
}

mlb_status mlb_schedule_plan(mlb_schedule *self, mlb_context *context, mlb_spec *const *specs,
                             int32_t first, int32_t end)
{
    self->count = end - first;
    MLB_CHECK(MLB_ALLOCATE(context, self->steps, self->count));
    for (int32_t p = first; p < end; p++) {
        mlb_step *step = &self->steps[p - first];
        *step = (mlb_step){specs[p], p, {0}};
        MLB_CHECK(mlb_check_cancelled(context));
        for (int32_t sharing = 0, leader = first; sharing < MLB_SHARING_COUNT; sharing++) {
            while (!share(specs[leader], specs[p], (mlb_sharing)sharing))
                leader++;
            step->leaders[sharing] = leader;
        }
    }
    qsort(self->steps, (size_t)self->count, sizeof *self->steps, compare_steps);
    return MLB_OK;
}

mlb_schedule mlb_schedule_take(mlb_schedule *rest, mlb_sharing sharing)
{
    mlb_schedule run = {0, rest->steps};
    while (run.count < rest->count &&
           run.steps[run.count].leaders[sharing] == run.steps[0].leaders[sharing])
        run.count++;
    *rest = (mlb_schedule){rest->count - run.count, rest->steps + run.count};
    return run;
}
