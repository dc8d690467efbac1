#include "metrics/metrics.h"

#include "core/memory.h"
#include "metrics/ranking.h"

const char *const mlb_metric_names[] = {
    [MLB_HAMMING_LOSS] = "hamming_loss",
    [MLB_SUBSET_ACCURACY] = "subset_accuracy",
    [MLB_EXAMPLE_ACCURACY] = "example_accuracy",
    [MLB_EXAMPLE_PRECISION] = "example_precision",
    [MLB_EXAMPLE_RECALL] = "example_recall",
    [MLB_EXAMPLE_F1] = "example_f1",
    [MLB_MICRO_PRECISION] = "micro_precision",
    [MLB_MICRO_RECALL] = "micro_recall",
    [MLB_MICRO_F1] = "micro_f1",
    [MLB_MICRO_AUC] = "micro_auc",
    [MLB_MACRO_PRECISION] = "macro_precision",
    [MLB_MACRO_RECALL] = "macro_recall",
    [MLB_MACRO_F1] = "macro_f1",
    [MLB_MACRO_AUC] = "macro_auc",
    [MLB_MACRO_AUPRC] = "macro_auprc",
    [MLB_ONE_ERROR] = "one_error",
    [MLB_COVERAGE] = "coverage",
    [MLB_RANKING_LOSS] = "ranking_loss",
    [MLB_AVERAGE_PRECISION] = "average_precision",
    [MLB_METRIC_COUNT] = NULL,
};

const char *const mlb_absent_score_names[] = {"0", "1", "skip", NULL};

const mlb_parameter mlb_metric_options[] = {
    {.name = "absent-score",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "0",
     .choices = mlb_absent_score_names,
     .placeholder = "0|1|skip",
     .help = "the score of a label or row with no true and no predicted positives"},
    {0},
};

bool mlb_metric_is_loss(mlb_metric metric)
{
    return metric == MLB_HAMMING_LOSS || metric == MLB_ONE_ERROR || metric == MLB_COVERAGE ||
           metric == MLB_RANKING_LOSS;
}

bool mlb_metric_ranks_scores(mlb_metric metric)
{
    return metric == MLB_MICRO_AUC || metric >= MLB_MACRO_AUC;
}

typedef struct {
    int64_t positives, predicted, hits;
} confusion;

typedef struct {
    mlb_context *context;
    int64_t rows, labels;
    const double *scores;
    const uint8_t *predicted;
    uint8_t *truth;
    double absent_value;
    confusion *by_label;
    mlb_ranker ranker;
    mlb_mean means[MLB_METRIC_COUNT];
} scorer;

static double ratio(const scorer *self, confusion counts, int64_t numerator, int64_t denominator)
{
    if (counts.positives == 0 && counts.predicted == 0)
        return self->absent_value;
    return denominator > 0 ? (double)numerator / (double)denominator : 0;
}

static void precision_recall_f1(const scorer *self, confusion counts, double *out)
{
    out[MLB_PRECISION] = ratio(self, counts, counts.hits, counts.predicted);
    out[MLB_RECALL] = ratio(self, counts, counts.hits, counts.positives);
    out[MLB_F1] = ratio(self, counts, 2 * counts.hits, counts.positives + counts.predicted);
}

static confusion score_row_decisions(scorer *self, int64_t row)
{
    const uint8_t *truth = self->truth + row * self->labels;
    const uint8_t *predicted = self->predicted + row * self->labels;
    confusion counts = {0};
    for (int64_t l = 0; l < self->labels; l++) {
        if (!(truth[l] | predicted[l]))
            continue;
        counts.positives += truth[l];
        counts.predicted += predicted[l];
        counts.hits += truth[l] & predicted[l];
        self->by_label[l].positives += truth[l];
        self->by_label[l].predicted += predicted[l];
        self->by_label[l].hits += truth[l] & predicted[l];
    }
    int64_t either = counts.positives + counts.predicted - counts.hits;
    double values[MLB_F1 + 1];
    precision_recall_f1(self, counts, values);
    mlb_mean_add(&self->means[MLB_HAMMING_LOSS],
                 (double)(either - counts.hits) / (double)self->labels);
    mlb_mean_add(&self->means[MLB_SUBSET_ACCURACY], either == counts.hits);
    mlb_mean_add(&self->means[MLB_EXAMPLE_ACCURACY], ratio(self, counts, counts.hits, either));
    for (int m = MLB_PRECISION; m <= MLB_F1; m++)
        mlb_mean_add(&self->means[MLB_EXAMPLE_PRECISION + m], values[m]);
    return counts;
}

