#include "validation/trial.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "learners/svm/kernel_table.h"
#include "pipeline/fitted.h"
#include "pipeline/resample.h"
#include "pipeline/thresholds.h"

typedef struct {
    const mlb_trial *trial;
    mlb_context *context;
    mlb_shared_search on_original;
    mlb_scoring scoring;
    uint8_t *predicted;
    mlb_schedule left;     /* a copy of the steps, in which a finished one loses its spec */
    mlb_step *current;     /* the one to blame for a failure */
    mlb_record resampling; /* of the rows in use */
    double clock;          /* when the last timed step ended */
} trial_run;

void mlb_outcome_clear(mlb_outcomes self, int64_t place)
{
    free(self.metrics[place].per_label);
    free(self.records[place].cause);
    self.metrics[place] = (mlb_metrics){0};
    self.records[place] = (mlb_record){0};
}

static double lap(trial_run *self)
{
    double before = self->clock;
    self->clock = mlb_seconds_now();
    return self->clock - before;
}

/* The most neighbours that anyone wants, either on the original rows or on those it is fitted on.
 */
static int32_t largest_k(mlb_schedule pipelines, bool on_original)
{
    int32_t largest = 0;
    for (int32_t s = 0; s < pipelines.count; s++) {
        const mlb_spec *spec = pipelines.steps[s].spec, *resampler = mlb_spec_resampler(spec);
        largest = MLB_MAX(largest, mlb_spec_neighbors(on_original && resampler ? resampler : spec));
    }
    return largest;
}

static void strike_off(trial_run *self, mlb_step *step)
{
    step->spec = NULL;
    if (self->trial->progress)
        mlb_progress_advance(self->trial->progress, 1);
}

/* Thresholds and judges the scores for one pipeline. */
static mlb_status decide(trial_run *self, mlb_step *step, const mlb_training *training,
                         const double *oof_scores, mlb_record record)
{
    const mlb_trial *trial = self->trial;
    int64_t place = step->pipeline * trial->outcomes.stride;
    mlb_status status = MLB_OK;
    mlb_thresholds thresholds = {0};
    self->current = step;
    MLB_TRY(mlb_thresholds_fit(&thresholds, self->context, step->spec, training, oof_scores));
    record.fit_seconds += lap(self);
    mlb_thresholds_apply(&thresholds, &self->scoring, self->predicted);
    record.predict_seconds += lap(self);
    mlb_outcome_clear(trial->outcomes, place); /* if this trial is being run again */
    trial->outcomes.records[place] = record;
    MLB_TRY(mlb_metrics_compute(
        &trial->outcomes.metrics[place], self->context, &trial->test->targets,
        trial->skip_ranking ? NULL : self->scoring.scores, self->predicted, trial->absent));
    if (trial->on_predictions)
        MLB_TRY(trial->on_predictions(trial->user, self->context,
                                      &(mlb_predictions){step, &trial->test->targets,
                                                         self->scoring.scores, self->predicted}));
    lap(self);
    strike_off(self, step);
cleanup:
    free(thresholds.cuts);
    return status;
}

static mlb_status run_same_fit(trial_run *self, mlb_schedule pipelines,
                               const mlb_training *training)
{
    mlb_status status = MLB_OK;
    mlb_fitted fitted = {0};
    double *oof_scores = NULL;
    mlb_step *tuned = NULL;
    for (int32_t s = 0; s < pipelines.count && !tuned; s++)
        tuned = mlb_spec_is_tuned(pipelines.steps[s].spec) ? &pipelines.steps[s] : NULL;
    self->current = tuned ? tuned : pipelines.steps;
    mlb_claim_idle_threads(self->context);
    MLB_TRY(mlb_fitted_fit(&fitted, self->context, self->current->spec, training,
                           tuned ? &oof_scores : NULL));
    mlb_record first = self->resampling;
    first.fit_seconds = lap(self);
    self->scoring.searches = training->searches;
    self->scoring.second_layer = training->second_layer;
    MLB_TRY(fitted.classifier->score(fitted.state, self->context, &self->scoring));
    first.predict_seconds = lap(self);
    for (int32_t s = 0; s < pipelines.count; s++)
        MLB_TRY(
            decide(self, &pipelines.steps[s], training, oof_scores, s ? self->resampling : first));
cleanup:
    free(oof_scores);
    mlb_fitted_clear(&fitted);
    return status;
}

