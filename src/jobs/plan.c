#include "jobs/plan.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/memory.h"
#include "pipeline/fitted.h"

uint64_t mlb_job_key(const mlb_job *self, int64_t task)
{
    mlb_task_place place = mlb_job_place(self, task);
    const mlb_experiment *experiment = &place.where->experiment;
    const uint64_t parts[] = {
        place.where->fingerprint,    experiment->stream.key,  (uint64_t)experiment->plan.parts,
        experiment->plan.stratified, experiment->absent,      experiment->skip_ranking,
        (uint64_t)place.fold,        place.batch->fingerprint};
    uint64_t key = 0;
    for (int32_t i = 0; i < MLB_COUNT(parts); i++)
        key = mlb_hash_add(key, parts[i]);
    return key;
}

/* Only the arguments that were given count, so a parameter that is added later changes no key. */
static mlb_status add_batch(mlb_job *self, mlb_context *context, mlb_schedule schedule)
{
    mlb_status status = MLB_OK;
    mlb_string text = {0};
    mlb_batch *batch = &self->batches[self->batch_count++];
    batch->schedule = schedule;
    for (int32_t s = 0; s < schedule.count; s++) {
        text.length = 0;
        MLB_TRY(mlb_spec_format(schedule.steps[s].spec, context, false, &text));
        batch->fingerprint = mlb_hash_add(batch->fingerprint, mlb_hash_text(text.bytes));
    }
cleanup:
    free(text.bytes);
    return status;
}

/* Deferred pipelines are wanted or not by their first layer, so each of those is a batch. */
static mlb_status make_batches(mlb_job *self, mlb_context *context)
{
    int32_t count = self->pipelines.count;
    mlb_schedule all = {0};
    MLB_CHECK(MLB_ALLOCATE(context, self->batches, count));
    MLB_CHECK(MLB_ALLOCATE(context, self->steps, count));
    mlb_status status = mlb_schedule_plan(&all, context, self->pipelines.items, 0, count);
    mlb_step *next = self->steps;
    for (int deferred = 0; deferred < 2 && status == MLB_OK; deferred++) {
        mlb_schedule round = {0, next};
        for (int32_t s = 0; s < count; s++)
            if (mlb_job_defers(self, all.steps[s].pipeline) == deferred)
                round.steps[round.count++] = all.steps[s];
        next += round.count;
        while (round.count > 0 && status == MLB_OK)
            status = add_batch(
                self, context,
                mlb_schedule_take(&round, deferred ? MLB_SAME_FIRST_LAYER : MLB_SAME_ROWS));
    }
    free(all.steps);
    return status;
}

static void report_hash(mlb_report_builder *report, const char *column, uint64_t hash)
{
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    mlb_report_text(report, column, text);
}

static void report_input(mlb_report_builder *report, const char *kind, const char *name,
                         uint64_t hash)
{
    mlb_report_begin_row(report);
    mlb_report_text(report, "kind", kind);
    mlb_report_text(report, "name", name);
    report_hash(report, "fingerprint", hash);
}

static void report_inputs(const mlb_job *self, mlb_report_builder *report)
{
    const mlb_experiment *protocol = &self->cases->experiment;
    uint64_t pipelines = 0;
    for (int32_t b = 0; b < self->batch_count; b++)
        pipelines = mlb_hash_add(pipelines, self->batches[b].fingerprint);
    mlb_report_begin_table(report, "inputs");
    for (int64_t c = 0; c < self->case_count; c++)
        report_input(report, "data", self->cases[c].name, self->cases[c].fingerprint);
    report_input(report, "option", "the pipelines", pipelines);
    report_input(report, "option", "--seed",
                 (uint64_t)mlb_arguments_get(&self->settings, "seed")->integer);
    report_input(report, "option", self->kind->takes_data ? "--cv" : "--repeats",
                 mlb_hash_add((uint64_t)protocol->repeats, (uint64_t)protocol->plan.parts));
    if (mlb_arguments_get(&self->settings, "split")) {
        report_input(report, "option", "--split", protocol->plan.stratified);
        report_input(report, "option", "--absent-score", protocol->absent);
    }
}

static mlb_status report_plan(const mlb_job *self, mlb_report_builder *report)
{
    mlb_report_begin_table(report, "run");
    mlb_report_begin_row(report);
    self->kind->report_run(self, report);
    mlb_report_begin_table(report, "pipelines");
    for (int32_t p = 0; p < self->pipelines.count; p++) {
        mlb_report_begin_row(report);
        MLB_CHECK(mlb_report_spec(report, "pipeline", self->pipelines.items[p], false));
        MLB_CHECK(mlb_report_spec(report, "resampler", mlb_spec_resampler(self->pipelines.items[p]),
                                  false));
    }
    report_inputs(self, report);
    mlb_report_begin_table(report, "tasks");
    for (int64_t task = 0; task < self->task_count; task++) {
        mlb_task_place place = mlb_job_place(self, task);
        mlb_report_begin_row(report);
        report_hash(report, "key", mlb_job_key(self, task));
        mlb_report_text(report, "dataset", place.where->name);
        mlb_experiment_report_fold(&place.where->experiment, place.fold, report);
        MLB_CHECK(mlb_report_spec(report, "resampler",
                                  mlb_spec_resampler(place.batch->schedule.steps->spec), false));
    }
    return MLB_OK;
}

static mlb_status make_tasks(mlb_job *self, mlb_context *context)
{
    const double bytes_per_task = 400;
    MLB_CHECK(make_batches(self, context));
    for (mlb_case *each = self->cases; each < self->cases + self->case_count; each++) {
        each->experiment.pipelines = self->pipelines;
        MLB_CHECK(
            mlb_case_blame(each, context, mlb_experiment_prepare(&each->experiment, context)));
        MLB_CHECK(MLB_ALLOCATE(context, each->skipped, self->pipelines.count));
        for (int32_t p = 0; p < self->pipelines.count; p++)
            each->skipped[p] = mlb_job_defers(self, p);
    }
    self->task_count =
        self->case_count * mlb_experiment_folds(&self->cases->experiment) * self->batch_count;
    MLB_CHECK(
        mlb_check_budget(context, bytes_per_task * (double)self->task_count, "the list of tasks"));
    MLB_CHECK(MLB_ALLOCATE(context, self->tasks, self->task_count));
    mlb_report_builder report = mlb_report_begin(context);
    return mlb_report_finish(&report, report_plan(self, &report), &self->plan);
}

mlb_status mlb_job_create_of_kind(mlb_context *context, const mlb_job_kind *kind, int32_t count,
                                  const mlb_dataset *const *datasets, const char *const *names,
                                  const char *const *options, mlb_job **out)
{
    mlb_job *self = NULL;
    MLB_CHECK(mlb_job_design(context, kind, count, datasets, names, options, &self));
    mlb_status status = make_tasks(self, context);
    if (status == MLB_OK)
        *out = self;
    else
        mlb_job_free(self);
    return status;
}
