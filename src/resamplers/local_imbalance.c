#include "resamplers/local_imbalance.h"

#include "core/memory.h"
#include "core/sort.h"

static mlb_status find_minority_cells(mlb_local_imbalance *self, mlb_context *context)
{
    const mlb_labels *labels = &self->targets->positives;
    mlb_status status = MLB_OK;
    double *on = NULL;
    int32_t *flipped = NULL, *items = NULL;
    int32_t flipped_count = 0;
    MLB_TRY(MLB_ALLOCATE(context, on, 2 * (int64_t)labels->count));
    MLB_TRY(MLB_ALLOCATE(context, flipped, labels->count));
    MLB_TRY(MLB_ALLOCATE(context, items, labels->count));
    MLB_TRY(MLB_ALLOCATE(context, self->flipped, labels->count));
    MLB_TRY(mlb_labels_begin(&self->cells, context, labels->count));
    double *known = on + labels->count;
    mlb_targets_weigh_labels(self->targets, on, known);
    for (int32_t l = 0; l < labels->count; l++) {
        self->flipped[l] = 2 * on[l] > known[l];
        if (self->flipped[l])
            flipped[flipped_count++] = l;
    }
    for (int32_t row = 0; row < labels->rows; row++) {
        mlb_index_pair label = {.a = mlb_labels_row(labels, row), .b = {flipped_count, flipped}};
        int32_t count = 0;
        while (mlb_index_pair_next(&label))
            if (label.in_a != label.in_b && mlb_targets_know(self->targets, row, label.index))
                items[count++] = label.index;
        MLB_TRY(mlb_labels_append(&self->cells, context, (mlb_labelset){count, items}));
    }
cleanup:
    free(on);
    free(flipped);
    free(items);
    return status;
}

static int32_t opposed_of_k(const mlb_local_imbalance *self, const int32_t *neighbors,
                            int32_t label, int32_t allies)
{
    int32_t k = self->neighbors.k, knowing = k;
    for (int32_t n = 0; mlb_targets_have_unknown(self->targets) && n < k; n++)
        knowing -= !mlb_targets_know(self->targets, neighbors[n], label);
    return knowing == k ? k - allies
           : knowing    ? (int32_t)lround((double)(knowing - allies) / knowing * k)
                        : 0;
}

/* `allies` is zeroed per label, and is left so. */
static void count_opposed(mlb_local_imbalance *self, int32_t row, int32_t *allies)
{
    const mlb_labels *cells = &self->cells;
    const int32_t *neighbors = mlb_neighbors_of(&self->neighbors, row);
    for (int32_t n = 0; n < self->neighbors.k; n++)
        for (int64_t at = cells->starts[neighbors[n]]; at < cells->starts[neighbors[n] + 1]; at++)
            allies[cells->items[at]]++;
    for (int64_t at = cells->starts[row]; at < cells->starts[row + 1]; at++)
        self->opposed[at] =
            opposed_of_k(self, neighbors, cells->items[at], allies[cells->items[at]]);
    for (int32_t n = 0; n < self->neighbors.k; n++)
        for (int64_t at = cells->starts[neighbors[n]]; at < cells->starts[neighbors[n] + 1]; at++)
            allies[cells->items[at]] = 0;
}

mlb_status mlb_local_imbalance_measure(mlb_local_imbalance *self, mlb_resampling *run)
{
    mlb_context *context = run->context;
    const mlb_labels *cells = &self->cells;
    mlb_status status = MLB_OK;
    int32_t *allies = NULL;
    double *label_total = NULL;
    *self = (mlb_local_imbalance){.targets = &run->input->targets};
    MLB_TRY(mlb_resampling_neighbors(run, mlb_arguments_integer(run->arguments, "k"), &self->scaler,
                                     &self->neighbors));
    MLB_TRY(find_minority_cells(self, context));
    int64_t cell_count = cells->starts[cells->rows];
    MLB_TRY(MLB_ALLOCATE(context, self->opposed, cell_count));
    MLB_TRY(MLB_ALLOCATE(context, self->term, cell_count));
    MLB_TRY(MLB_ALLOCATE(context, self->weight, cells->rows));
    MLB_TRY(MLB_ALLOCATE(context, allies, cells->count));
    MLB_TRY(MLB_ALLOCATE(context, label_total, cells->count));
    for (int32_t row = 0; row < cells->rows; row++)
        count_opposed(self, row, allies);
    for (int64_t at = 0; at < cell_count; at++)
        if (self->opposed[at] < self->neighbors.k)
            label_total[cells->items[at]] += self->opposed[at];
    for (int32_t row = 0; row < cells->rows; row++) {
        for (int64_t at = cells->starts[row]; at < cells->starts[row + 1]; at++) {
            if (self->opposed[at] > 0 && self->opposed[at] < self->neighbors.k)
                self->term[at] = self->opposed[at] / label_total[cells->items[at]];
            self->weight[row] += self->term[at];
        }
    }
cleanup:
    free(allies);
    free(label_total);
    return status;
}

int64_t mlb_local_imbalance_cell(const mlb_local_imbalance *self, int32_t row, int32_t label)
{
    mlb_labelset set = mlb_labels_row(&self->cells, row);
    int32_t position = mlb_find_sorted(set.items, set.count, label);
    return position < 0 ? -1 : self->cells.starts[row] + position;
}

void mlb_local_imbalance_clear(mlb_local_imbalance *self)
{
    mlb_scaler_clear(&self->scaler);
    mlb_neighbors_clear(&self->neighbors);
    mlb_labels_clear(&self->cells);
    free(self->flipped);
    free(self->opposed);
    free(self->term);
    free(self->weight);
}
