#include "jobs/compute.h"

#include "core/memory.h"
#include "jobs/plan.h"
#include "jobs/result_format.h"
#include "validation/stage_warnings.h"

typedef struct {
    const mlb_job *job;
    mlb_computation wanted;
    mlb_task_place place;
    mlb_schedule schedule; /* its steps are numbered from 0 */
    int32_t *pipeline_of;  /* per step */
    int32_t last_fit;      /* whose scores came last */
    mlb_task_result *out;
} computing;

static mlb_status keep_scores(computing *self, mlb_context *context, const mlb_predictions *given)
{
    mlb_task_result *out = self->out;
    const mlb_case *where = self->place.where;
    int32_t fit = self->job->keys.fit_of[self->pipeline_of[given->step->pipeline]];
    bool known =
        fit == self->last_fit || where->scores_stored[mlb_case_cell(where, fit, self->place.fold)];
    bool full =
        (out->fit_count + 1) * mlb_scores_bytes(out->rows, out->labels) > MLB_MOST_SCORE_BYTES;
    self->last_fit = fit;
    if ((known || full) && !self->wanted.winner_only)
        return MLB_OK;
    mlb_fit_scores kept = {0};
    mlb_status status = mlb_copy_text(context, self->job->keys.fits.items[fit], &kept.fit);
    if (status == MLB_OK)
        status = mlb_scores_keep(&kept.scores, context, given->scores, out->rows, out->labels);
    if (status == MLB_OK) {
        out->fits[out->fit_count++] = kept;
    } else {
        free(kept.fit);
        mlb_scores_clear(&kept.scores);
    }
    return status;
}

static mlb_status keep_predictions(void *user, mlb_context *context, const mlb_predictions *given)
{
    computing *self = user;
    mlb_task_result *out = self->out;
    if (!out->has_decisions)
        return MLB_OK;
    out->rows = given->truth->positives.rows;
    MLB_CHECK(mlb_decisions_encode(given->decisions, (int64_t)out->rows * out->labels, context,
                                   &out->results[given->step->pipeline].decisions));
    return keep_scores(self, context, given);
}

static mlb_status choose_steps(computing *self, mlb_context *context)
{
    const mlb_case *where = self->place.where;
    mlb_schedule all = self->place.batch->schedule, *chosen = &self->schedule;
    MLB_CHECK(MLB_ALLOCATE(context, chosen->steps, all.count));
    MLB_CHECK(MLB_ALLOCATE(context, self->pipeline_of, all.count));
    for (const mlb_step *step = all.steps; step < all.steps + all.count; step++)
        if (self->wanted.winner_only
                ? step->pipeline == where->winner
                : !mlb_case_state(where, step->pipeline, self->place.fold)->reused)
            chosen->steps[chosen->count++] = *step;
    MLB_CHECK(mlb_task_result_reserve(self->out, context, chosen->count));
    for (int32_t s = 0; s < chosen->count; s++) {
        self->pipeline_of[s] = chosen->steps[s].pipeline;
        chosen->steps[s].pipeline = s;
        MLB_CHECK(mlb_copy_text(context, mlb_spec_key(&self->job->keys, self->pipeline_of[s]),
                                &self->out->results[s].spec));
    }
    return MLB_OK;
}

static mlb_status run_steps(computing *self, mlb_context *context)
{
    mlb_stage_warnings warnings;
    mlb_trial trial = {.schedule = self->schedule,
                       .keep_going = true,
                       .progress = self->wanted.progress,
                       .outcomes = self->out->outcomes,
                       .warnings = &warnings,
                       .on_predictions = keep_predictions,
                       .user = self};
    MLB_CHECK(mlb_stage_warnings_begin(&warnings, context, self->schedule.count));
    mlb_status status =
        mlb_experiment_run_fold(&self->place.where->experiment, context, self->place.fold, trial);
    for (int32_t s = 0; s < self->schedule.count; s++)
        self->out->results[s].warnings = warnings.lines[s];
    mlb_stage_warnings_end(&warnings);
    return status;
}

mlb_status mlb_job_compute(const mlb_job *self, mlb_context *context, mlb_computation wanted,
                           mlb_task_result *out)
{
    mlb_task_place place = mlb_job_place(self, wanted.task);
    const mlb_experiment *experiment = &place.where->experiment;
    computing run = {self, wanted, place, .last_fit = -1, .out = out};
    *out = (mlb_task_result){.task_key = mlb_job_key(self, wanted.task),
                             .fold_key = place.where->fold_keys[place.fold],
                             .revision = MLB_SHARED_REVISION,
                             .labels = experiment->labels,
                             .has_decisions = wanted.keep_predictions && self->kind->winner,
                             .absent = experiment->absent};
    mlb_status status = choose_steps(&run, context);
    if (status == MLB_OK && run.schedule.count > 0)
        status = run_steps(&run, context);
    free(run.schedule.steps);
    free(run.pipeline_of);
    return mlb_case_prefix_error(place.where, context, status);
}

mlb_status mlb_job_run_task(const mlb_job *self, mlb_context *context, int64_t task, void **result,
                            int64_t *size)
{
    MLB_CLEAR_OUTPUT(result);
    MLB_REQUIRE(context, self && result && size);
    MLB_CHECK(mlb_job_check_task(self, context, task));
    mlb_task_result computed = {0};
    mlb_status status = mlb_job_compute(
        self, context, (mlb_computation){.task = task, .keep_predictions = true}, &computed);
    if (status == MLB_OK)
        status = mlb_task_result_pack(&computed, context, result, size);
    mlb_task_result_clear(&computed);
    return status;
}
