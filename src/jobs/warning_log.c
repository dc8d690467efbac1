#include "jobs/warning_log.h"

#include "core/memory.h"
#include "pipeline/fitted.h"
#include "pipeline/registry.h"

static bool same_fit(const mlb_step *a, const mlb_step *b)
{
    return a->leaders[MLB_SAME_FIT] == b->leaders[MLB_SAME_FIT];
}

static bool rule_can_warn(const mlb_step *step)
{
    return mlb_arguments_integer(&step->spec->arguments, "threshold") == MLB_RULE_PRIOR;
}

void mlb_warning_log_order(mlb_schedule steps)
{
    for (int32_t s = steps.count - 2; s >= 0; s--) {
        mlb_step moved = steps.steps[s];
        int32_t to = s;
        for (; rule_can_warn(&moved) && to + 1 < steps.count &&
               same_fit(&moved, &steps.steps[to + 1]);
             to++)
            steps.steps[to] = steps.steps[to + 1];
        steps.steps[to] = moved;
    }
}

static void end_step(mlb_warning_log *self, int32_t step)
{
    free(self->result->results[step].warnings);
    self->result->results[step].warnings = self->pending.bytes;
    self->pending = (mlb_string){0};
    self->ended[step] = self->any_ended = true;
}

/* The trial calls no hook for a step that fails. */
static void end_failed_steps(mlb_warning_log *self)
{
    for (int32_t s = 0; s < self->result->count; s++)
        if (!self->ended[s] && self->result->outcomes.records[s].status != MLB_OK)
            end_step(self, s);
}

void mlb_warning_log_end_step(mlb_warning_log *self, int32_t step)
{
    if (self->pending.bytes)
        end_failed_steps(self);
    end_step(self, step);
}

static void hear(void *user, const char *message)
{
    mlb_warning_log *self = user;
    end_failed_steps(self);
    self->heard_early |= !self->any_ended;
    if (self->status == MLB_OK)
        self->status = mlb_string_format(&self->pending, self->context, "%s\n", message);
}

static mlb_status prepend(mlb_result *result, mlb_context *context, const char *lines)
{
    mlb_string joined = {0};
    if (!lines)
        return MLB_OK;
    mlb_status status = mlb_string_format(&joined, context, "%s%s", lines,
                                          result->warnings ? result->warnings : "");
    free(result->warnings);
    result->warnings = joined.bytes;
    return status;
}

static mlb_status share_fit_warnings(const mlb_warning_log *self, mlb_schedule schedule)
{
    mlb_result *results = self->result->results;
    for (int32_t s = 0, first = -1; s < schedule.count; s++) {
        if (self->result->outcomes.records[s].status != MLB_OK)
            continue;
        if (first >= 0 && same_fit(&schedule.steps[first], &schedule.steps[s]))
            MLB_CHECK(prepend(&results[s], self->context, results[first].warnings));
        else
            first = s;
    }
    return MLB_OK;
}

/* The first step heard both the resampler and its own fit. A baseline hears only the resampler. */
static mlb_status share_resampler_warnings(mlb_warning_log *self, const mlb_experiment *experiment,
                                           int32_t fold, const mlb_spec *resampler)
{
    mlb_context *context = self->context;
    mlb_status status = MLB_OK;
    mlb_string text = {0};
    mlb_spec *baseline = NULL;
    mlb_outcomes outcome = {&(mlb_metrics){0}, &(mlb_record){0}, 1};
    MLB_TRY(mlb_string_format(&text, context, "baseline(resample="));
    MLB_TRY(mlb_spec_format(resampler, context, false, &text));
    MLB_TRY(mlb_string_format(&text, context, ")"));
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, text.bytes, &baseline));
    MLB_TRY(mlb_experiment_run_fold(experiment, context, fold,
                                    (mlb_trial){.schedule = {1, &(mlb_step){.spec = baseline}},
                                                .keep_going = true,
                                                .outcomes = outcome}));
    if (outcome.records->status == MLB_ERROR_MEMORY)
        MLB_TRY(MLB_FAIL(context, MLB_ERROR_MEMORY, "%s", outcome.records->cause));
    for (int32_t s = 0; s < self->result->count; s++)
        MLB_TRY(prepend(&self->result->results[s], context, self->pending.bytes));
cleanup:
    mlb_outcome_clear(outcome, 0);
    mlb_spec_free(baseline);
    free(text.bytes);
    return status;
}

mlb_status mlb_warning_log_run(mlb_warning_log *self, const mlb_experiment *experiment,
                               int32_t fold, mlb_trial trial)
{
    mlb_context *context = self->context;
    mlb_warning_callback on_warning = context->on_warning;
    void *warning_user = context->warning_user;
    mlb_status status = MLB_OK;
    const mlb_step *first = trial.schedule.steps, *last = first + trial.schedule.count - 1;
    const mlb_spec *resampler = mlb_spec_resampler(first->spec);
    mlb_context_on_warning(context, hear, self);
    MLB_TRY(MLB_ALLOCATE(context, self->ended, trial.schedule.count));
    MLB_TRY(mlb_experiment_run_fold(experiment, context, fold, trial));
    end_failed_steps(self);
    MLB_TRY(share_fit_warnings(self, trial.schedule));
    if (self->heard_early && resampler && !same_fit(first, last) &&
        !mlb_task_result_lacked_memory(self->result))
        MLB_TRY(share_resampler_warnings(self, experiment, fold, resampler));
cleanup:
    mlb_context_on_warning(context, on_warning, warning_user);
    free(self->pending.bytes);
    free(self->ended);
    return status == MLB_OK ? self->status : status;
}