/* The share of wrong labels among those tied at the top. */
static double one_error(const double *scores, const uint8_t *truth, int64_t labels)
{
    double top = scores[0], tied = 0, wrong = 0;
    for (int64_t l = 0; l < labels; l++) {
        if (scores[l] > top) {
            top = scores[l];
            tied = wrong = 0;
        }
        if (scores[l] == top) {
            tied++;
            wrong += !truth[l];
        }
    }
    return wrong / tied;
}

static mlb_status score_row_ranking(scorer *self, int64_t row)
{
    const double *scores = self->scores + row * self->labels;
    const uint8_t *truth = self->truth + row * self->labels;
    mlb_ranking ranking;
    MLB_CHECK(
        mlb_ranker_rank(&self->ranker, self->context, scores, truth, self->labels, 1, &ranking));
    double pairs = (double)ranking.positives * (double)ranking.negatives;
    mlb_mean_add(&self->means[MLB_ONE_ERROR], one_error(scores, truth, self->labels));
    mlb_mean_add(&self->means[MLB_COVERAGE], (double)MLB_MAX(ranking.worst_rank - 1, 0));
    mlb_mean_add(&self->means[MLB_RANKING_LOSS],
                 pairs > 0 ? (ranking.wrong_pairs + ranking.tied_pairs) / pairs : 0);
    if (ranking.positives > 0)
        mlb_mean_add(&self->means[MLB_AVERAGE_PRECISION],
                     ranking.precision_sum / (double)ranking.positives);
    return MLB_OK;
}

static mlb_status score_label(scorer *self, int64_t label, mlb_label_metrics *out)
{
    confusion counts = self->by_label[label];
    mlb_ranking ranking = {0};
    if (self->scores)
        MLB_CHECK(mlb_ranker_rank(&self->ranker, self->context, self->scores + label,
                                  self->truth + label, self->rows, self->labels, &ranking));
    out->positives = counts.positives;
    out->predicted = counts.predicted;
    precision_recall_f1(self, counts, out->values);
    out->values[MLB_AUC] = mlb_ranking_auc(&ranking);
    /* No ranking can earn a label without positives a 1, so it is 0 or skipped. */
    out->values[MLB_AUPRC] = isnan(self->absent_value) || !self->scores ? NAN : 0;
    if (ranking.positives > 0)
        out->values[MLB_AUPRC] = ranking.precision_sum / (double)counts.positives;
    for (int m = 0; m < MLB_LABEL_METRIC_COUNT; m++)
        mlb_mean_add(&self->means[MLB_MACRO_PRECISION + m], out->values[m]);
    return MLB_OK;
}

mlb_status mlb_metrics_compute(mlb_metrics *self, mlb_context *context, const mlb_targets *truth,
                               const double *scores, const uint8_t *predicted,
                               mlb_absent_score absent)
{
    mlb_status status = MLB_OK;
    scorer state = {.context = context,
                    .rows = truth->positives.rows,
                    .labels = truth->positives.count,
                    .scores = scores,
                    .predicted = predicted,
                    .absent_value = absent == MLB_ABSENT_SKIP ? NAN : (double)absent};
    confusion total = {0};
    mlb_ranking pooled = {0};
    *self = (mlb_metrics){0};
    MLB_TRY(MLB_ALLOCATE(context, self->per_label, state.labels));
    MLB_TRY(MLB_ALLOCATE(context, state.by_label, state.labels));
    MLB_TRY(MLB_ALLOCATE(context, state.truth, state.rows * state.labels));
    for (int32_t row = 0; row < truth->positives.rows; row++) {
        mlb_index_list_expand(mlb_labels_row(&truth->positives, row), truth->positives.count,
                              state.truth + row * state.labels);
        confusion counts = score_row_decisions(&state, row);
        self->absent_rows += counts.positives == 0 && counts.predicted == 0;
        total = (confusion){total.positives + counts.positives, total.predicted + counts.predicted,
                            total.hits + counts.hits};
        if (scores)
            MLB_TRY(score_row_ranking(&state, row));
    }
    for (int64_t label = 0; label < state.labels; label++)
        MLB_TRY(score_label(&state, label, &self->per_label[label]));
    if (scores)
        MLB_TRY(mlb_ranker_rank(&state.ranker, context, scores, state.truth,
                                state.rows * state.labels, 1, &pooled));
    for (int m = 0; m < MLB_METRIC_COUNT; m++)
        self->values[m] = mlb_mean_value(state.means[m]);
    precision_recall_f1(&state, total, &self->values[MLB_MICRO_PRECISION]);
    self->values[MLB_MICRO_AUC] = mlb_ranking_auc(&pooled);
cleanup:
    free(state.by_label);
    free(state.truth);
    mlb_ranker_clear(&state.ranker);
    return status;
}
