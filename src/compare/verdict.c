#include "compare/verdict.h"

#include <stdarg.h>
#include <stdio.h>

#include "compare/selection_estimate.h"
#include "core/memory.h"
#include "core/number.h"
#include "measures/imbalance.h"
#include "pipeline/stages.h"

/* A grid of resamplers would bury the conclusion; "effects" has them all. */
enum { MOST_RESAMPLERS_DESCRIBED = 12 };

typedef struct {
    mlb_dataset_results results;
    const mlb_selection_estimate *selection;
    mlb_report_builder *report;
    const char *metric;
    mlb_string sentence;
    mlb_status status; /* once it is a failure, nothing more is added */
} verdict_writer;

MLB_PRINTF(2, 3) static void append(verdict_writer *self, const char *format, ...)
{
    char part[MLB_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    if (self->status == MLB_OK)
        self->status = mlb_string_format(&self->sentence, self->report->context, "%s", part);
}

static void append_spec(verdict_writer *self, const mlb_spec *spec)
{
    if (self->status == MLB_OK)
        self->status = mlb_spec_format(spec, self->report->context, false, &self->sentence);
}

static void append_number(verdict_writer *self, double value, mlb_metric metric, bool with_sign)
{
    mlb_number_text text = mlb_format_decimals(value, metric == MLB_HAMMING_LOSS ? 4 : 3);
    append(self, "%s%s", with_sign && text.text[0] != '-' && !isnan(value) ? "+" : "",
           isnan(value) ? "undefined" : text.text);
}

static void append_interval(verdict_writer *self, mlb_interval interval, bool with_sign)
{
    append_number(self, interval.mean, self->results.metric, with_sign);
    if (isnan(interval.low))
        return;
    append(self, " (");
    append_number(self, interval.low, self->results.metric, with_sign);
    append(self, " to ");
    append_number(self, interval.high, self->results.metric, with_sign);
    append(self, ")");
}

static void append_mean(verdict_writer *self, int32_t pipeline, mlb_metric metric)
{
    append_number(self, mlb_experiment_mean(self->results.experiment, pipeline, metric), metric,
                  false);
}

static void end_topic(verdict_writer *self, const char *topic)
{
    if (self->status != MLB_OK || self->sentence.length == 0)
        return;
    self->status = mlb_dataset_results_begin_row(&self->results, -1, self->report);
    mlb_report_text(self->report, "topic", topic);
    mlb_report_text(self->report, "text", self->sentence.bytes);
    self->sentence.length = 0;
}

static bool misses_a_fold(const mlb_dataset_results *self, int32_t label)
{
    mlb_fold_metrics metrics = mlb_experiment_metrics(self->experiment, self->winner);
    for (int32_t f = 0; f < metrics.count; f++)
        if (metrics.folds[f].per_label[label].positives == 0)
            return true;
    return false;
}

static void describe_imbalance(verdict_writer *self)
{
    const mlb_labels *labels = &self->results.experiment->data->targets.positives;
    mlb_imbalance imbalance = {0};
    int32_t fewest = labels->rows, scarce = 0, folds = self->results.experiment->plan.parts;
    self->status = mlb_imbalance_measure(&imbalance, self->report->context, labels);
    for (int32_t l = 0; self->status == MLB_OK && l < labels->count; l++) {
        fewest = MLB_MIN(fewest, imbalance.positives[l]);
        scarce += misses_a_fold(&self->results, l);
    }
    append(self, "Of %d rows, the commonest of the %d labels has %d and the rarest %d",
           labels->rows, labels->count, imbalance.most_positives, fewest);
    if (!isnan(imbalance.mean_ratio))
        append(self, "; MeanIR is %s", mlb_format_decimals(imbalance.mean_ratio, 1).text);
    append(self, ".");
    if (scarce > 0)
        append(
            self,
            " Labels that do not reach all %d folds, for lack of rows%s: %d. They can make means "
            "over labels differ from those on a larger test set.",
            folds, self->results.experiment->plan.groups ? " or groups" : "", scarce);
    mlb_imbalance_clear(&imbalance);
    end_topic(self, "data");
}

/* Whether a control that was only added for comparison scores better than the winner. */
static bool control_wins(const verdict_writer *self)
{
    const mlb_dataset_results *results = &self->results;
    int32_t control = self->selection->best_unresampled;
    return control >= results->state->ranked &&
           mlb_experiment_loss(results->experiment, control, results->metric) <
               mlb_experiment_loss(results->experiment, results->winner, results->metric);
}

static void describe_winner(verdict_writer *self)
{
    const mlb_dataset_results *results = &self->results;
    bool picked = self->selection->candidates > 1;
    if (picked)
        append(self, "The best of %d pipelines is ", self->selection->candidates);
    else
        append(self, "The only pipeline is ");
    append_spec(self, results->job->pipelines.items[results->winner]);
    append(self, ", with a mean %s of ", self->metric);
    append_mean(self, results->winner, results->metric);
    append(self, picked ? ". Allowing for its having been picked, expect " : ". Expect ");
    append_interval(self, self->selection->estimate, false);
    append(self, " on new rows. Ranges are 95%% intervals.");
    if (control_wins(self)) {
        append(self, " But ");
        append_spec(self, results->job->pipelines.items[self->selection->best_unresampled]);
        append(self, ", which ran only for comparison, scores ");
        append_mean(self, self->selection->best_unresampled, results->metric);
        append(self, "; add it to the models to let it win.");
    }
    end_topic(self, "winner");
}

static void describe_baselines(verdict_writer *self)
{
    const mlb_selection_estimate *selection = self->selection;
    if (selection->baseline < 0)
        return;
    append(self,
           selection->beats_baselines ? "The winner beats the trivial baselines. "
           : control_wins(self)
               ? "Nothing beats the trivial baselines among the pipelines that were asked for. "
               : "Nothing beats the trivial baselines. ");
    append(self, selection->baseline == self->results.state->baselines[0]
                     ? "Always giving the commonest labelset scores "
                     : "Turning every label on scores ");
    append_mean(self, selection->baseline, self->results.metric);
    append(self, ", and the estimate differs from that by ");
    append_interval(self, selection->over_baseline, true);
    append(self, ".");
    end_topic(self, "baselines");
}

static void describe_resampling(verdict_writer *self)
{
    static const char *const outcomes[] = {"did worse than", "did not clearly beat", "beat"};
    const mlb_selection_estimate *selection = self->selection;
    mlb_spec *const *pipelines = self->results.job->pipelines.items;
    if (isnan(selection->by_resampling.mean)) {
        append(self, "Resampling was not compared with its absence here.");
    } else {
        append(self,
               "Resampling %s %s: picking the best pipeline with it, and not the best without, "
               "changes %s by ",
               outcomes[1 + mlb_clear_sign(selection->by_resampling, self->results.metric)],
               selection->tuned ? "tuned thresholds alone" : "no resampling", self->metric);
        append_interval(self, selection->by_resampling, true);
        append(self, selection->tuned
                         ? "."
                         : ". Tuned thresholds were not tried on the best resampled model; "
                           "add threshold=[0.5,f1] to the models.");
    }
    if (selection->best_unresampled >= 0 && mlb_spec_resampler(pipelines[self->results.winner])) {
        append(self, " The best without is ");
        append_spec(self, pipelines[selection->best_unresampled]);
        append(self, ", with ");
        append_mean(self, selection->best_unresampled, self->results.metric);
        append(self, ".");
    }
    end_topic(self, "resampling");
}

static const mlb_metric cost_metrics[] = {MLB_HAMMING_LOSS, MLB_RANKING_LOSS, MLB_MACRO_AUPRC};

static mlb_effect effect_of(verdict_writer *self, mlb_change change, mlb_metric metric)
{
    mlb_effect effect = {0};
    if (self->status == MLB_OK)
        self->status =
            mlb_effect_of(&self->results, self->report->context, change, metric, &effect);
    return effect;
}

static void append_costs(verdict_writer *self, mlb_change change, int32_t count)
{
    for (int32_t c = 0; c < count; c++) {
        append(self, "%s%s by ",
               c == 0          ? " It moves "
               : c + 1 < count ? ", "
                               : " and ",
               mlb_metric_names[cost_metrics[c]]);
        append_number(self, effect_of(self, change, cost_metrics[c]).difference.mean,
                      cost_metrics[c], true);
    }
    append(self, ".");
}

static void describe_tuning(verdict_writer *self)
{
    mlb_change change = {NULL, true, false};
    mlb_effect effect = effect_of(self, change, self->results.metric);
    if (effect.models == 0)
        return;
    append(self, "Averaged over the models, tuning thresholds alone changes %s by ", self->metric);
    append_interval(self, effect.difference, true);
    append(self, ".");
    append_costs(self, change, 1); /* thresholds leave the ranking as it is */
    end_topic(self, "tuning");
}

static void describe_resampler(verdict_writer *self, const mlb_spec *resampler)
{
    const mlb_change changes[] = {
        {resampler, false, false}, {resampler, false, true}, {resampler, true, true}};
    const char *const rivals[] = {"against no resampling", "against tuned thresholds alone",
                                  "on top of tuned thresholds"};
    int32_t first = -1;
    for (int32_t c = 0; c < MLB_COUNT(changes); c++) {
        mlb_effect effect = effect_of(self, changes[c], self->results.metric);
        if (effect.models == 0)
            continue;
        if (first < 0) {
            first = c;
            append_spec(self, resampler);
            append(self, " changes %s", self->metric);
        }
        append(self, c == first ? " by " : ", by ");
        append_interval(self, effect.difference, true);
        append(self, " %s", rivals[c]);
    }
    if (first < 0)
        return;
    append(self, ".");
    append_costs(self, changes[first], MLB_COUNT(cost_metrics));
    end_topic(self, "resampler");
}

static void describe_cost(verdict_writer *self)
{
    for (int32_t c = 0; c < MLB_COUNT(cost_metrics); c++) {
        append(self, "%s%s ",
               c == 0                            ? "The winner has "
               : c + 1 < MLB_COUNT(cost_metrics) ? ", "
                                                 : " and ",
               mlb_metric_names[cost_metrics[c]]);
        append_mean(self, self->results.winner, cost_metrics[c]);
        append(self, c == 0 ? " (the best in the ranking is " : " (best ");
        append_mean(self, mlb_dataset_results_best(&self->results, cost_metrics[c]),
                    cost_metrics[c]);
        append(self, ")");
    }
    append(self, ".");
    end_topic(self, "cost");
}

static mlb_status report_sentences(mlb_dataset_results results,
                                   const mlb_selection_estimate *selection,
                                   mlb_report_builder *report)
{
    verdict_writer self = {results, selection, report, .metric = mlb_metric_names[results.metric]};
    const mlb_spec *resampler = NULL;
    describe_imbalance(&self);
    describe_winner(&self);
    describe_baselines(&self);
    describe_cost(&self);
    describe_resampling(&self);
    describe_tuning(&self);
    for (int32_t p = 0, described = 0; described++ < MOST_RESAMPLERS_DESCRIBED &&
                                       (resampler = mlb_next_resampler(results.job, &p));)
        describe_resampler(&self, resampler);
    free(self.sentence.bytes);
    return self.status;
}

static void report_interval(mlb_report_builder *report, const char *mean, const char *low,
                            const char *high, mlb_interval interval)
{
    mlb_report_real(report, mean, interval.mean);
    mlb_report_real(report, low, interval.low);
    mlb_report_real(report, high, interval.high);
}

static mlb_status report_winner(const mlb_dataset_results *self,
                                const mlb_selection_estimate *selection, mlb_report_builder *report)
{
    MLB_CHECK(mlb_dataset_results_begin_row(self, self->winner, report));
    mlb_report_real(report, "score",
                    mlb_experiment_mean(self->experiment, self->winner, self->metric));
    report_interval(report, "estimate", "estimate_low", "estimate_high", selection->estimate);
    report_interval(report, "over_baseline", "over_baseline_low", "over_baseline_high",
                    selection->over_baseline);
    mlb_report_integer(report, "beats_baselines", selection->beats_baselines);
    report_interval(report, "by_resampling", "by_resampling_low", "by_resampling_high",
                    selection->by_resampling);
    mlb_report_index(report, "resampling_beats_tuning",
                     selection->tuned && !isnan(selection->by_resampling.mean)
                         ? mlb_clear_sign(selection->by_resampling, self->metric) > 0
                         : -1);
    return MLB_OK;
}

mlb_status mlb_report_verdicts(const mlb_job *job, mlb_report_builder *report)
{
    mlb_status status = MLB_OK;
    mlb_selection_estimate *selection = NULL;
    MLB_TRY(MLB_ALLOCATE(report->context, selection, job->case_count));
    mlb_report_begin_table(report, "winner");
    for (int64_t d = 0; d < job->case_count; d++) {
        mlb_dataset_results results = mlb_dataset_results_of(job, d);
        MLB_TRY(mlb_estimate_selection(&results, report->context, &selection[d]));
        MLB_TRY(report_winner(&results, &selection[d], report));
    }
    mlb_report_begin_table(report, "verdict");
    for (int64_t d = 0; d < job->case_count; d++)
        MLB_TRY(report_sentences(mlb_dataset_results_of(job, d), &selection[d], report));
cleanup:
    free(selection);
    return status;
}
