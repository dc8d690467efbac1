#include "experiment/trial.h"

#include "core/memory.h"
#include "pipeline/fitted.h"
#include "pipeline/resample.h"
#include "pipeline/thresholds.h"

mlb_status mlb_pipelines_add(mlb_pipelines *self, mlb_context *context, mlb_spec *spec)
{
    mlb_status status = MLB_RESERVE(context, self->specs, self->capacity, (int64_t)self->count + 1);
    bool wanted = status == MLB_OK;
    for (int32_t p = 0; wanted && p < self->count; p++)
        wanted = !mlb_spec_equal(self->specs[p], spec);
    if (wanted)
        self->specs[self->count++] = spec;
    else
        mlb_spec_free(spec);
    return status;
}

void mlb_pipelines_clear(mlb_pipelines *self)
{
    for (int32_t p = 0; p < self->count; p++)
        mlb_spec_free(self->specs[p]);
    free(self->specs);
    *self = (mlb_pipelines){0};
}

typedef struct {
    const mlb_trial *trial;
    mlb_context *context;
    mlb_shared_search on_original;
    mlb_scoring scoring;
    uint8_t *predicted;
    bool *done;      /* per pipeline */
    int32_t current; /* the pipeline to blame for a failure */
    double clock;    /* when the last pipeline ended */
} trial_run;

static bool uses(const mlb_pipelines *pipelines, int32_t pipeline, const mlb_spec *resampler)
{
    return mlb_spec_equal(mlb_spec_resampler(pipelines->specs[pipeline]), resampler);
}

/* The most neighbours that anyone wants on the rows that `resampler` gives. */
static int32_t largest_k(const mlb_pipelines *pipelines, const mlb_spec *resampler)
{
    int32_t largest = 0;
    for (int32_t p = 0; p < pipelines->count; p++) {
        const mlb_spec *spec = pipelines->specs[p];
        int32_t k = uses(pipelines, p, resampler) ? mlb_spec_neighbors(spec) : 0;
        if (!resampler && k == 0)
            k = mlb_spec_neighbors(mlb_spec_resampler(spec));
        largest = MLB_MAX(largest, k);
    }
    return largest;
}

static double lap(trial_run *self)
{
    double before = self->clock;
    self->clock = mlb_seconds_now();
    return self->clock - before;
}

/* Thresholds and judges the scores for the current pipeline. */
static mlb_status decide(trial_run *self, const mlb_training *training, const double *held_out,
                         struct mlb_seconds seconds)
{
    const mlb_trial *trial = self->trial;
    int64_t place = self->current * trial->outcomes.stride;
    mlb_status status = MLB_OK;
    mlb_thresholds thresholds = {0};
    MLB_TRY(mlb_thresholds_fit(&thresholds, self->context, trial->pipelines->specs[self->current],
                               training, held_out));
    seconds.fit += lap(self);
    mlb_thresholds_apply(&thresholds, &self->scoring, self->predicted);
    seconds.predict += lap(self);
    trial->outcomes.seconds[place] = seconds;
    free(trial->outcomes.metrics[place].per_label); /* if this trial is being run again */
    MLB_TRY(mlb_metrics_compute(&trial->outcomes.metrics[place], self->context,
                                &trial->test->labels, self->scoring.scores, self->predicted,
                                trial->absent));
    lap(self);
    self->done[self->current] = true;
    if (trial->progress)
        mlb_progress_advance(trial->progress, 1);
cleanup:
    free(thresholds.cuts);
    return status;
}

