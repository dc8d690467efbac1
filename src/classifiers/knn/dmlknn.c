/* DMLkNN: MLkNN whose tallies A and B count only the training rows whose neighbour counts are
 * within delta of the query's on every label. As in Mulan, s q stands for s (k + 1).
 *
 * Sets of training rows are bit sets, so a query costs labels x rows / 512 vector steps. */
#include "classifiers/knn/knn_index.h"
#include "classifiers/knn/posterior.h"
#include "classifiers/knn/votes.h"
#include "core/memory.h"
#include "simd/kernels.h"

enum { WORD = 32 };

typedef struct {
    mlb_knn_index rows;
    int32_t delta;
    double smoothing;
    mlb_neighbors self_join;
    /* Worked out from those: */
    int64_t words;                /* in a set */
    int32_t *highest;             /* per label, of any training row's count */
    int32_t *positives, *unknown; /* per label, in rows */
    /* Per label: the set of its positives, then that of its unknown cells if it has any, and then
     * those of the rows with a count <= 0, 1, ... */
    int64_t *first_set;
    uint32_t *sets; /* the first is empty */
} dmlknn;

static uint32_t *positives_of(const dmlknn *self, int32_t label)
{
    return self->sets + self->first_set[label] * self->words;
}

static uint32_t *unknown_of(const dmlknn *self, int32_t label)
{
    return positives_of(self, label) + (self->unknown[label] > 0) * self->words;
}

static uint32_t *at_most(const dmlknn *self, int32_t label, int64_t count)
{
    return count < 0
               ? self->sets
               : unknown_of(self, label) + (1 + MLB_MIN(count, self->highest[label])) * self->words;
}

static mlb_status allocate_sets(dmlknn *self, mlb_context *context, mlb_votes *votes)
{
    const mlb_labels *labels = &self->rows.data->targets.positives;
    self->words = (int64_t)mlb_divide_up(labels->rows, WORD * MLB_SET_STEP) * MLB_SET_STEP;
    MLB_CHECK(MLB_ALLOCATE(context, self->highest, labels->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->positives, labels->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->first_set, labels->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->unknown, labels->count));
    mlb_labels_count(labels, self->positives);
    if (mlb_targets_have_unknown(votes->targets))
        mlb_labels_count(&votes->targets->unknown, self->unknown);
    for (int32_t row = 0; row < labels->rows; row++) {
        mlb_votes_take(votes, &self->self_join, row, self->rows.k);
        for (int32_t i = 0; i < votes->present_count; i++)
            self->highest[votes->present[i]] =
                MLB_MAX(self->highest[votes->present[i]], votes->counts[votes->present[i]]);
    }
    int64_t sets = 1;
    for (int32_t l = 0; l < labels->count; l++) {
        self->first_set[l] = sets;
        sets += 2 + (int64_t)self->highest[l] + (self->unknown[l] > 0);
    }
    MLB_CHECK(
        mlb_check_budget(context, 4.0 * (double)sets * (double)self->words, "DMLkNN's index"));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->sets, sets * self->words));
    MLB_ZERO(self->sets, sets * self->words);
    return MLB_OK;
}

/* A row with count c > 0 is first marked in set c - 1. Going down from the full set, each set is
 * then the next larger one less its own marks. */
static mlb_status build_sets(dmlknn *self, mlb_context *context)
{
    const mlb_labels *labels = &self->rows.data->targets.positives;
    mlb_status status = MLB_OK;
    mlb_votes votes = {0};
    MLB_TRY(mlb_votes_init(&votes, context, &self->rows.data->targets));
    MLB_TRY(allocate_sets(self, context, &votes));
    for (int32_t row = 0; row < labels->rows; row++) {
        mlb_labelset own = mlb_labels_row(labels, row),
                     unknown = mlb_targets_unknown(votes.targets, row);
        mlb_votes_take(&votes, &self->self_join, row, self->rows.k);
        for (int32_t i = 0; i < own.count; i++)
            positives_of(self, own.items[i])[row / WORD] |= 1U << row % WORD;
        for (int32_t i = 0; i < unknown.count; i++)
            unknown_of(self, unknown.items[i])[row / WORD] |= 1U << row % WORD;
        for (int32_t i = 0; i < votes.present_count; i++)
            at_most(self, votes.present[i], votes.counts[votes.present[i]] - 1)[row / WORD] |=
                1U << row % WORD;
    }
    for (int32_t l = 0; l < labels->count; l++) {
        uint32_t *all = at_most(self, l, self->highest[l]);
        for (int32_t word = 0; word < mlb_divide_up(labels->rows, WORD); word++)
            all[word] = word < labels->rows / WORD ? ~0U : (1U << labels->rows % WORD) - 1;
        for (uint32_t *word = all - 1; word >= at_most(self, l, 0); word--)
            *word = word[self->words] & ~*word;
    }
cleanup:
    mlb_votes_clear(&votes);
    return status;
}

