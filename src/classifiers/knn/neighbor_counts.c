#include "classifiers/knn/neighbor_counts.h"

#include <stdio.h>

#include "classifiers/knn/votes.h"
#include "core/memory.h"

enum { MOST_RISE_CELLS = 1 << 21 };

static void move(mlb_tally *from, mlb_tally *to, mlb_tally rows)
{
    *from = (mlb_tally){from->with - rows.with, from->without - rows.without};
    *to = (mlb_tally){to->with + rows.with, to->without + rows.without};
}

static mlb_status count_directly(mlb_neighbor_counts *self, mlb_context *context,
                                 const mlb_targets *targets, const mlb_neighbors *self_join,
                                 int32_t k)
{
    const mlb_labels *labels = &targets->positives;
    int64_t width = labels->count;
    mlb_votes votes = {0};
    mlb_status status = mlb_votes_init(&votes, context, targets);
    for (int32_t row = 0; row < labels->rows && status == MLB_OK; row++) {
        mlb_labelset own = mlb_labels_row(labels, row);
        mlb_votes_take(&votes, self_join, row, k);
        for (const int32_t *label = votes.present; label < votes.present + votes.present_count;
             label++)
            move(&self->cells[*label], &self->cells[votes.counts[*label] * width + *label],
                 (mlb_tally){0, 1});
        for (const int32_t *label = own.items; label < own.items + own.count; label++)
            move(&self->cells[*label], &self->cells[votes.counts[*label] * width + *label],
                 (mlb_tally){1, -1});
        mlb_labelset unknown = mlb_targets_unknown(targets, row);
        for (int32_t i = 0; i < unknown.count; i++) {
            self->cells[votes.counts[unknown.items[i]] * width + unknown.items[i]].without--;
            self->unknown[unknown.items[i]]++;
        }
    }
    mlb_votes_clear(&votes);
    return status;
}

/* One pass that serves every k. Cell (n, c, label) counts the rows whose count rises past c within
 * their first n + 1 neighbours. */
static mlb_status count_rises(mlb_context *context, const mlb_labels *labels,
                              const mlb_neighbors *self_join, mlb_tally **out)
{
    int64_t width = labels->count, plane = self_join->k * width;
    mlb_status status = MLB_OK;
    mlb_tally *rises = NULL;
    int32_t *counts = NULL;
    uint8_t *own = NULL;
    MLB_TRY(MLB_ALLOCATE(context, counts, width));
    MLB_TRY(MLB_ALLOCATE(context, own, width));
    MLB_TRY(MLB_ALLOCATE(context, rises, self_join->k * plane));
    for (int32_t row = 0; row < labels->rows; row++) {
        mlb_index_list_expand(mlb_labels_row(labels, row), labels->count, own);
        MLB_ZERO(counts, width);
        for (int32_t n = 0; n < self_join->k; n++) {
            mlb_labelset set = mlb_labels_row(labels, mlb_neighbors_of(self_join, row)[n]);
            for (const int32_t *label = set.items; label < set.items + set.count; label++) {
                mlb_tally *cell = &rises[n * plane + counts[*label]++ * width + *label];
                *cell = (mlb_tally){cell->with + own[*label], cell->without + !own[*label]};
            }
        }
    }
    for (mlb_tally *cell = rises + plane; cell < rises + self_join->k * plane; cell++)
        *cell = (mlb_tally){cell->with + cell[-plane].with, cell->without + cell[-plane].without};
    *out = rises;
cleanup:
    free(counts);
    free(own);
    return status;
}

static void clear_rises(void *value)
{
    free(*(mlb_tally **)value);
}

static const mlb_cache_kind rises_kind = {.size = sizeof(mlb_tally *), .clear = clear_rises};

/* Lists that are longer than k needs were made for a grid, whose other k can use the same table.
 * `*out` is NULL if no table is there or worth making. */
static mlb_status cached_rises(mlb_context *context, const mlb_labels *labels,
                               const mlb_cached_lists *self_join, int32_t k, const mlb_tally **out)
{
    int32_t longest = self_join->lists.k;
    char key[32];
    snprintf(key, sizeof key, "%s %d", mlb_scale_names[self_join->scale], longest);
    mlb_tally **rises = mlb_cache_get(self_join->cache, context, &rises_kind, key);
    if (!rises)
        return MLB_ERROR_MEMORY;
    if (!*rises && longest > k + 1 && (double)longest * longest * labels->count <= MOST_RISE_CELLS)
        MLB_CHECK(count_rises(context, labels, &self_join->lists, rises));
    *out = *rises;
    return MLB_OK;
}

mlb_status mlb_neighbor_counts_compute(mlb_neighbor_counts *self, mlb_context *context,
                                       const mlb_targets *targets,
                                       const mlb_cached_lists *self_join, int32_t k)
{
    const mlb_labels *labels = &targets->positives;
    int64_t width = labels->count, longest = self_join->lists.k;
    MLB_CHECK(MLB_ALLOCATE(context, self->cells, ((int64_t)k + 1) * width));
    MLB_CHECK(MLB_ALLOCATE(context, self->positives, width));
    MLB_CHECK(MLB_ALLOCATE(context, self->unknown, width));
    mlb_labels_count(labels, self->positives);
    for (int32_t l = 0; l < width; l++)
        self->cells[l] = (mlb_tally){self->positives[l], labels->rows - self->positives[l]};
    const mlb_tally *rises = NULL;
    if (self_join->cache && !mlb_targets_have_unknown(targets))
        MLB_CHECK(cached_rises(context, labels, self_join, k, &rises));
    if (!rises)
        return count_directly(self, context, targets, &self_join->lists, k);
    rises += (k - 1) * longest * width;
    for (int64_t cell = 0; cell < k * width; cell++)
        move(&self->cells[cell], &self->cells[cell + width], rises[cell]);
    return MLB_OK;
}

void mlb_neighbor_counts_clear(mlb_neighbor_counts *self)
{
    free(self->cells);
    free(self->positives);
    free(self->unknown);
}
