/* BRkNN: a label's score is the share of the k neighbours that have it, and it is on above a half.
 * Variant a turns on the top label if none is; variant b takes the r best, where r is the
 * neighbours' mean number of labels, rounded. */
#include "classifiers/knn/knn_index.h"
#include "classifiers/knn/votes.h"
#include "core/memory.h"

enum { PLAIN, VARIANT_A, VARIANT_B };
static const char *const variant_names[] = {"plain", "a", "b", NULL};

typedef struct {
    mlb_knn_index rows;
    int32_t variant;
} brknn;

/* Equal counts go to the earlier label. */
static void turn_on_best(const mlb_votes *votes, int64_t wanted, uint8_t *on)
{
    for (; wanted > 0; wanted--) {
        int32_t best = -1;
        for (int32_t i = 0; i < votes->present_count; i++) {
            int32_t label = votes->present[i];
            if (!on[label] && (best < 0 || votes->counts[label] > votes->counts[best] ||
                               (votes->counts[label] == votes->counts[best] && label < best)))
                best = label;
        }
        on[MLB_MAX(best, 0)] = 1;
    }
}

static void decide(const brknn *self, const mlb_votes *votes, uint8_t *on)
{
    int64_t k = self->rows.k, total = 0, found = 0;
    MLB_ZERO(on, votes->targets->positives.count);
    for (int32_t i = 0; i < votes->present_count; i++) {
        int32_t label = votes->present[i];
        total += votes->counts[label];
        found += on[label] =
            self->variant != VARIANT_B && mlb_votes_share(votes, label, self->rows.k) > 0.5;
    }
    if (self->variant == VARIANT_B)
        turn_on_best(votes, (2 * total + k) / (2 * k), on);
    else if (self->variant == VARIANT_A && found == 0)
        turn_on_best(votes, 1, on);
}

static mlb_status score_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const mlb_list_scoring *job = shared;
    const brknn *self = job->state;
    int64_t labels = self->rows.data->targets.positives.count;
    mlb_votes votes = {0};
    mlb_status status = mlb_votes_init(&votes, context, &self->rows.data->targets);
    for (int32_t row = first; row < end && status == MLB_OK; row++) {
        double *scores = job->scoring->scores + row * labels;
        mlb_votes_take(&votes, job->neighbors, row, self->rows.k);
        MLB_ZERO(scores, labels);
        for (int32_t i = 0; i < votes.present_count; i++)
            scores[votes.present[i]] = mlb_votes_share(&votes, votes.present[i], self->rows.k);
        if (job->scoring->own)
            decide(self, &votes, job->scoring->own + row * labels);
    }
    mlb_votes_clear(&votes);
    return status;
}

static mlb_status score(const void *state, mlb_context *context, const mlb_scoring *scoring)
{
    const brknn *self = state;
    return mlb_knn_index_score(&self->rows, context, scoring, score_range, self);
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    brknn *self = state;
    self->variant = mlb_arguments_integer(arguments, "variant");
    mlb_knn_index_begin(&self->rows, training->data, arguments, "k");
    MLB_CHECK(
        mlb_neighbors_check_rows(context, self->rows.k, training->data->features.rows, false));
    MLB_CHECK(mlb_knn_index_fit(&self->rows, context, training->cache));
    if (!mlb_training_leaves_one_out(training, self->rows.k))
        return MLB_OK;
    training->oof_scores->filled = true;
    return score(self, context,
                 &(mlb_scoring){.queries = NULL,
                                .cache = training->cache,
                                .scores = training->oof_scores->scores});
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    brknn *self = state;
    if (archive->loading)
        self->variant = mlb_arguments_integer(stored->arguments, "variant");
    return mlb_knn_index_serialize(&self->rows, archive, stored, "k", NULL);
}

static void clear(void *state)
{
    mlb_knn_index_clear(&((brknn *)state)->rows);
}

static mlb_status check(mlb_context *context, const mlb_arguments *arguments)
{
    if (mlb_arguments_integer(arguments, "variant") == PLAIN ||
        mlb_arguments_integer(arguments, "threshold") == MLB_RULE_OWN)
        return MLB_OK;
    return MLB_FAIL(context, MLB_ERROR_USAGE,
                    "variants a and b decide by their own rule; leave out threshold, or use "
                    "at_least_one=true in place of variant=a");
}

static const mlb_parameter parameters[] = {
    MLB_NEIGHBORS_PARAMETER("k", "10", "neighbours"),
    {.name = "variant",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "plain",
     .choices = variant_names,
     .help = "a leaves no row without a label; b gives it as many as its neighbours have"},
    MLB_SCALE_PARAMETER,
    MLB_THRESHOLD_PARAMETER("own", mlb_rule_names_with_own),
    {0},
};

const mlb_classifier mlb_brknn = {
    .descriptor = {.name = "brknn",
                   .kind = MLB_CLASSIFIER,
                   .revision = 1,
                   .summary = "the share of the neighbours that have each label",
                   .citation = "Spyromitros, Tsoumakas and Vlahavas (2008), An empirical study of "
                               "lazy multilabel classification algorithms",
                   .parameters = parameters,
                   .neighbors_parameter = "k",
                   .check = check},
    .state_size = sizeof(brknn),
    .fit = fit,
    .score = score,
    .serialize = serialize,
    .clear = clear,
    .lazy = true,
};
