#include "pipeline/thresholds.h"

#include "core/memory.h"
#include "core/sort.h"
#include "metrics/ranking.h"

#define PLAIN_CUT 0.5
#define LEAST_USEFUL_F1 0.1

static mlb_rule rule_of(const mlb_spec *classifier)
{
    return (mlb_rule)mlb_arguments_integer(&classifier->arguments, "threshold");
}

bool mlb_spec_is_tuned(const mlb_spec *classifier)
{
    return rule_of(classifier) == MLB_RULE_CARDINALITY || rule_of(classifier) == MLB_RULE_F1;
}

const char *const *mlb_decision_arguments(const mlb_spec *classifier)
{
    static const char *const names[] = {"at_least_one", "threshold", NULL};
    return names + ((const mlb_classifier *)classifier->descriptor)->fits_at_least_one;
}

/* Midway between `level` and the next lower score, or 0. */
static double cut_below(const double *scores, int64_t count, double level)
{
    double lower = level > 0 ? 0 : -1;
    for (int64_t i = 0; i < count; i++)
        lower = scores[i] < level && scores[i] > lower ? scores[i] : lower;
    double middle = (lower + level) / 2;
    return middle < level ? middle : lower;
}

/* A label with one class has no prior to beat. */
static mlb_status cut_at_priors(mlb_thresholds *self, mlb_context *context,
                                const mlb_labels *labels)
{
    int32_t *positives = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, positives, labels->count));
    mlb_labels_count(labels, positives);
    for (int32_t l = 0; l < labels->count; l++)
        if (positives[l] > 0 && positives[l] < labels->rows)
            self->cuts[l] = (double)positives[l] / labels->rows;
    free(positives);
    return MLB_OK;
}

/* The cut that leaves the nearest possible number to `wanted` above it; the higher on a tie. */
static double cut_for_count(double *scores, int64_t count, double wanted)
{
    if (wanted <= 0)
        return 1;
    double level = mlb_select_real(scores, count, MLB_MAX(0, count - (int64_t)ceil(wanted)));
    double above = 0, as_high = 0, next = 1;
    for (int64_t i = 0; i < count; i++) {
        above += scores[i] > level;
        as_high += scores[i] >= level;
        next = scores[i] > level && scores[i] < next ? scores[i] : next;
    }
    if (as_high - wanted < wanted - above)
        return cut_below(scores, count, level);
    return above > 0 ? cut_below(scores, count, next) : (level + 1) / 2;
}

/* Labels that at_least_one forces on count towards the cardinality, whatever the cut. */
static mlb_status cut_for_cardinality(mlb_thresholds *self, mlb_context *context,
                                      const mlb_labels *truth, const double *oof_scores)
{
    int64_t labels = self->labels, count = 0, rows = 0;
    double *scores = NULL;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, scores, truth->rows * labels));
    for (const double *row = oof_scores; row < oof_scores + truth->rows * labels; row += labels) {
        if (isnan(row[0]))
            continue;
        MLB_COPY(scores + count, row, labels);
        if (self->at_least_one)
            scores[count + mlb_top_label(row, self->labels)] = row[labels - 1];
        count += labels - self->at_least_one;
        rows++;
    }
    double wanted = (double)truth->starts[truth->rows] * (double)rows / truth->rows -
                    (double)(rows * self->at_least_one);
    double cut = count > 0 ? cut_for_count(scores, count, wanted) : PLAIN_CUT;
    for (int32_t l = 0; l < labels; l++)
        self->cuts[l] = cut;
    free(scores);
    return MLB_OK;
}

