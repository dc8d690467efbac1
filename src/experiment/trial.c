#include "experiment/trial.h"

#include "core/memory.h"
#include "pipeline/model.h"
#include "pipeline/resample.h"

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
    double *scores;
    uint8_t *predicted;
    int32_t current; /* the pipeline to blame for a failure */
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

static mlb_status run_pipeline(trial_run *self, const mlb_training *training, double started)
{
    const mlb_trial *trial = self->trial;
    int64_t place = self->current * trial->outcomes.stride;
    mlb_status status = MLB_OK;
    mlb_model *model = NULL;
    MLB_TRY(mlb_model_fit_resampled(self->context, trial->pipelines->specs[self->current], training,
                                    &model));
    double fitted = mlb_seconds_now();
    MLB_TRY(mlb_model_predict_matrix(model, self->context, &trial->test->features,
                                     training->searches, self->scores, self->predicted));
    trial->outcomes.seconds[place] =
        (struct mlb_seconds){fitted - started, mlb_seconds_now() - fitted};
    free(trial->outcomes.metrics[place].per_label); /* if this trial is being run again */
    MLB_TRY(mlb_metrics_compute(&trial->outcomes.metrics[place], self->context,
                                &trial->test->labels, self->scores, self->predicted,
                                trial->absent));
    if (trial->progress)
        mlb_progress_advance(trial->progress, 1);
cleanup:
    mlb_model_free(model);
    return status;
}

/* Runs the current pipeline and every later one with the same resampler. */
static mlb_status run_resampler_group(trial_run *self)
{
    const mlb_trial *trial = self->trial;
    const mlb_spec *resampler = mlb_spec_resampler(trial->pipelines->specs[self->current]);
    mlb_status status = MLB_OK;
    mlb_resampling resampled = {0};
    mlb_shared_search on_resampled = {0};
    mlb_training training = {trial->training, trial->stream, &self->on_original};
    double started = mlb_seconds_now();
    MLB_TRY(mlb_resample(self->context, resampler, &training, &resampled));
    if (resampler) {
        on_resampled.references = &resampled.output->features;
        on_resampled.queries = &trial->test->features;
        on_resampled.largest_k = largest_k(trial->pipelines, resampler);
        training.data = resampled.output;
        training.searches = &on_resampled;
    }
    for (; self->current < trial->pipelines->count; self->current++) {
        if (!uses(trial->pipelines, self->current, resampler))
            continue;
        MLB_TRY(run_pipeline(self, &training, started));
        started = mlb_seconds_now();
    }
cleanup:
    mlb_shared_search_clear(&on_resampled);
    mlb_resampling_clear(&resampled);
    return status;
}

static bool starts_a_group(const mlb_pipelines *pipelines, int32_t pipeline)
{
    for (int32_t earlier = 0; earlier < pipeline; earlier++)
        if (uses(pipelines, earlier, mlb_spec_resampler(pipelines->specs[pipeline])))
            return false;
    return true;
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
                     .on_original = {.references = &self->training->features,
                                     .queries = &self->test->features,
                                     .largest_k = largest_k(self->pipelines, NULL)}};
    MLB_TRY(mlb_check_budget(context, 10 * (double)cells, "the table of test scores"));
    MLB_TRY(MLB_ALLOCATE(context, run.scores, cells));
    MLB_TRY(MLB_ALLOCATE(context, run.predicted, cells));
    for (int32_t p = 0; p < self->pipelines->count && status == MLB_OK; p++) {
        run.current = p;
        if (starts_a_group(self->pipelines, p))
            status = run_resampler_group(&run);
    }
    if (status != MLB_OK && status != MLB_CANCELLED)
        blame(context, self->pipelines->specs[run.current]);
cleanup:
    mlb_shared_search_clear(&run.on_original);
    free(run.scores);
    free(run.predicted);
    return status;
}