static void score_row(const dmlknn *self, const mlb_kernels *kernels, const int32_t *counts,
                      uint32_t *similar, double *scores)
{
    const mlb_labels *labels = &self->rows.data->targets.positives;
    MLB_COPY(similar, at_most(self, 0, INT32_MAX), self->words);
    for (int32_t l = 0; l < labels->count; l++) {
        int64_t low = counts[l] - self->delta, high = (int64_t)counts[l] + self->delta;
        if (low > 0 || high < self->highest[l])
            kernels->narrow(similar, at_most(self, l, high), at_most(self, l, low - 1),
                            self->words);
    }
    for (int32_t l = 0; l < labels->count; l++) {
        const uint32_t *high = at_most(self, l, counts[l]), *low = at_most(self, l, counts[l] - 1);
        int32_t tally[2], unknown[2] = {0};
        kernels->tally(similar, high, low, positives_of(self, l), self->words, tally);
        if (self->unknown[l] > 0)
            kernels->tally(similar, high, low, unknown_of(self, l), self->words, unknown);
        scores[l] = mlb_bayes_rule(tally[1], tally[0] - tally[1] - unknown[1], self->positives[l],
                                   labels->rows - self->unknown[l], self->smoothing,
                                   self->smoothing * labels->count);
    }
}

static mlb_status score_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const mlb_list_scoring *job = shared;
    const dmlknn *self = job->state;
    mlb_status status = MLB_OK;
    mlb_kernels kernels;
    mlb_votes votes = {0};
    uint32_t *similar = NULL;
    MLB_TRY(mlb_kernels_choose(context, &kernels));
    MLB_TRY(mlb_votes_init(&votes, context, &self->rows.data->targets));
    MLB_TRY(MLB_ALLOCATE_ALIGNED(context, similar, self->words));
    for (int32_t row = first; row < end; row++) {
        MLB_TRY(mlb_check_cancelled(context));
        mlb_votes_take(&votes, job->neighbors, row, self->rows.k);
        score_row(self, &kernels, votes.counts, similar,
                  job->scoring->scores + (int64_t)row * votes.targets->positives.count);
    }
cleanup:
    mlb_votes_clear(&votes);
    free(similar);
    return status;
}

static mlb_status score(const void *state, mlb_context *context, const mlb_scoring *scoring)
{
    const dmlknn *self = state;
    return mlb_knn_index_score(&self->rows, context, scoring, score_range, self);
}

static void read_arguments(dmlknn *self, const mlb_arguments *arguments)
{
    self->delta = mlb_arguments_integer(arguments, "delta");
    self->smoothing = mlb_arguments_real(arguments, "s");
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    dmlknn *self = state;
    read_arguments(self, arguments);
    mlb_knn_index_begin(&self->rows, training->data, arguments, "k");
    MLB_CHECK(mlb_knn_index_fit(&self->rows, context, training->cache));
    mlb_search self_join = {&self->rows.scaler, self->rows.inputs, NULL, self->rows.k,
                            MLB_PATH_AUTO};
    MLB_CHECK(mlb_cached_search_copy(training->cache, context, self_join, self->rows.scale,
                                     &self->self_join));
    return build_sets(self, context);
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    dmlknn *self = state;
    MLB_CHECK(mlb_knn_index_serialize(&self->rows, archive, stored, "k", NULL));
    MLB_CHECK(mlb_self_join_serialize(&self->self_join, archive, stored->rows->features.rows,
                                      self->rows.k));
    if (!archive->loading)
        return MLB_OK;
    read_arguments(self, stored->arguments);
    return build_sets(self, archive->context);
}

static void clear(void *state)
{
    dmlknn *self = state;
    mlb_knn_index_clear(&self->rows);
    mlb_neighbors_clear(&self->self_join);
    free(self->highest);
    free(self->positives);
    free(self->unknown);
    free(self->first_set);
    free(self->sets);
}

static const mlb_parameter parameters[] = {
    MLB_NEIGHBORS_PARAMETER("k", "10", "neighbours"),
    {.name = "delta",
     .type = MLB_PARAMETER_INTEGER,
     .default_value = "6",
     .maximum = 1000000,
     .help = "how far a training row's counts may be from the query's"},
    MLB_SMOOTHING_PARAMETER,
    MLB_SCALE_PARAMETER,
    {0},
};

const mlb_classifier mlb_dmlknn = {
    .descriptor = {.name = "dmlknn",
                   .kind = MLB_CLASSIFIER,
                   .revision = 1,
                   .summary =
                       "MLkNN among the rows whose counts are near the query's on every label",
                   .citation =
                       "Younes, Abdallah and Denoeux (2008), Multi-label classification algorithm "
                       "derived from k-nearest neighbor rule with label dependencies",
                   .parameters = parameters,
                   .neighbors_parameter = "k"},
    .state_size = sizeof(dmlknn),
    .fit = fit,
    .score = score,
    .serialize = serialize,
    .clear = clear,
    .lazy = true,
};
