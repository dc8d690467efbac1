#include "validation/experiment.h"

#include <stdio.h>

#include "core/memory.h"
#include "core/number.h"
#include "data/align_columns.h"
#include "spec/options.h"

const mlb_parameter mlb_fold_options[] = {
    {.name = "cv",
     .type = MLB_PARAMETER_TEXT,
     .default_value = "2x5",
     .placeholder = "RxF",
     .help = "cross-validate: R repeats of F folds, or just F; compare's own plan takes fewer on "
             "large data"},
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
        repeats > MLB_MOST_FOLDS / folds)
        return MLB_FAIL(
            context, MLB_ERROR_USAGE,
            "--cv cannot be '%.40s'; give repeats x folds, such as 2x5, with at least 2 "
            "folds and at most %d in all",
            text, MLB_MOST_FOLDS);
    self->repeats = (int32_t)repeats;
    self->plan.parts = (int32_t)folds;
    return MLB_OK;
}

mlb_status mlb_experiment_configure(mlb_experiment *self, mlb_context *context,
                                    const mlb_arguments *settings)
{
    const mlb_argument *cv = mlb_arguments_get(settings, "cv");
    MLB_CHECK(mlb_split_plan_from(context, settings, &self->plan));
    self->absent = mlb_absent_score_option(settings);
    self->stream = mlb_options_stream(settings);
    MLB_CHECK(mlb_experiment_read_folds(self, context, settings));
    if (cv->given && self->plan.fold_column)
        return MLB_FAIL(context, MLB_ERROR_USAGE, "--fold-column gives the folds; leave out --cv");
    if (cv->given && self->plan.order && self->repeats > 1)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "--order gives the same folds in every repeat; give --cv only the number "
                        "of folds");
    self->repeats = self->plan.order || self->plan.fold_column ? 1 : self->repeats;
    return MLB_OK;
}

mlb_status mlb_experiment_count_folds(mlb_experiment *self, mlb_context *context,
                                      const mlb_arguments *settings)
{
    static const char *const others[] = {"--cv", "--split", "--order", "--fold-column"};
    const mlb_given_folds *given = &self->data->folds;
    if (!given->roles)
        return mlb_split_count_parts(context, self->data, &self->plan);
    for (int32_t o = 0; o < MLB_COUNT(others); o++) {
        const mlb_argument *option = mlb_arguments_get(settings, others[o] + strlen("--"));
        if (option && option->given)
            return MLB_FAIL(context, MLB_ERROR_USAGE, "the folds are given; leave out %s",
                            mlb_phrase(context, others[o]).text);
    }
    self->plan.given = given;
    self->plan.parts = given->parts;
    self->repeats = given->repeats;
    return MLB_OK;
}

static mlb_status draw_fold(void *experiment, mlb_context *context, int32_t fold,
                            mlb_dataset **training, mlb_dataset **test)
{
    const mlb_experiment *self = experiment;
    return self->draw(self, context, fold, training, test);
}

mlb_status mlb_experiment_prepare(mlb_experiment *self, mlb_context *context)
{
    mlb_outcomes *outcomes = &self->outcomes;
    if (self->data)
        MLB_CHECK(mlb_schema_require_labels(self->data->schema, context));
    self->labels = self->data ? self->data->targets.positives.count : self->labels;
    outcomes->stride = mlb_experiment_folds(self);
    int64_t count = outcomes->stride * self->pipelines.count;
    double each = sizeof(mlb_metrics) + sizeof(mlb_label_metrics) * (double)self->labels;
    MLB_CHECK(mlb_check_budget(context, (double)count * each, "the table of results"));
    MLB_CHECK(MLB_RESERVE(context, outcomes->metrics, self->metric_capacity, count));
    MLB_CHECK(MLB_RESERVE(context, outcomes->records, self->record_capacity, count));
    MLB_ZERO(outcomes->metrics + self->outcome_count, count - self->outcome_count);
    MLB_ZERO(outcomes->records + self->outcome_count, count - self->outcome_count);
    self->outcome_count = count;
    if (!self->data)
        self->folds =
            (mlb_folds){self->repeats, self->plan.parts, self->stream, draw_fold, .user = self};
    else if (!self->folds.data && (self->plan.parts > 1 || self->plan.given))
        MLB_CHECK(mlb_folds_split(&self->folds, context, self->data, self->plan, self->repeats,
                                  self->stream));
    return MLB_OK;
}

mlb_outcomes mlb_experiment_outcomes(const mlb_experiment *self, int32_t fold)
{
    return (mlb_outcomes){self->outcomes.metrics + fold, self->outcomes.records + fold,
                          self->outcomes.stride};
}

/* For the pipelines that have not run. The caller frees the schedule's steps. */
static mlb_status plan_the_rest(mlb_experiment *self, mlb_context *context, mlb_schedule *schedule)
{
    int32_t first = self->finished;
    self->finished = self->pipelines.count;
    MLB_CHECK(mlb_experiment_prepare(self, context));
    return mlb_schedule_plan(schedule, context, self->pipelines.items, first, self->finished);
}

typedef struct {
    const mlb_experiment *experiment;
    mlb_trial trial; /* without outcomes, it fills the experiment's own */
} fold_trial;

