#include "experiment/experiment.h"

#include <stdio.h>

#include "core/memory.h"
#include "core/number.h"
#include "core/parallel.h"
#include "data/conform.h"
#include "spec/options.h"

enum { MOST_FOLDS = 1000000 };

const mlb_parameter mlb_fold_options[] = {
    {.name = "cv",
     .type = MLB_PARAMETER_TEXT,
     .fallback = "2x5",
     .placeholder = "RxF",
     .help = "cross-validate: R repeats of F folds, or just F"},
    {0},
};

static mlb_status parse_folds(mlb_experiment *self, mlb_context *context, const char *text)
{
    char copy[48];
    bool whole = snprintf(copy, sizeof copy, "%s", text) < (int)sizeof copy;
    char *times = strpbrk(copy, "xX");
    if (times)
        *times = '\0';
    int64_t repeats = 1, folds = 0;
    if (!whole || (times && !mlb_parse_integer(copy, &repeats)) ||
        !mlb_parse_integer(times ? times + 1 : copy, &folds) || repeats < 1 || folds < 2 ||
        repeats > MOST_FOLDS / folds)
        return MLB_FAIL(
            context, MLB_ERROR_USAGE,
            "--cv cannot be '%.40s'; give repeats x folds, such as 2x5, with at least 2 "
            "folds and at most %d in all",
            text, MOST_FOLDS);
    self->repeats = (int32_t)repeats;
    self->plan.parts = (int32_t)folds;
    return MLB_OK;
}

mlb_status mlb_experiment_configure(mlb_experiment *self, mlb_context *context,
                                    const mlb_arguments *settings)
{
    self->plan = mlb_split_plan_from(settings);
    self->absent = mlb_absent_score_option(settings);
    self->stream = mlb_options_stream(settings);
    return parse_folds(self, context, mlb_arguments_get(settings, "cv")->text);
}

static mlb_status allocate_outcomes(mlb_experiment *self, mlb_context *context)
{
    int64_t stride = (int64_t)self->repeats * self->plan.parts;
    int64_t count = stride * self->pipelines.count * self->dataset_count;
    MLB_CHECK(MLB_ALLOCATE(context, self->outcomes.metrics, count));
    self->outcomes.stride = stride;
    self->outcome_count = count;
    return MLB_ALLOCATE(context, self->outcomes.seconds, count);
}

static int64_t first_outcome(const mlb_experiment *self, int32_t dataset, int32_t pipeline)
{
    return ((int64_t)dataset * self->pipelines.count + pipeline) * self->outcomes.stride;
}

typedef struct {
    const mlb_experiment *experiment;
    int32_t **fold_of; /* data sets x repeats, then rows */
    bool *postponed;   /* per task */
    mlb_progress progress;
} cross_validation;

static mlb_status name_dataset(const mlb_experiment *self, mlb_context *context, int32_t dataset,
                               mlb_status status)
{
    if (status != MLB_OK && status != MLB_CANCELLED && self->names)
        mlb_prefix_error(context, "%s: ", self->names[dataset]);
    return status;
}

/* Streams know nothing of the other data sets or pipelines, so neither changes a result. */
static mlb_stream repeat_stream(const mlb_experiment *self, int64_t split)
{
    return mlb_repeat_stream(self->stream, split % self->repeats);
}

static mlb_status make_split(mlb_context *context, void *shared, int64_t split)
{
    const cross_validation *self = shared;
    const mlb_experiment *experiment = self->experiment;
    int32_t dataset = (int32_t)(split / experiment->repeats);
    const mlb_dataset *data = experiment->datasets[dataset];
    MLB_CHECK(MLB_ALLOCATE(context, self->fold_of[split], data->labels.rows));
    return name_dataset(experiment, context, dataset,
                        mlb_split_rows(context, data, experiment->plan,
                                       repeat_stream(experiment, split), self->fold_of[split]));
}

static mlb_status run_fold(mlb_context *context, void *shared, int64_t task)
{
    cross_validation *self = shared;
    const mlb_experiment *experiment = self->experiment;
    int64_t split = task / experiment->plan.parts;
    int32_t fold = (int32_t)(task % experiment->plan.parts);
    int32_t dataset = (int32_t)(split / experiment->repeats);
    int64_t place = first_outcome(experiment, dataset, 0) + task % experiment->outcomes.stride;
    const mlb_dataset *data = experiment->datasets[dataset];
    mlb_status status = MLB_OK;
    mlb_dataset *training = NULL, *test = NULL;
    MLB_TRY(mlb_check_budget(context, mlb_dataset_bytes(data), "a fold's copy of the data"));
    MLB_TRY(mlb_dataset_select(data, context, self->fold_of[split], fold, false, &training));
    MLB_TRY(mlb_dataset_select(data, context, self->fold_of[split], fold, true, &test));
    mlb_trial trial = {.pipelines = &experiment->pipelines,
                       .training = training,
                       .test = test,
                       .stream = mlb_stream_child(repeat_stream(experiment, split), "fold", fold),
                       .absent = experiment->absent,
                       .progress = &self->progress,
                       .outcomes = {experiment->outcomes.metrics + place,
                                    experiment->outcomes.seconds + place,
                                    experiment->outcomes.stride}};
    MLB_TRY(mlb_trial_run(&trial, context));
cleanup:
    mlb_dataset_free(training);
    mlb_dataset_free(test);
    return name_dataset(experiment, context, dataset, status);
}

