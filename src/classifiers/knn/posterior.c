#include "classifiers/knn/posterior.h"

#include "classifiers/knn/neighbor_counts.h"
#include "classifiers/knn/votes.h"
#include "core/memory.h"
#include "core/parallel.h"

enum { SCORE_GRAIN = 512 };

static double probability(mlb_tally seen, double m, double n, int32_t k, double s)
{
    return mlb_bayes_rule(seen.with, seen.without, m, n, s, s * (k + 1.0));
}

mlb_status mlb_posterior_fit(mlb_posterior *self, mlb_context *context, const mlb_targets *targets,
                             const mlb_cached_lists *self_join, int32_t k, double smoothing)
{
    const mlb_labels *labels = &targets->positives;
    int64_t width = labels->count;
    mlb_status status = MLB_OK;
    mlb_neighbor_counts seen = {0};
    *self = (mlb_posterior){.targets = targets, .k = k};
    MLB_TRY(MLB_ALLOCATE(context, self->table, ((int64_t)k + 1) * width));
    MLB_TRY(mlb_neighbor_counts_compute(&seen, context, targets, self_join, k));
    for (int32_t c = 0; c <= k; c++)
        for (int32_t l = 0; l < width; l++)
            self->table[c * width + l] = probability(seen.cells[c * width + l], seen.positives[l],
                                                     labels->rows - seen.unknown[l], k, smoothing);
cleanup:
    mlb_neighbor_counts_clear(&seen);
    return status;
}

/* For each row and label, the row's count and what leaving the row out does to that count's tally.
 */
typedef struct {
    int32_t count;
    mlb_tally change;
} absence;

/* With `gone` left out, `row` has `next` as a neighbour instead, which may change its counts. */
static void note_replacement(const mlb_labels *labels, int32_t row, int32_t gone, int32_t next,
                             absence *cells)
{
    int64_t width = labels->count;
    for (mlb_index_pair label = {.a = mlb_labels_row(labels, gone),
                                .b = mlb_labels_row(labels, next)};
         mlb_index_pair_next(&label);) {
        absence *cell = &cells[gone * width + label.index];
        int32_t before = cells[row * width + label.index].count,
                after = before - label.in_a + label.in_b;
        int32_t change = (after == cell->count) - (before == cell->count);
        if (change != 0)
            *(mlb_index_list_has(mlb_labels_row(labels, row), label.index)
                  ? &cell->change.with
                  : &cell->change.without) += change;
    }
}

mlb_status mlb_posterior_leave_one_out(mlb_context *context, const mlb_targets *targets,
                                       const mlb_cached_lists *self_join, int32_t k,
                                       double smoothing, double *scores)
{
    const mlb_labels *labels = &targets->positives;
    int64_t width = labels->count;
    mlb_status status = MLB_OK;
    mlb_neighbor_counts seen = {0};
    absence *cells = NULL;
    MLB_TRY(mlb_neighbor_counts_compute(&seen, context, targets, self_join, k));
    MLB_TRY(MLB_ALLOCATE(context, cells, labels->rows * width));
    for (int32_t row = 0; row < labels->rows; row++) {
        for (int32_t n = 0; n < k; n++) {
            mlb_labelset set = mlb_labels_row(labels, mlb_neighbors_of(&self_join->lists, row)[n]);
            for (int32_t i = 0; i < set.count; i++)
                cells[row * width + set.items[i]].count++;
        }
    }
    for (int32_t row = 0; row < labels->rows; row++) {
        const int32_t *list = mlb_neighbors_of(&self_join->lists, row);
        MLB_TRY(mlb_check_cancelled(context));
        for (int32_t n = 0; n < k; n++)
            note_replacement(labels, row, list[n], list[k], cells);
    }
    for (int32_t row = 0; row < labels->rows; row++) {
        mlb_labelset own = mlb_labels_row(labels, row);
        for (int32_t l = 0, passed = 0; l < width; l++) {
            bool on = passed < own.count && own.items[passed] == l;
            absence cell = cells[row * width + l];
            mlb_tally all = seen.cells[cell.count * width + l];
            mlb_tally others = {all.with + cell.change.with - on,
                                all.without + cell.change.without - !on};
            scores[row * width + l] =
                probability(others, seen.positives[l] - on, labels->rows - 1, k, smoothing);
            passed += on;
        }
    }
cleanup:
    mlb_neighbor_counts_clear(&seen);
    free(cells);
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
    int64_t labels = self->posterior->targets->positives.count;
    mlb_status status = MLB_OK;
    mlb_votes votes = {0};
    MLB_TRY(mlb_votes_init(&votes, context, self->posterior->targets));
    for (int32_t row = first; row < end; row++) {
        double *scores = self->scores + row * labels;
        mlb_votes_take(&votes, self->neighbors, row, self->posterior->k);
        MLB_COPY(scores, table, labels);
        for (int32_t i = 0; i < votes.present_count; i++) {
            int32_t label = votes.present[i];
            scores[label] = table[votes.counts[label] * labels + label];
        }
    }
cleanup:
    mlb_votes_clear(&votes);
    return status;
}

mlb_status mlb_posterior_score(const mlb_posterior *self, mlb_context *context,
                               const mlb_neighbors *neighbors, double *scores)
{
    scoring job = {.posterior = self, .neighbors = neighbors};
    job.scores = scores;
    return mlb_parallel_ranges(context, NULL, neighbors->rows, SCORE_GRAIN, score_range, &job);
}
