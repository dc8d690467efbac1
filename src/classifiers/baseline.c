/* Answers that ignore the features, as a floor for the others. A label's score is its share of the
 * training rows. The decision is the commonest labelset (the first, on a tie) or every label. */
#include "classifiers/classifier.h"
#include "core/memory.h"

enum { COMMONEST, ALL_ON };
static const char *const rule_names[] = {"commonest", "all_on", NULL};

typedef struct {
    int32_t labels;
    double *shares;
    bool *on;
} baseline;

static mlb_status choose_commonest(baseline *self, mlb_context *context, const mlb_labels *labels)
{
    mlb_ragged sets = {0};
    mlb_status status = mlb_labels_rows_by_labelset(labels, context, &sets);
    if (status == MLB_OK) {
        int32_t largest = 0;
        for (int32_t set = 1; set < sets.count; set++)
            largest = mlb_ragged_size(&sets, set) > mlb_ragged_size(&sets, largest) ? set : largest;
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
    for (int64_t item = 0; item < labels->starts[labels->rows]; item++)
        self->shares[labels->items[item]]++;
    for (int32_t l = 0; l < labels->count; l++) {
        self->shares[l] /= labels->rows;
        self->on[l] = all_on;
    }
    return all_on ? MLB_OK : choose_commonest(self, context, labels);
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
