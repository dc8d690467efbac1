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

mlb_status mlb_experiment_read_folds(mlb_experiment *self, mlb_context *context,
                                     const mlb_arguments *settings)
{
    const char *text = mlb_arguments_get(settings, "cv")->text;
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
    return mlb_experiment_read_folds(self, context, settings);
}

/* For the pipelines that have not run. The caller frees the schedule's steps. */
static mlb_status prepare(mlb_experiment *self, mlb_context *context, mlb_schedule *schedule)
{
    mlb_outcomes *outcomes = &self->outcomes;
    outcomes->stride = (int64_t)self->repeats * self->plan.parts;
    int64_t count = outcomes->stride * self->pipelines.count;
    double each =
        sizeof(mlb_metrics) + sizeof(mlb_label_metrics) * (double)self->data->labels.count;
    MLB_CHECK(mlb_check_budget(context, (double)count * each, "the table of results"));
    MLB_CHECK(MLB_RESERVE(context, outcomes->metrics, self->metric_capacity, count));
    MLB_CHECK(MLB_RESERVE(context, outcomes->seconds, self->second_capacity, count));
    MLB_ZERO(outcomes->metrics + self->outcome_count, count - self->outcome_count);
    self->outcome_count = count;
    MLB_CHECK(mlb_schedule_plan(schedule, context, self->pipelines.items, self->finished,
                                self->pipelines.count));
    self->finished = self->pipelines.count;
    return MLB_OK;
}

/* `trial` has its schedule, rows, stream and progress. */
static mlb_status run_trial(const mlb_experiment *self, mlb_context *context, int32_t fold,
                            mlb_trial trial)
{
    trial.groups = self->plan.groups;
    trial.absent = self->absent;
    trial.skip_ranking = self->skip_ranking;
    trial.outcomes = (mlb_outcomes){self->outcomes.metrics + fold, self->outcomes.seconds + fold,
                                    self->outcomes.stride};
    return self->run_trial ? self->run_trial(self->user, context, fold, &trial)
                           : mlb_trial_run(&trial, context);
}

typedef struct {
    const mlb_experiment *experiment;
    mlb_schedule schedule;
    int32_t **fold_of; /* per repeat, then per row */
    bool *postponed;   /* per task */
    mlb_progress progress;
} cross_validation;

/* Streams know nothing of the pipelines, so one never changes another's result. */
static mlb_status make_split(mlb_context *context, void *shared, int64_t repeat)
{
    const cross_validation *self = shared;
    const mlb_experiment *experiment = self->experiment;
    MLB_CHECK(MLB_ALLOCATE(context, self->fold_of[repeat], experiment->data->labels.rows));
    return mlb_split_rows(context, experiment->data, experiment->plan,
                          mlb_repeat_stream(experiment->stream, repeat), self->fold_of[repeat]);
}

