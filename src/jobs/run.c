/* Handing tasks out, running them, and taking their results. */
#include "core/memory.h"
#include "core/parallel.h"
#include "jobs/failures.h"
#include "jobs/plan.h"
#include "jobs/task_result.h"

static mlb_status begin_result(const mlb_job *self, mlb_context *context, int64_t task,
                               mlb_task_result *out)
{
    if (task < 0 || task >= self->task_count)
        return MLB_FAIL(context, MLB_ERROR_USAGE, "there is no task %lld; give one from 0 to %lld",
                        (long long)task, (long long)self->task_count - 1);
    mlb_task_place place = mlb_job_place(self, task);
    *out = (mlb_task_result){.key = mlb_job_key(self, task),
                             .pipelines = place.batch->schedule.count,
                             .labels = place.where->experiment.labels};
    return mlb_task_result_init(out, context);
}

typedef struct {
    mlb_context *context;
    mlb_string lines;
    mlb_status status;
} warning_log;

static void log_warning(void *user, const char *message)
{
    warning_log *self = user;
    if (self->status == MLB_OK)
        self->status = mlb_string_format(&self->lines, self->context, "%s\n", message);
}

/* Warnings travel in the result, so that they do not depend on where or when the task ran. */
static mlb_status compute(const mlb_job *self, mlb_context *context, int64_t task,
                          mlb_progress *progress, mlb_task_result *out)
{
    MLB_CHECK(begin_result(self, context, task, out));
    mlb_task_place place = mlb_job_place(self, task);
    mlb_trial trial = {.schedule.count = out->pipelines,
                       .keep_going = true,
                       .progress = progress,
                       .outcomes = out->outcomes};
    MLB_CHECK(MLB_ALLOCATE(context, trial.schedule.steps, out->pipelines));
    for (int32_t s = 0; s < out->pipelines; s++) {
        trial.schedule.steps[s] = place.batch->schedule.steps[s];
        trial.schedule.steps[s].pipeline = s;
    }
    mlb_warning_callback on_warning = context->on_warning;
    void *warning_user = context->warning_user;
    warning_log log = {.context = context};
    log.status = mlb_string_append(&log.lines, context, "", 0);
    mlb_context_on_warning(context, log_warning, &log);
    mlb_status status = log.status;
    if (status == MLB_OK)
        status = mlb_experiment_run_fold(&place.where->experiment, context, place.fold, trial);
    mlb_context_on_warning(context, on_warning, warning_user);
    out->warnings = log.lines.bytes;
    free(trial.schedule.steps);
    return status == MLB_OK ? log.status : mlb_case_blame(place.where, context, status);
}

mlb_status mlb_job_run_task(const mlb_job *self, mlb_context *context, int64_t task, void **result,
                            int64_t *size)
{
    MLB_CLEAR_OUTPUT(result);
    MLB_REQUIRE(context, self && result && size);
    mlb_task_result computed = {0};
    mlb_status status = compute(self, context, task, NULL, &computed);
    if (status == MLB_OK)
        status = mlb_task_result_pack(&computed, context, result, size);
    mlb_task_result_clear(&computed);
    return status;
}

/* Moves the result into the job. `bytes` are its own, for the callback. */
static mlb_status take(mlb_job *self, mlb_context *context, int64_t task, mlb_task_result *result,
                       const void *bytes, int64_t size)
{
    mlb_task_place place = mlb_job_place(self, task);
    mlb_outcomes kept = mlb_experiment_outcomes(&place.where->experiment, place.fold);
    pthread_mutex_lock(&self->lock);
    bool stored = self->tasks[task].done || !self->on_result ||
                  mlb_task_result_lacked_memory(result) ||
                  self->on_result(self->result_user, task, bytes, size);
    if (stored && !self->tasks[task].done) {
        for (int32_t s = 0; s < result->pipelines; s++) {
            int64_t at = place.batch->schedule.steps[s].pipeline * kept.stride;
            kept.metrics[at] = result->outcomes.metrics[s];
            kept.records[at] = result->outcomes.records[s];
        }
        self->tasks[task] = (mlb_task_state){true, true, result->warnings};
        result->pipelines = 0;
        result->warnings = NULL;
    }
    pthread_mutex_unlock(&self->lock);
    return stored ? MLB_OK
                  : MLB_FAIL(context, MLB_ERROR_FILE,
                             "a task's result could not be stored; check where it goes");
}