static mlb_status run_trial(mlb_context *context, void *shared, const mlb_fold *fold)
{
    const mlb_experiment *self = ((const fold_trial *)shared)->experiment;
    mlb_trial trial = ((const fold_trial *)shared)->trial;
    trial.training = fold->training;
    trial.test = fold->test;
    trial.stream = fold->stream;
    trial.absent = self->absent;
    trial.skip_ranking = self->skip_ranking;
    if (!trial.outcomes.metrics)
        trial.outcomes = mlb_experiment_outcomes(self, fold->index);
    return self->run_trial ? self->run_trial(self->user, context, fold->index, &trial)
                           : mlb_trial_run(&trial, context);
}

mlb_status mlb_experiment_run_fold(const mlb_experiment *self, mlb_context *context, int32_t fold,
                                   mlb_trial trial)
{
    return mlb_folds_run_one(&self->folds, context, fold, run_trial, &(fold_trial){self, trial});
}

mlb_status mlb_experiment_cross_validate(mlb_experiment *self, mlb_context *context)
{
    if (self->finished == self->pipelines.count)
        return MLB_OK;
    mlb_status status = MLB_OK;
    mlb_progress progress = {0};
    fold_trial run = {self, {.progress = &progress}};
    MLB_TRY(plan_the_rest(self, context, &run.trial.schedule));
    mlb_progress_begin(&progress, context, MLB_FOLDS_STAGE,
                       (int64_t)mlb_experiment_folds(self) * run.trial.schedule.count);
    MLB_TRY(mlb_folds_run_all(&self->folds, context, run_trial, &run));
cleanup:
    mlb_progress_end(&progress);
    free(run.trial.schedule.steps);
    return status;
}

mlb_status mlb_experiment_test(mlb_experiment *self, mlb_context *context, const mlb_dataset *test)
{
    mlb_status status = MLB_OK;
    fold_trial run = {.experiment = self};
    mlb_dataset *grouped = NULL, *aligned = NULL;
    self->repeats = self->plan.parts = 1;
    MLB_TRY(plan_the_rest(self, context, &run.trial.schedule));
    status = mlb_dataset_align_columns(test, context, self->data->schema, true, &aligned);
    if (status == MLB_ERROR_DATA)
        mlb_prefix_error(context, "test set: ");
    MLB_TRY(status);
    MLB_TRY(mlb_split_group_rows(self->data, context, self->plan, &grouped));
    MLB_TRY(run_trial(context, &run, &(mlb_fold){0, grouped, aligned, self->stream}));
cleanup:
    mlb_dataset_free(grouped);
    mlb_dataset_free(aligned);
    free(run.trial.schedule.steps);
    return status;
}

mlb_fold_metrics mlb_experiment_metrics(const mlb_experiment *self, int32_t pipeline)
{
    int32_t folds = mlb_experiment_finished_folds(self);
    return (mlb_fold_metrics){self->outcomes.metrics + pipeline * self->outcomes.stride, folds,
                              MLB_MAX(1, folds / self->plan.parts), self->labels};
}

bool mlb_experiment_completed(const mlb_experiment *self, int32_t pipeline)
{
    mlb_fold_metrics metrics = mlb_experiment_metrics(self, pipeline);
    for (int32_t f = 0; f < metrics.count; f++)
        if (!metrics.folds[f].per_label)
            return false;
    return true;
}

double mlb_experiment_mean(const mlb_experiment *self, int32_t pipeline, mlb_metric metric)
{
    return mlb_experiment_completed(self, pipeline)
               ? mlb_fold_metrics_mean(mlb_experiment_metrics(self, pipeline), metric)
               : NAN;
}

double mlb_experiment_loss(const mlb_experiment *self, int32_t pipeline, mlb_metric metric)
{
    double mean = mlb_experiment_mean(self, pipeline, metric);
    return isnan(mean) ? INFINITY : mlb_metric_is_loss(metric) ? mean : -mean;
}

void mlb_experiment_report_plan(const mlb_experiment *self, const mlb_arguments *settings,
                                mlb_report_builder *report)
{
    const char *split = mlb_split_name(self->plan);
    mlb_report_text(report, "split", self->plan.parts > 1 || self->plan.given ? split : "test");
    mlb_report_integer(report, "repeats", self->repeats);
    mlb_report_integer(report, "folds", self->plan.parts);
    mlb_report_integer(report, "seed", mlb_arguments_get(settings, "seed")->integer);
}

void mlb_experiment_report_fold(const mlb_experiment *self, int32_t fold,
                                mlb_report_builder *report)
{
    mlb_report_integer(report, "repeat", fold / self->plan.parts + 1);
    mlb_report_integer(report, "fold", fold % self->plan.parts + 1);
}

void mlb_experiment_clear(mlb_experiment *self)
{
    for (int64_t i = 0; i < self->outcome_count; i++)
        mlb_outcome_clear(self->outcomes, i);
    free(self->outcomes.metrics);
    free(self->outcomes.records);
    mlb_folds_clear(&self->folds);
    mlb_specs_clear(&self->pipelines);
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