static mlb_status run_fold(mlb_context *context, void *shared, int64_t task)
{
    cross_validation *self = shared;
    const mlb_experiment *experiment = self->experiment;
    int64_t repeat = task / experiment->plan.parts;
    int32_t fold = (int32_t)(task % experiment->plan.parts);
    const mlb_dataset *data = experiment->data;
    mlb_status status = MLB_OK;
    mlb_dataset *training = NULL, *test = NULL;
    MLB_TRY(mlb_check_budget(context, mlb_dataset_bytes(data), "a fold's copy of the data"));
    MLB_TRY(mlb_dataset_select(data, context, self->fold_of[repeat], fold, false, &training));
    MLB_TRY(mlb_dataset_select(data, context, self->fold_of[repeat], fold, true, &test));
    mlb_stream stream =
        mlb_stream_child(mlb_repeat_stream(experiment->stream, repeat), "fold", fold);
    MLB_TRY(run_trial(
        experiment, context, (int32_t)task,
        (mlb_trial){self->schedule, training, test, stream, .progress = &self->progress}));
cleanup:
    mlb_dataset_free(training);
    mlb_dataset_free(test);
    return status;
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
    if (self->finished == self->pipelines.count)
        return MLB_OK;
    mlb_status status = MLB_OK;
    cross_validation run = {.experiment = self};
    int64_t tasks = (int64_t)self->repeats * self->plan.parts;
    MLB_TRY(prepare(self, context, &run.schedule));
    MLB_TRY(MLB_ALLOCATE(context, run.fold_of, self->repeats));
    MLB_TRY(MLB_ALLOCATE(context, run.postponed, tasks));
    mlb_progress_begin(&run.progress, context, "Cross-validating", tasks * run.schedule.count);
    MLB_TRY(mlb_parallel_for(context, NULL, self->repeats, make_split, &run));
    MLB_TRY(mlb_parallel_for(context, NULL, tasks, run_fold_or_postpone, &run));
    for (int64_t task = 0; task < tasks; task++)
        if (run.postponed[task])
            MLB_TRY(run_fold(context, &run, task));
cleanup:
    mlb_progress_end(&run.progress);
    for (int32_t repeat = 0; run.fold_of && repeat < self->repeats; repeat++)
        free(run.fold_of[repeat]);
    free(run.fold_of);
    free(run.postponed);
    free(run.schedule.steps);
    return status;
}

mlb_status mlb_experiment_test(mlb_experiment *self, mlb_context *context, const mlb_dataset *test)
{
    mlb_status status = MLB_OK;
    mlb_schedule schedule = {0};
    mlb_dataset *conformed = NULL;
    self->repeats = self->plan.parts = 1;
    MLB_TRY(prepare(self, context, &schedule));
    status = mlb_dataset_conform(test, context, self->data->schema, true, &conformed);
    if (status == MLB_ERROR_DATA)
        mlb_prefix_error(context, "test set: ");
    MLB_TRY(status);
    MLB_TRY(
        run_trial(self, context, 0,
                  (mlb_trial){schedule, self->data, conformed, self->stream, .progress = NULL}));
cleanup:
    mlb_dataset_free(conformed);
    free(schedule.steps);
    return status;
}

mlb_fold_metrics mlb_experiment_metrics(const mlb_experiment *self, int32_t pipeline)
{
    return (mlb_fold_metrics){self->outcomes.metrics + pipeline * self->outcomes.stride,
                              self->repeats * self->plan.parts, self->repeats,
                              self->data->labels.count};
}

double mlb_experiment_loss(const mlb_experiment *self, int32_t pipeline, mlb_metric metric)
{
    double mean = mlb_fold_metrics_mean(mlb_experiment_metrics(self, pipeline), metric);
    return isnan(mean) ? INFINITY : mlb_metric_is_loss(metric) ? mean : -mean;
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
    mlb_specs_clear(&self->pipelines);
}

mlb_status mlb_check_datasets(mlb_context *context, int32_t count,
                              const mlb_dataset *const *datasets, const char *const *names)
{
    if (count < 1)
        return MLB_FAIL(context, MLB_ERROR_USAGE, "there is no data set to compare on; give one");
    for (int32_t d = 0; d < count; d++) {
        if (!datasets[d] || !names[d])
            return MLB_FAIL(context, MLB_ERROR_USAGE, "data set %d or its name is NULL; give both",
                            d);
        for (int32_t earlier = 0; earlier < d; earlier++)
            if (strcmp(names[earlier], names[d]) == 0)
                return MLB_FAIL(context, MLB_ERROR_USAGE,
                                "two data sets are named '%.200s'; give each only once", names[d]);
    }
    return MLB_OK;
}

mlb_status mlb_blame_dataset(mlb_context *context, const char *name, mlb_status status)
{
    if (status != MLB_OK && status != MLB_CANCELLED)
        mlb_prefix_error(context, "%s: ", name);
    return status;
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