static mlb_status cut_for_f1(mlb_thresholds *self, mlb_context *context, const mlb_labels *truth,
                             const double *oof_scores)
{
    mlb_status status = MLB_OK;
    mlb_ranker ranker = {0};
    mlb_ragged rows_of = {0};
    double *scores = NULL;
    uint8_t *on = NULL;
    MLB_TRY(mlb_labels_rows_by_label(truth, context, &rows_of));
    MLB_TRY(MLB_ALLOCATE(context, scores, truth->rows));
    MLB_TRY(MLB_ALLOCATE(context, on, truth->rows));
    for (int32_t l = 0; l < self->labels; l++) {
        int64_t count = 0;
        mlb_index_list_expand(mlb_ragged_list(&rows_of, l), truth->rows, on);
        for (int64_t row = 0; row < truth->rows; row++) {
            scores[count] = oof_scores[row * self->labels + l];
            on[count] = on[row];
            count += !isnan(scores[count]);
        }
        mlb_ranking ranking;
        MLB_TRY(mlb_ranker_rank(&ranker, context, scores, on, count, 1, &ranking));
        if (ranking.best_f1 >= LEAST_USEFUL_F1 && ranking.negatives > 0)
            self->cuts[l] = cut_below(scores, count, ranking.best_f1_level);
    }
cleanup:
    mlb_ranker_clear(&ranker);
    mlb_ragged_clear(&rows_of);
    free(scores);
    free(on);
    return status;
}

static mlb_thresholds without_cuts(const mlb_spec *classifier, int32_t labels)
{
    return (mlb_thresholds){labels, NULL,
                            mlb_arguments_integer(&classifier->arguments, "at_least_one")};
}

mlb_status mlb_thresholds_serialize(mlb_thresholds *self, mlb_archive *archive,
                                    const mlb_spec *classifier, int32_t labels)
{
    if (archive->loading)
        *self = without_cuts(classifier, labels);
    if (rule_of(classifier) == MLB_RULE_OWN)
        return MLB_OK;
    MLB_CHECK(MLB_ARCHIVE_ROOM(archive, self->cuts, labels));
    return mlb_archive_reals(archive, self->cuts, labels, MLB_WITHIN(1));
}

mlb_status mlb_thresholds_fit(mlb_thresholds *self, mlb_context *context,
                              const mlb_spec *classifier, const mlb_training *training,
                              const double *oof_scores)
{
    const mlb_labels *truth = &mlb_training_original(training)->targets.positives;
    mlb_rule rule = rule_of(classifier);
    *self = without_cuts(classifier, truth->count);
    if (rule == MLB_RULE_OWN)
        return MLB_OK;
    MLB_CHECK(MLB_ALLOCATE(context, self->cuts, self->labels));
    for (int32_t l = 0; l < self->labels; l++)
        self->cuts[l] = rule == MLB_RULE_NUMBER
                            ? mlb_arguments_real(&classifier->arguments, "threshold")
                            : PLAIN_CUT;
    switch (rule) {
    case MLB_RULE_PRIOR: /* of the rows that the scores were learned from */
        if (((const mlb_classifier *)classifier->descriptor)->scores_are_ranks)
            mlb_warn(context,
                     "%s scores by rank, not by probability, so threshold=prior turns most labels "
                     "on; use threshold=f1 or cardinality",
                     classifier->descriptor->name);
        return cut_at_priors(self, context, &training->data->targets.positives);
    case MLB_RULE_CARDINALITY:
        return cut_for_cardinality(self, context, truth, oof_scores);
    case MLB_RULE_F1:
        return cut_for_f1(self, context, truth, oof_scores);
    default:
        return MLB_OK;
    }
}

void mlb_thresholds_apply(const mlb_thresholds *self, const mlb_scoring *scored, uint8_t *predicted)
{
    int64_t labels = self->labels;
    for (int64_t first = 0; first < scored->queries->rows * labels; first += labels) {
        const double *scores = scored->scores + first;
        uint8_t *on = predicted + first;
        for (int32_t l = 0; l < labels; l++)
            on[l] = self->cuts ? scores[l] > self->cuts[l] : scored->own[first + l];
        if (self->at_least_one && !memchr(on, 1, (size_t)labels))
            on[mlb_top_label(scores, self->labels)] = 1;
    }
}