/* Runs the current pipeline and every later one that differs only in its threshold. */
static mlb_status run_fit_group(trial_run *self, const mlb_training *training)
{
    const mlb_pipelines *pipelines = self->trial->pipelines;
    const mlb_spec *spec = pipelines->specs[self->current];
    mlb_status status = MLB_OK;
    mlb_fitted fitted = {0};
    double *held_out = NULL;
    bool tuned = false;
    for (int32_t p = self->current; p < pipelines->count; p++)
        tuned |= mlb_spec_shares_fit(spec, pipelines->specs[p]) &&
                 mlb_spec_is_tuned(pipelines->specs[p]);
    MLB_TRY(mlb_fitted_fit(&fitted, self->context, spec, training, tuned ? &held_out : NULL));
    struct mlb_seconds seconds = {.fit = lap(self)};
    self->scoring.searches = training->searches;
    MLB_TRY(fitted.classifier->score(fitted.state, self->context, &self->scoring));
    seconds.predict = lap(self);
    for (; self->current < pipelines->count; self->current++) {
        if (mlb_spec_shares_fit(spec, pipelines->specs[self->current])) {
            MLB_TRY(decide(self, training, held_out, seconds));
            seconds = (struct mlb_seconds){0, 0};
        }
    }
cleanup:
    free(held_out);
    mlb_fitted_clear(&fitted);
    return status;
}

/* Runs the current pipeline and every later one with the same resampler. */
static mlb_status run_resampler_group(trial_run *self)
{
    const mlb_trial *trial = self->trial;
    const mlb_spec *resampler = mlb_spec_resampler(trial->pipelines->specs[self->current]);
    mlb_status status = MLB_OK;
    mlb_prepared prepared = {0};
    mlb_shared_search on_resampled = {0};
    mlb_training original = {
        .data = trial->training, .stream = trial->stream, .searches = &self->on_original};
    MLB_TRY(mlb_prepare(self->context, resampler, &original, &prepared));
    if (resampler) {
        on_resampled.references = &prepared.training.data->features;
        on_resampled.queries = &trial->test->features;
        on_resampled.largest_k = largest_k(trial->pipelines, resampler);
        prepared.training.searches = &on_resampled;
    }
    for (int32_t p = self->current; p < trial->pipelines->count; p++) {
        self->current = p;
        if (!self->done[p] && uses(trial->pipelines, p, resampler))
            MLB_TRY(run_fit_group(self, &prepared.training));
    }
cleanup:
    mlb_shared_search_clear(&on_resampled);
    mlb_prepared_clear(&prepared);
    return status;
}

static void blame(mlb_context *context, const mlb_spec *spec)
{
    mlb_string name = {0};
    if (mlb_spec_format(spec, context, false, &name) == MLB_OK)
        mlb_prefix_error(context, "%s: ", name.bytes);
    free(name.bytes);
}

mlb_status mlb_trial_run(const mlb_trial *self, mlb_context *context)
{
    int64_t cells = (int64_t)self->test->labels.rows * self->test->labels.count;
    mlb_status status = MLB_OK;
    trial_run run = {.trial = self,
                     .context = context,
                     .scoring.queries = &self->test->features,
                     .clock = mlb_seconds_now(),
                     .on_original = {.references = &self->training->features,
                                     .queries = &self->test->features,
                                     .largest_k = largest_k(self->pipelines, NULL)}};
    MLB_TRY(mlb_check_budget(context, 11 * (double)cells, "the table of test scores"));
    MLB_TRY(MLB_ALLOCATE(context, run.scoring.scores, cells));
    MLB_TRY(MLB_ALLOCATE(context, run.scoring.own, cells));
    MLB_TRY(MLB_ALLOCATE(context, run.done, self->pipelines->count));
    MLB_TRY(MLB_ALLOCATE(context, run.predicted, cells));
    for (int32_t p = 0; p < self->pipelines->count && status == MLB_OK; p++) {
        run.current = p;
        if (!run.done[p])
            status = run_resampler_group(&run);
    }
    if (status != MLB_OK && status != MLB_CANCELLED)
        blame(context, self->pipelines->specs[run.current]);
cleanup:
    mlb_shared_search_clear(&run.on_original);
    free(run.scoring.scores);
    free(run.scoring.own);
    free(run.done);
    free(run.predicted);
    return status;
}
