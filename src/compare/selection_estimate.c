#include "compare/selection_estimate.h"

#include "core/memory.h"
#include "pipeline/stages.h"

typedef enum { RANKED, RESAMPLED, UNRESAMPLED } subset;

static bool is_in(const mlb_dataset_results *self, subset wanted, int32_t pipeline)
{
    const mlb_spec *spec = self->job->pipelines.items[pipeline];
    if (!mlb_case_has(self->where, pipeline))
        return false;
    if (wanted == RANKED)
        return pipeline < self->state->ranked;
    return !mlb_spec_is_baseline(spec) &&
           (mlb_spec_resampler(spec) != NULL) == (wanted == RESAMPLED);
}

/* Fills a score per fold; NaN if the subset is empty. */
static mlb_status scores_of_picks(const mlb_dataset_results *self, mlb_context *context,
                                  subset wanted, int32_t *count, double *out)
{
    int64_t folds = mlb_experiment_folds(self->experiment);
    double sign = mlb_metric_is_loss(self->metric) ? 1 : -1, *losses = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, losses, self->job->pipelines.count * folds));
    *count = 0;
    for (int32_t p = 0; p < self->job->pipelines.count; p++) {
        if (!is_in(self, wanted, p))
            continue;
        for (int64_t f = 0; f < folds; f++)
            losses[*count * folds + f] =
                sign * mlb_experiment_metrics(self->experiment, p).folds[f].values[self->metric];
        ++*count;
    }
    mlb_status status = mlb_losses_of_picks(
        context, losses, *count, mlb_dataset_results_shape(self), self->experiment->stream, out);
    for (int64_t f = 0; f < folds; f++)
        out[f] = *count ? sign * out[f] : NAN;
    free(losses);
    return status;
}

static void set_against_baselines(const mlb_dataset_results *self, const double *picked,
                                  double *scratch, mlb_selection_estimate *out)
{
    double least_loss = INFINITY;
    out->beats_baselines = true;
    for (int32_t b = 0; b < MLB_BASELINE_COUNT; b++) {
        int32_t baseline = self->state->baselines[b];
        double loss = mlb_experiment_loss(self->experiment, baseline, self->metric);
        if (isinf(loss)) /* it failed, or the metric is undefined for it */
            continue;
        mlb_fold_metrics metrics = mlb_experiment_metrics(self->experiment, baseline);
        for (int32_t f = 0; f < metrics.count; f++)
            scratch[f] = picked[f] - metrics.folds[f].values[self->metric];
        mlb_interval lead = mlb_corrected_interval(scratch, mlb_dataset_results_shape(self));
        out->beats_baselines &= mlb_clear_sign(lead, self->metric) > 0;
        if (loss < least_loss) {
            least_loss = loss;
            out->baseline = baseline;
            out->over_baseline = lead;
        }
    }
    out->beats_baselines &= out->baseline >= 0;
}

/* The first on a tie; -1 if none has a score. */
static int32_t best_in(const mlb_dataset_results *self, subset wanted)
{
    int32_t best = -1;
    double least_loss = INFINITY;
    for (int32_t p = 0; p < self->job->pipelines.count; p++) {
        double loss = mlb_experiment_loss(self->experiment, p, self->metric);
        if (is_in(self, wanted, p) && loss < least_loss) {
            best = p;
            least_loss = loss;
        }
    }
    return best;
}

/* A greedy search skips a control only if the same model with another k1 did better. */
static bool was_considered(const mlb_dataset_results *self, int32_t control)
{
    return control >= 0 &&
           (mlb_case_skips(self->where, control) || mlb_case_has(self->where, control));
}

/* This needs the best resampled pipeline's own controls. Without them, a gain from a better model
 * would be credited to the resampler. */
static mlb_status judge_resampling(const mlb_dataset_results *self, mlb_context *context,
                                   double *with, double *without, mlb_selection_estimate *out)
{
    int32_t best = best_in(self, RESAMPLED), count = 0;
    mlb_controls controls = best < 0 ? (mlb_controls){-1, -1, -1} : self->state->controls[best];
    out->best_unresampled = best_in(self, UNRESAMPLED);
    out->tuned = was_considered(self, controls.tuned);
    if (!out->tuned && !was_considered(self, controls.unresampled))
        return MLB_OK;
    MLB_CHECK(scores_of_picks(self, context, RESAMPLED, &count, with));
    MLB_CHECK(scores_of_picks(self, context, UNRESAMPLED, &count, without));
    for (int32_t f = 0; f < mlb_experiment_folds(self->experiment); f++)
        with[f] -= without[f];
    out->by_resampling = mlb_corrected_interval(with, mlb_dataset_results_shape(self));
    return MLB_OK;
}

mlb_status mlb_estimate_selection(const mlb_dataset_results *dataset_results, mlb_context *context,
                                  mlb_selection_estimate *out)
{
    int32_t folds = mlb_experiment_folds(dataset_results->experiment);
    mlb_status status = MLB_OK;
    double *picked = NULL;
    const mlb_interval undefined = {NAN, NAN, NAN, NAN};
    *out = (mlb_selection_estimate){
        .baseline = -1, .over_baseline = undefined, .by_resampling = undefined};
    MLB_TRY(MLB_ALLOCATE(context, picked, 2 * (int64_t)folds));
    double *rivals = picked + folds;
    MLB_TRY(scores_of_picks(dataset_results, context, RANKED, &out->candidates, picked));
    out->estimate = mlb_corrected_interval(picked, mlb_dataset_results_shape(dataset_results));
    out->estimate.low = out->estimate.low < 0 ? 0 : out->estimate.low;
    if (dataset_results->metric != MLB_COVERAGE && out->estimate.high > 1)
        out->estimate.high = 1;
    set_against_baselines(dataset_results, picked, rivals, out);
    MLB_TRY(judge_resampling(dataset_results, context, picked, rivals, out));
cleanup:
    free(picked);
    return status;
}
