/* Handing out and running the tasks that the policy asks for. */
#include "core/parallel.h"
#include "jobs/accept.h"
#include "jobs/compute.h"
#include "jobs/failures.h"

static bool is_due(const mlb_job *self, int64_t task)
{
    mlb_task_place place = mlb_job_place(self, task);
    return mlb_task_is_wanted(place) && !mlb_task_is_done(place);
}

static int64_t count_wanted(const mlb_case *where)
{
    int64_t count = 0;
    for (int32_t p = 0; p < where->experiment.pipelines.count; p++)
        count += where->wanted_folds[p];
    return count;
}

/* False while a task is due, and once the policy wants nothing more. */
static bool ask_policy(mlb_job *self)
{
    bool more = false;
    for (int64_t task = self->task_count - 1; task >= 0; task--)
        if (is_due(self, task))
            return false;
    for (mlb_case *each = self->cases; each < self->cases + self->case_count; each++) {
        int64_t before = count_wanted(each);
        self->policy.request(&self->policy, &each->experiment, each->wanted_folds);
        more |= count_wanted(each) > before;
    }
    self->cursor = more ? 0 : self->cursor;
    return more;
}

int64_t mlb_job_next(mlb_job *self)
{
    if (!self)
        return -1;
    int64_t found = -1;
    pthread_mutex_lock(&self->lock);
    while (found < 0 && (self->cursor < self->task_count || ask_policy(self))) {
        int64_t task = self->cursor++;
        found = is_due(self, task) && !self->handed_out[task] ? task : -1;
    }
    if (found >= 0)
        self->handed_out[found] = true;
    pthread_mutex_unlock(&self->lock);
    return found;
}

typedef struct {
    mlb_job *job;
    int64_t *tasks;
    int64_t whole_budget;
    mlb_progress progress;
} due_tasks;

static mlb_status run_due_task(mlb_context *context, void *shared, int64_t index)
{
    due_tasks *due = shared;
    mlb_job *job = due->job;
    int64_t task = due->tasks[index], size = 0;
    mlb_task_place place = mlb_job_place(job, task);
    mlb_arrival arrival = {.where = place.where, .fold = place.fold};
    mlb_status status = MLB_OK;
    void *bytes = NULL;
    MLB_TRY(mlb_job_compute(job, context,
                            (mlb_computation){.task = task,
                                              .keep_predictions = job->on_result != NULL,
                                              .progress = &due->progress},
                            &arrival.result));
    /* A pipeline has failed for lack of memory only if it had the whole budget. */
    if (context->memory < due->whole_budget && mlb_task_result_lacked_memory(&arrival.result))
        MLB_TRY(MLB_ERROR_MEMORY);
    if (job->on_result)
        MLB_TRY(mlb_task_result_pack(&arrival.result, context, &bytes, &size));
    MLB_TRY(mlb_job_take(job, context, task, &arrival, bytes, size));
cleanup:
    mlb_arrival_clear(&arrival);
    free(bytes);
    return status;
}

static mlb_status run_due_tasks(mlb_job *self, mlb_context *context)
{
    due_tasks due = {.job = self, .whole_budget = context->memory};
    int64_t count = 0, steps = 0;
    MLB_CHECK(MLB_ALLOCATE(context, due.tasks, self->task_count));
    for (int64_t task = 0; task < self->task_count; task++) {
        if (!is_due(self, task))
            continue;
        mlb_task_place place = mlb_job_place(self, task);
        mlb_schedule schedule = place.batch->schedule;
        due.tasks[count++] = task;
        for (int32_t s = 0; s < schedule.count; s++)
            steps += !mlb_case_state(place.where, schedule.steps[s].pipeline, place.fold)->reused;
    }
    mlb_progress_begin(&due.progress, context,
                       self->kind->takes_data ? MLB_FOLDS_STAGE : "Running the study", steps);
    mlb_status status = mlb_parallel_or_alone(context, count, run_due_task, &due);
    mlb_progress_end(&due.progress);
    free(due.tasks);
    return status;
}

static mlb_status note_winners(mlb_job *self, mlb_context *context)
{
    for (int64_t c = 0; self->kind->winner && c < self->case_count; c++) {
        mlb_case *where = &self->cases[c];
        where->winner = self->kind->winner(self, c);
        if (!where->winner_scores)
            MLB_CHECK(MLB_ALLOCATE(context, where->winner_scores, mlb_job_folds(self)));
    }
    return MLB_OK;
}

mlb_status mlb_job_finish(mlb_job *self, mlb_context *context, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && out);
    mlb_status status = MLB_OK;
    mlb_report_builder report = mlb_report_begin(context);
    do
        MLB_TRY(run_due_tasks(self, context));
    while (ask_policy(self));
    mlb_report_begin_table(&report, "run");
    mlb_report_begin_row(&report);
    self->kind->report_run(self, &report);
    MLB_TRY(mlb_job_report_failures(self, &report));
    MLB_TRY(self->kind->report(self, &report));
    MLB_TRY(note_winners(self, context));
cleanup:
    return mlb_report_finish(&report, status, out);
}
