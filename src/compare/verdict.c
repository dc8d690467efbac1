#include "compare/verdict.h"

#include <stdarg.h>
#include <stdio.h>

#include "compare/selection_estimate.h"
#include "core/memory.h"
#include "core/number.h"
#include "measures/imbalance.h"
#include "pipeline/fitted.h"

/* A grid of resamplers would bury the conclusion; "effects" has them all. */
enum { MOST_RESAMPLERS_TOLD = 12 };

typedef struct {
    mlb_dataset_results dataset_results;
    const mlb_selection_estimate *found;
    mlb_report_builder *report;
    const char *metric;
    mlb_string sentence;
    mlb_status status; /* once it is a failure, nothing more is said */
} speaker;

MLB_PRINTF(2, 3) static void say(speaker *self, const char *format, ...)
{
    char part[MLB_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    if (self->status == MLB_OK)
        self->status = mlb_string_format(&self->sentence, self->report->context, "%s", part);
}

static void say_spec(speaker *self, const mlb_spec *spec)
{
    if (self->status == MLB_OK)
        self->status = mlb_spec_format(spec, self->report->context, false, &self->sentence);
}

static void say_number(speaker *self, double value, mlb_metric metric, bool with_sign)
{
    mlb_number_text text = mlb_format_decimals(value, metric == MLB_HAMMING_LOSS ? 4 : 3);
    say(self, "%s%s", with_sign && text.text[0] != '-' && !isnan(value) ? "+" : "",
        isnan(value) ? "undefined" : text.text);
}

static void say_interval(speaker *self, mlb_interval interval, bool with_sign)
{
    say_number(self, interval.mean, self->dataset_results.metric, with_sign);
    if (isnan(interval.low))
        return;
    say(self, " (");
    say_number(self, interval.low, self->dataset_results.metric, with_sign);
    say(self, " to ");
    say_number(self, interval.high, self->dataset_results.metric, with_sign);
    say(self, ")");
}

static void say_mean(speaker *self, int32_t pipeline, mlb_metric metric)
{
    say_number(self, mlb_experiment_mean(self->dataset_results.experiment, pipeline, metric),
               metric, false);
}

static void end_topic(speaker *self, const char *topic)
{
    if (self->status != MLB_OK || self->sentence.length == 0)
        return;
    self->status = mlb_dataset_results_begin_row(&self->dataset_results, -1, self->report);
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

static void tell_imbalance(speaker *self)
{
    const mlb_labels *labels = &self->dataset_results.experiment->data->targets.positives;
    mlb_imbalance imbalance = {0};
    int32_t fewest = labels->rows, scarce = 0, folds = self->dataset_results.experiment->plan.parts;
    self->status = mlb_imbalance_measure(&imbalance, self->report->context, labels);
    for (int32_t l = 0; self->status == MLB_OK && l < labels->count; l++) {
        fewest = MLB_MIN(fewest, imbalance.positives[l]);
        scarce += misses_a_fold(&self->dataset_results, l);
    }
    say(self, "Of %d rows, the commonest of the %d labels has %d and the rarest %d", labels->rows,
        labels->count, imbalance.most_positives, fewest);
    if (!isnan(imbalance.mean_ratio))
        say(self, "; MeanIR is %s", mlb_format_decimals(imbalance.mean_ratio, 1).text);
    say(self, ".");
    if (scarce > 0)
        say(self,
            " Labels that do not reach all %d folds, for lack of rows%s: %d. They can make means "
            "over labels differ from those on a larger test set.",
            folds, self->dataset_results.experiment->plan.groups ? " or groups" : "", scarce);
    mlb_imbalance_clear(&imbalance);
    end_topic(self, "data");
}

/* Whether a control that was only added for comparison scores better than the winner. */
static bool control_wins(const speaker *self)
{
    const mlb_dataset_results *dataset_results = &self->dataset_results;
    int32_t control = self->found->best_unresampled;
    return control >= dataset_results->state->ranked &&
           mlb_experiment_loss(dataset_results->experiment, control, dataset_results->metric) <
               mlb_experiment_loss(dataset_results->experiment, dataset_results->winner,
                                   dataset_results->metric);
}

static void tell_winner(speaker *self)
{
    const mlb_dataset_results *dataset_results = &self->dataset_results;
    bool picked = self->found->candidates > 1;
    if (picked)
        say(self, "The best of %d pipelines is ", self->found->candidates);
    else
        say(self, "The only pipeline is ");
    say_spec(self, dataset_results->job->pipelines.items[dataset_results->winner]);
    say(self, ", with a mean %s of ", self->metric);
    say_mean(self, dataset_results->winner, dataset_results->metric);
    say(self, picked ? ". Allowing for its having been picked, expect " : ". Expect ");
    say_interval(self, self->found->estimate, false);
    say(self, " on new rows. Ranges are 95%% intervals.");
    if (control_wins(self)) {
        say(self, " But ");
        say_spec(self, dataset_results->job->pipelines.items[self->found->best_unresampled]);
        say(self, ", which ran only for comparison, scores ");
        say_mean(self, self->found->best_unresampled, dataset_results->metric);
        say(self, "; add it to the models to let it win.");
    }
    end_topic(self, "winner");
}

static void tell_baselines(speaker *self)
{
    const mlb_selection_estimate *found = self->found;
    if (found->baseline < 0)
        return;
    say(self, found->beats_baselines ? "The winner beats the trivial baselines. "
              : control_wins(self)
                  ? "Nothing beats the trivial baselines among the pipelines that were asked for. "
                  : "Nothing beats the trivial baselines. ");
    say(self, found->baseline == self->dataset_results.state->baselines[0]
                  ? "Always giving the commonest labelset scores "
                  : "Turning every label on scores ");
    say_mean(self, found->baseline, self->dataset_results.metric);
    say(self, ", and the estimate differs from that by ");
    say_interval(self, found->over_baseline, true);
    say(self, ".");
    end_topic(self, "baselines");
}

static void tell_resampling(speaker *self)
{
    static const char *const outcomes[] = {"did worse than", "did not clearly beat", "beat"};
    const mlb_selection_estimate *found = self->found;
    mlb_spec *const *pipelines = self->dataset_results.job->pipelines.items;
    if (isnan(found->by_resampling.mean)) {
        say(self, "Resampling was not compared with its absence here.");
    } else {
        say(self,
            "Resampling %s %s: picking the best pipeline with it, and not the best without, "
            "changes %s by ",
            outcomes[1 + mlb_clear_sign(found->by_resampling, self->dataset_results.metric)],
            found->tuned ? "tuned thresholds alone" : "no resampling", self->metric);
        say_interval(self, found->by_resampling, true);
        say(self, found->tuned ? "."
                               : ". Tuned thresholds were not tried on the best resampled model; "
                                 "add threshold=[0.5,f1] to the models.");
    }
    if (found->best_unresampled >= 0 &&
        mlb_spec_resampler(pipelines[self->dataset_results.winner])) {
        say(self, " The best without is ");
        say_spec(self, pipelines[found->best_unresampled]);
        say(self, ", with ");
        say_mean(self, found->best_unresampled, self->dataset_results.metric);
        say(self, ".");
    }
    end_topic(self, "resampling");
}

static const mlb_metric cost_metrics[] = {MLB_HAMMING_LOSS, MLB_RANKING_LOSS, MLB_MACRO_AUPRC};

static mlb_effect effect_of(speaker *self, mlb_change change, mlb_metric metric)
{
    mlb_effect effect = {0};
    if (self->status == MLB_OK)
        self->status =
            mlb_effect_of(&self->dataset_results, self->report->context, change, metric, &effect);
    return effect;
}

static void say_costs(speaker *self, mlb_change change, int32_t count)
{
    for (int32_t c = 0; c < count; c++) {
        say(self, "%s%s by ",
            c == 0          ? " It moves "
            : c + 1 < count ? ", "
                            : " and ",
            mlb_metric_names[cost_metrics[c]]);
        say_number(self, effect_of(self, change, cost_metrics[c]).difference.mean, cost_metrics[c],
                   true);
    }
    say(self, ".");
}

static void tell_tuning(speaker *self)
{
    mlb_change change = {NULL, true, false};
    mlb_effect effect = effect_of(self, change, self->dataset_results.metric);
    if (effect.models == 0)
        return;
    say(self, "Averaged over the models, tuning thresholds alone changes %s by ", self->metric);
    say_interval(self, effect.difference, true);
    say(self, ".");
    say_costs(self, change, 1); /* thresholds leave the ranking as it is */
    end_topic(self, "tuning");
}

static void tell_resampler(speaker *self, const mlb_spec *resampler)
{
    const mlb_change changes[] = {
        {resampler, false, false}, {resampler, false, true}, {resampler, true, true}};
    const char *const rivals[] = {"against no resampling", "against tuned thresholds alone",
                                  "on top of tuned thresholds"};
    int32_t first = -1;
    for (int32_t c = 0; c < MLB_COUNT(changes); c++) {
        mlb_effect effect = effect_of(self, changes[c], self->dataset_results.metric);
        if (effect.models == 0)
            continue;
        if (first < 0) {
            first = c;
            say_spec(self, resampler);
            say(self, " changes %s", self->metric);
        }
        say(self, c == first ? " by " : ", by ");
        say_interval(self, effect.difference, true);
        say(self, " %s", rivals[c]);
    }
    if (first < 0)
        return;
    say(self, ".");
    say_costs(self, changes[first], MLB_COUNT(cost_metrics));
    end_topic(self, "resampler");
}

static void tell_cost(speaker *self)
{
    for (int32_t c = 0; c < MLB_COUNT(cost_metrics); c++) {
        say(self, "%s%s ",
            c == 0                            ? "The winner has "
            : c + 1 < MLB_COUNT(cost_metrics) ? ", "
                                              : " and ",
            mlb_metric_names[cost_metrics[c]]);
        say_mean(self, self->dataset_results.winner, cost_metrics[c]);
        say(self, c == 0 ? " (the best in the ranking is " : " (best ");
        say_mean(self, mlb_dataset_results_best(&self->dataset_results, cost_metrics[c]),
                 cost_metrics[c]);
        say(self, ")");
    }
    say(self, ".");
    end_topic(self, "cost");
}

static mlb_status report_sentences(mlb_dataset_results dataset_results,
                                   const mlb_selection_estimate *found, mlb_report_builder *report)
{
    speaker self = {dataset_results, found, report,
                    .metric = mlb_metric_names[dataset_results.metric]};
    const mlb_spec *resampler = NULL;
    tell_imbalance(&self);
    tell_winner(&self);
    tell_baselines(&self);
    tell_cost(&self);
    tell_resampling(&self);
    tell_tuning(&self);
    for (int32_t p = 0, told = 0; told++ < MOST_RESAMPLERS_TOLD &&
                                  (resampler = mlb_next_resampler(dataset_results.job, &p));)
        tell_resampler(&self, resampler);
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
                                const mlb_selection_estimate *found, mlb_report_builder *report)
{
    MLB_CHECK(mlb_dataset_results_begin_row(self, self->winner, report));
    mlb_report_real(report, "score",
                    mlb_experiment_mean(self->experiment, self->winner, self->metric));
    report_interval(report, "estimate", "estimate_low", "estimate_high", found->estimate);
    report_interval(report, "over_baseline", "over_baseline_low", "over_baseline_high",
                    found->over_baseline);
    mlb_report_integer(report, "beats_baselines", found->beats_baselines);
    report_interval(report, "by_resampling", "by_resampling_low", "by_resampling_high",
                    found->by_resampling);
    mlb_report_index(report, "resampling_beats_tuning",
                     found->tuned && !isnan(found->by_resampling.mean)
                         ? mlb_clear_sign(found->by_resampling, self->metric) > 0
                         : -1);
    return MLB_OK;
}

mlb_status mlb_report_verdicts(const mlb_job *job, mlb_report_builder *report)
{
    mlb_status status = MLB_OK;
    mlb_selection_estimate *found = NULL;
    MLB_TRY(MLB_ALLOCATE(report->context, found, job->case_count));
    mlb_report_begin_table(report, "winner");
    for (int64_t d = 0; d < job->case_count; d++) {
        mlb_dataset_results dataset_results = mlb_dataset_results_of(job, d);
        MLB_TRY(mlb_estimate_selection(&dataset_results, report->context, &found[d]));
        MLB_TRY(report_winner(&dataset_results, &found[d], report));
    }
    mlb_report_begin_table(report, "verdict");
    for (int64_t d = 0; d < job->case_count; d++)
        MLB_TRY(report_sentences(mlb_dataset_results_of(job, d), &found[d], report));
cleanup:
    free(found);
    return status;
}