/* Folds that run at once share the memory budget. One that needs more than its share waits to run
 * alone, so that the thread count never decides whether a run succeeds. */
static mlb_status run_fold_or_postpone(mlb_context *context, void *shared, int64_t task)
{
    cross_validation *self = shared;
    mlb_status status = run_fold(context, shared, task);
    self->postponed[task] = status == MLB_ERROR_MEMORY && context->memory < context->root->memory;
    return self->postponed[task] ? MLB_OK : status;
}

mlb_status mlb_experiment_cross_validate(mlb_experiment *self, mlb_context *context)
{
    mlb_status status = MLB_OK;
    cross_validation run = {.experiment = self};
    int64_t splits = (int64_t)self->dataset_count * self->repeats;
    int64_t tasks = splits * self->plan.parts;
    MLB_TRY(allocate_outcomes(self, context));
    MLB_TRY(MLB_ALLOCATE(context, run.fold_of, splits));
    MLB_TRY(MLB_ALLOCATE(context, run.postponed, tasks));
    mlb_progress_begin(&run.progress, context, "Cross-validating", self->outcome_count);
    MLB_TRY(mlb_parallel_for(context, NULL, splits, make_split, &run));
    MLB_TRY(mlb_parallel_for(context, NULL, tasks, run_fold_or_postpone, &run));
    for (int64_t task = 0; task < tasks; task++)
        if (run.postponed[task])
            MLB_TRY(run_fold(context, &run, task));
cleanup:
    mlb_progress_end(&run.progress);
    for (int64_t split = 0; run.fold_of && split < splits; split++)
        free(run.fold_of[split]);
    free(run.fold_of);
    free(run.postponed);
    return status;
}

mlb_status mlb_experiment_test(mlb_experiment *self, mlb_context *context, const mlb_dataset *test)
{
    mlb_status status = MLB_OK;
    mlb_dataset *conformed = NULL;
    self->repeats = self->plan.parts = 1;
    MLB_TRY(allocate_outcomes(self, context));
    status = mlb_dataset_conform(test, context, self->datasets[0]->schema, true, &conformed);
    if (status == MLB_ERROR_DATA)
        mlb_prefix_error(context, "test set: ");
    MLB_TRY(status);
    mlb_trial trial = {.pipelines = &self->pipelines,
                       .training = self->datasets[0],
                       .test = conformed,
                       .stream = self->stream,
                       .absent = self->absent,
                       .outcomes = self->outcomes};
    MLB_TRY(mlb_trial_run(&trial, context));
cleanup:
    mlb_dataset_free(conformed);
    return status;
}

mlb_fold_metrics mlb_experiment_metrics(const mlb_experiment *self, int32_t dataset,
                                        int32_t pipeline)
{
    return (mlb_fold_metrics){self->outcomes.metrics + first_outcome(self, dataset, pipeline),
                              self->repeats * self->plan.parts, self->repeats,
                              self->datasets[dataset]->labels.count};
}

void mlb_experiment_report_plan(const mlb_experiment *self, const mlb_arguments *settings,
                                mlb_report_builder *report)
{
    const char *split = mlb_split_names[self->plan.stratified];
    mlb_report_text(report, "split", self->plan.parts > 1 ? split : "test");
    mlb_report_integer(report, "repeats", self->repeats);
    mlb_report_integer(report, "folds", self->plan.parts);
    mlb_report_integer(report, "seed", mlb_arguments_get(settings, "seed")->integer);
}

void mlb_experiment_clear(mlb_experiment *self)
{
    for (int64_t i = 0; i < self->outcome_count; i++)
        free(self->outcomes.metrics[i].per_label);
    free(self->outcomes.metrics);
    free(self->outcomes.seconds);
    mlb_pipelines_clear(&self->pipelines);
}

mlb_status mlb_report_spec(mlb_report_builder *report, const char *column, const mlb_spec *spec,
                           bool with_defaults)
{
    mlb_string text = {0};
    mlb_status status = mlb_spec_format(spec, report->context, with_defaults, &text);
    mlb_report_text(report, column, text.bytes);
    free(text.bytes);
    return status;
}
