/* Answers that ignore the features, as a floor for the others. A label's score is its share of the
 * training rows that know it. The decision is the commonest labelset (the first, on a tie) or every
 * label. In a labelset, an unknown cell has its label's commoner value. */
#include "classifiers/classifier.h"
#include "core/memory.h"
#include "data/fill_unknown.h"

enum { COMMONEST, ALL_ON };
static const char *const rule_names[] = {"commonest", "all_on", NULL};

typedef struct {
    int32_t labels;
    double *shares;
    bool *on;
} baseline;

static double weight_of(const mlb_targets *targets, mlb_index_list rows)
{
    double sum = 0;
    for (int32_t r = 0; r < rows.count; r++)
        sum += mlb_targets_weight(targets, rows.items[r]);
    return sum;
}

static mlb_status choose_commonest(baseline *self, mlb_context *context, const mlb_targets *targets)
{
    const mlb_labels *labels = &targets->positives;
    mlb_ragged sets = {0};
    mlb_status status = mlb_labels_rows_by_labelset(labels, context, &sets);
    if (status == MLB_OK) {
        int32_t largest = 0;
        double most = 0;
        for (int32_t set = 0; set < sets.count; set++) {
            double weight = weight_of(targets, mlb_ragged_list(&sets, set));
            largest = weight > most ? set : largest;
            most = MLB_MAX(most, weight);
        }
        mlb_labelset chosen = mlb_labels_row(labels, mlb_ragged_items(&sets, largest)[0]);
        for (int32_t i = 0; i < chosen.count; i++)
            self->on[chosen.items[i]] = true;
    }
    mlb_ragged_clear(&sets);
    return status;
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    baseline *self = state;
    const mlb_labels *labels = &training->data->targets.positives;
    bool all_on = mlb_arguments_integer(arguments, "rule") == ALL_ON;
    self->labels = labels->count;
    if (labels->count == 0)
        return MLB_FAIL(context, MLB_ERROR_DATA, "the data has no labels to learn; give some");
    MLB_CHECK(mlb_check_cancelled(context));
    MLB_CHECK(MLB_ALLOCATE(context, self->shares, labels->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->on, labels->count));
    double *known = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, known, labels->count));
    mlb_targets_weigh_labels(&training->data->targets, self->shares, known);
    for (int32_t l = 0; l < labels->count; l++) {
        self->shares[l] = self->shares[l] > 0 ? self->shares[l] / known[l] : 0;
        self->on[l] = all_on;
    }
    free(known);
    if (all_on)
        return MLB_OK;
    mlb_dataset *filled = NULL;
    mlb_status status = mlb_dataset_fill_unknown(training->data, context, &filled);
    if (status == MLB_OK)
        status = choose_commonest(self, context, &filled->targets);
    mlb_dataset_free(filled);
    return status;
}

static mlb_status score(const void *state, mlb_context *context, const mlb_scoring *scoring)
{
    const baseline *self = state;
    for (int64_t row = 0; row < scoring->queries->rows; row++) {
        MLB_COPY(scoring->scores + row * self->labels, self->shares, self->labels);
        for (int32_t l = 0; scoring->own && l < self->labels; l++)
            scoring->own[row * self->labels + l] = self->on[l];
    }
    return mlb_check_cancelled(context);
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    baseline *self = state;
    if (archive->loading)
        self->labels = stored->schema->counts[MLB_LABEL];
    MLB_CHECK(mlb_archive_reals(archive, "scores", &self->shares, self->labels, MLB_PROBABILITY));
    return mlb_archive_flags(archive, "decisions", &self->on, self->labels);
}

static void clear(void *state)
{
    baseline *self = state;
    free(self->shares);
    free(self->on);
}

static const mlb_parameter parameters[] = {
    {.name = "rule",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "commonest",
     .choices = rule_names,
     .help = "answer with the commonest labelset, or with every label"},
    MLB_THRESHOLD_PARAMETER("own", mlb_rule_names_with_own),
    {0},
};

const mlb_classifier mlb_baseline = {
    .descriptor = {.name = "baseline",
                   .kind = MLB_CLASSIFIER,
                   .revision = 1,
                   .summary = "the same answer for every row, whatever its features",
                   .citation = "Lipton, Elkan and Naryanaswamy (2014), Optimal thresholding of "
                               "classifiers to maximize F1 measure",
                   .parameters = parameters},
    .state_size = sizeof(baseline),
    .fit = fit,
    .score = score,
    .serialize = serialize,
    .clear = clear,
};
