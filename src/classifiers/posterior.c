#include "classifiers/posterior.h"

#include "core/memory.h"
#include "core/parallel.h"

enum { SCORE_GRAIN = 512 };

/* How many of one row's neighbours have each label. Work follows the labels that are on. */
typedef struct {
    int32_t *counts;  /* per label */
    int32_t *present; /* the labels with a count above 0 */
    int32_t present_count;
} votes;

static mlb_status votes_init(votes *self, mlb_context *context, int32_t labels)
{
    MLB_CHECK(MLB_ALLOCATE(context, self->counts, labels));
    return MLB_ALLOCATE(context, self->present, labels);
}

static void votes_take(votes *self, const mlb_labels *labels, const mlb_neighbors *neighbors,
                       int32_t row)
{
    while (self->present_count > 0)
        self->counts[self->present[--self->present_count]] = 0;
    for (int32_t n = 0; n < neighbors->k; n++) {
        mlb_labelset set = mlb_labels_row(labels, mlb_neighbors_of(neighbors, row)[n]);
        for (int32_t i = 0; i < set.count; i++)
            if (self->counts[set.items[i]]++ == 0)
                self->present[self->present_count++] = set.items[i];
    }
}

static void votes_clear(votes *self)
{
    free(self->counts);
    free(self->present);
}

/* `with` is A; `all` is A + B, and still lacks its entry for c = 0. */
static void fill_label(mlb_posterior *self, int32_t label, const int32_t *with, int32_t *all,
                       double s)
{
    double n = self->labels->rows, m = 0, spread = s * (self->k + 1.0);
    all[0] = self->labels->rows;
    for (int32_t c = 0; c <= self->k; c++) {
        m += with[c];
        all[0] -= c > 0 ? all[c] : 0;
    }
    double prior = (s + m) / (2 * s + n);
    for (int32_t c = 0; c <= self->k; c++) {
        double a = prior * ((s + with[c]) / (spread + m));
        double b = (1 - prior) * ((s + (all[c] - with[c])) / (spread + (n - m)));
        self->table[(int64_t)c * self->labels->count + label] = a / (a + b);
    }
}

mlb_status mlb_posterior_fit(mlb_posterior *self, mlb_context *context, const mlb_labels *labels,
                             const mlb_neighbors *self_join, double smoothing)
{
    mlb_status status = MLB_OK;
    int64_t stride = (int64_t)self_join->k + 1;
    int32_t *with = NULL, *all = NULL;
    votes tally = {0};
    *self = (mlb_posterior){.labels = labels, .k = self_join->k};
    MLB_TRY(MLB_ALLOCATE(context, self->table, stride * labels->count));
    MLB_TRY(MLB_ALLOCATE(context, with, stride * labels->count));
    MLB_TRY(MLB_ALLOCATE(context, all, stride * labels->count));
    MLB_TRY(votes_init(&tally, context, labels->count));
    for (int32_t row = 0; row < labels->rows; row++) {
        votes_take(&tally, labels, self_join, row);
        for (int32_t i = 0; i < tally.present_count; i++)
            all[tally.present[i] * stride + tally.counts[tally.present[i]]]++;
        mlb_labelset own = mlb_labels_row(labels, row);
        for (int32_t i = 0; i < own.count; i++)
            with[own.items[i] * stride + tally.counts[own.items[i]]]++;
    }
    for (int32_t l = 0; l < labels->count; l++)
        fill_label(self, l, with + l * stride, all + l * stride, smoothing);
cleanup:
    free(with);
    free(all);
    votes_clear(&tally);
    return status;
}

typedef struct {
    const mlb_posterior *posterior;
    const mlb_neighbors *neighbors;
    double *scores;
} scoring;

static mlb_status score_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const scoring *self = shared;
    const double *table = self->posterior->table;
    int64_t labels = self->posterior->labels->count;
    mlb_status status = MLB_OK;
    votes tally = {0};
    MLB_TRY(votes_init(&tally, context, (int32_t)labels));
    for (int32_t row = first; row < end; row++) {
        double *scores = self->scores + row * labels;
        votes_take(&tally, self->posterior->labels, self->neighbors, row);
        MLB_COPY(scores, table, labels);
        for (int32_t i = 0; i < tally.present_count; i++) {
            int32_t label = tally.present[i];
            scores[label] = table[tally.counts[label] * labels + label];
        }
    }
cleanup:
    votes_clear(&tally);
    return status;
}

mlb_status mlb_posterior_score(const mlb_posterior *self, mlb_context *context,
                               const mlb_neighbors *neighbors, double *scores)
{
    scoring job = {.posterior = self, .neighbors = neighbors};
    job.scores = scores;
    return mlb_parallel_ranges(context, NULL, neighbors->rows, SCORE_GRAIN, score_range, &job);
}