static mlb_status run_same_first_layer(trial_run *self, mlb_schedule pipelines,
                                       mlb_training training)
{
    const char *k = ((const mlb_classifier *)pipelines.steps[0].spec->descriptor)->second_layer_k;
    mlb_status status = MLB_OK;
    mlb_second_layer layer = {0};
    layer.searches = (mlb_shared_search){.references = &layer.rows, .queries = &layer.queries};
    for (int32_t s = 0; k && s < pipelines.count; s++)
        layer.searches.largest_k =
            MLB_MAX(layer.searches.largest_k,
                    mlb_arguments_integer(&pipelines.steps[s].spec->arguments, k));
    training.second_layer = &layer;
    while (pipelines.count > 0)
        MLB_TRY(run_same_fit(self, mlb_schedule_take(&pipelines, MLB_SAME_FIT), &training));
cleanup:
    mlb_shared_search_clear(&layer.searches);
    mlb_matrix_clear(&layer.rows);
    mlb_matrix_clear(&layer.queries);
    return status;
}

static mlb_status run_same_rows(trial_run *self, mlb_schedule pipelines)
{
    const mlb_trial *trial = self->trial;
    const mlb_spec *resampler = mlb_spec_resampler(pipelines.steps[0].spec);
    mlb_status status = MLB_OK;
    mlb_prepared prepared = {0};
    mlb_kept_kernel kernel = {0};
    mlb_shared_search on_resampled = {.queries = &trial->test->features,
                                      .largest_k = largest_k(pipelines, false)};
    mlb_training original = {.data = trial->training,
                             .stream = trial->stream,
                             .searches = &self->on_original,
                             .groups = trial->groups};
    double started = mlb_seconds_now();
    self->current = pipelines.steps;
    MLB_TRY(mlb_prepare(self->context, resampler, &original, &prepared));
    self->resampling = (mlb_record){.resample_seconds = resampler ? mlb_seconds_now() - started : 0,
                                    .rows_changed = abs(prepared.training.data->features.rows -
                                                        trial->training->features.rows)};
    if (resampler) {
        on_resampled.references = &prepared.training.data->features;
        prepared.training.searches = &on_resampled;
    }
    prepared.training.kernel = &kernel;
    while (pipelines.count > 0)
        MLB_TRY(run_same_first_layer(self, mlb_schedule_take(&pipelines, MLB_SAME_FIRST_LAYER),
                                     prepared.training));
cleanup:
    mlb_shared_search_clear(&on_resampled);
    mlb_prepared_clear(&prepared);
    free(kernel.matrix);
    return status;
}

static mlb_status blame(const trial_run *self, mlb_status status)
{
    mlb_string name = {0};
    if (mlb_spec_format(self->current->spec, self->context, false, &name) == MLB_OK)
        mlb_prefix_error(self->context, "%s: ", name.bytes);
    free(name.bytes);
    return status;
}

static mlb_status record_failure(trial_run *self, mlb_status status)
{
    mlb_outcomes outcomes = self->trial->outcomes;
    int64_t place = self->current->pipeline * outcomes.stride;
    mlb_outcome_clear(outcomes, place);
    outcomes.records[place].status = status;
    strike_off(self, self->current);
    return mlb_copy_text(self->context, self->context->error, &outcomes.records[place].cause);
}

/* Runs the pipelines of one resampler, or as many of them as come before a failure. */
static mlb_status advance(trial_run *self)
{
    mlb_schedule rest = self->left;
    mlb_status status = run_same_rows(self, mlb_schedule_take(&rest, MLB_SAME_ROWS));
    if (status != MLB_OK && status != MLB_CANCELLED)
        status = self->trial->keep_going ? record_failure(self, status) : blame(self, status);
    int32_t kept = 0;
    for (int32_t s = 0; s < self->left.count; s++)
        if (self->left.steps[s].spec)
            self->left.steps[kept++] = self->left.steps[s];
    self->left.count = kept;
    return status;
}

mlb_status mlb_trial_run(const mlb_trial *self, mlb_context *context)
{
    int64_t cells = (int64_t)self->test->features.rows * self->test->targets.positives.count;
    mlb_status status = MLB_OK;
    trial_run run = {.trial = self,
                     .context = context,
                     .scoring.queries = &self->test->features,
                     .left.count = self->schedule.count,
                     .clock = mlb_seconds_now(),
                     .on_original = {.references = &self->training->features,
                                     .queries = &self->test->features,
                                     .largest_k = largest_k(self->schedule, true)}};
    MLB_TRY(mlb_check_budget(context, 11 * (double)cells, "the table of test scores"));
    MLB_TRY(MLB_ALLOCATE(context, run.scoring.scores, cells));
    MLB_TRY(MLB_ALLOCATE(context, run.scoring.own, cells));
    MLB_TRY(MLB_ALLOCATE(context, run.predicted, cells));
    MLB_TRY(MLB_ALLOCATE(context, run.left.steps, run.left.count));
    MLB_COPY(run.left.steps, self->schedule.steps, run.left.count);
    while (run.left.count > 0)
        MLB_TRY(advance(&run));
cleanup:
    mlb_shared_search_clear(&run.on_original);
    free(run.scoring.scores);
    free(run.scoring.own);
    free(run.predicted);
    free(run.left.steps);
    return status;
}