mlb_status mlb_job_accept(mlb_job *self, mlb_context *context, int64_t task, const void *result,
                          int64_t size)
{
    MLB_REQUIRE(context, self && result);
    mlb_status status = MLB_OK;
    mlb_task_result unpacked = {0};
    MLB_TRY(begin_result(self, context, task, &unpacked));
    MLB_TRY(mlb_task_result_unpack(&unpacked, context, result, size));
    MLB_TRY(take(self, context, task, &unpacked, result, size));
cleanup:
    mlb_task_result_clear(&unpacked);
    return status;
}

void mlb_job_on_result(mlb_job *self, mlb_result_callback callback, void *user)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->on_result = callback;
    self->result_user = user;
    pthread_mutex_unlock(&self->lock);
}

static bool is_due(const mlb_job *self, int64_t task)
{
    mlb_task_place place = mlb_job_place(self, task);
    for (int32_t s = 0; !self->tasks[task].done && s < place.batch->schedule.count; s++)
        if (!place.where->skipped[place.batch->schedule.steps[s].pipeline])
            return true;
    return false;
}

/* False unless the first round has just ended, and there is a second. */
static bool begin_second_round(mlb_job *self)
{
    if (self->second_round || self->deferred_count == 0)
        return false;
    for (int64_t task = self->task_count - 1; task >= 0; task--)
        if (is_due(self, task))
            return false;
    for (int64_t c = 0; c < self->case_count; c++)
        self->kind->choose_deferred(self, &self->cases[c]);
    self->cursor = 0;
    self->second_round = true;
    return true;
}

int64_t mlb_job_next(mlb_job *self)
{
    if (!self)
        return -1;
    int64_t found = -1;
    pthread_mutex_lock(&self->lock);
    while (found < 0 && (self->cursor < self->task_count || begin_second_round(self))) {
        int64_t task = self->cursor++;
        found = is_due(self, task) && !self->tasks[task].handed_out ? task : -1;
    }
    if (found >= 0)
        self->tasks[found].handed_out = true;
    pthread_mutex_unlock(&self->lock);
    return found;
}

typedef struct {
    mlb_job *job;
    int64_t *tasks;
    mlb_progress progress;
} round_of_tasks;

/* Tasks that run at once share the memory budget. One that needs more than its share is left to run
 * alone, so that the thread count never decides a result. */
static mlb_status run_due_task(mlb_context *context, void *shared, int64_t index)
{
    round_of_tasks *round = shared;
    mlb_job *self = round->job;
    mlb_task_result result = {0};
    void *bytes = NULL;
    int64_t task = round->tasks[index], size = 0;
    mlb_status status = compute(self, context, task, &round->progress, &result);
    bool starved =
        status == MLB_OK ? mlb_task_result_lacked_memory(&result) : status == MLB_ERROR_MEMORY;
    if (starved && context->memory < context->root->memory) {
        mlb_task_result_clear(&result);
        return MLB_OK;
    }
    if (status == MLB_OK && self->on_result)
        status = mlb_task_result_pack(&result, context, &bytes, &size);
    if (status == MLB_OK)
        status = take(self, context, task, &result, bytes, size);
    mlb_task_result_clear(&result);
    free(bytes);
    return status;
}

static mlb_status run_round(mlb_job *self, mlb_context *context)
{
    mlb_status status = MLB_OK;
    round_of_tasks round = {.job = self};
    int64_t count = 0, steps = 0;
    MLB_CHECK(MLB_ALLOCATE(context, round.tasks, self->task_count));
    for (int64_t task = 0; task < self->task_count; task++) {
        if (is_due(self, task)) {
            round.tasks[count++] = task;
            steps += mlb_job_place(self, task).batch->schedule.count;
        }
    }
    mlb_progress_begin(&round.progress, context,
                       self->kind->takes_data ? MLB_FOLDS_STAGE : "Running the study", steps);
    MLB_TRY(mlb_parallel_for(context, NULL, count, run_due_task, &round));
    for (int64_t index = 0; index < count; index++)
        if (!self->tasks[round.tasks[index]].done)
            MLB_TRY(run_due_task(context, &round, index));
cleanup:
    mlb_progress_end(&round.progress);
    free(round.tasks);
    return status;
}

mlb_status mlb_job_finish(mlb_job *self, mlb_context *context, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && out);
    mlb_status status = MLB_OK;
    mlb_report_builder report = mlb_report_begin(context);
    do
        MLB_TRY(run_round(self, context));
    while (begin_second_round(self));
    mlb_report_begin_table(&report, "run");
    mlb_report_begin_row(&report);
    self->kind->report_run(self, &report);
    MLB_TRY(mlb_job_report_failures(self, &report));
    MLB_TRY(self->kind->report(self, &report));
cleanup:
    return mlb_report_finish(&report, status, out);
}
