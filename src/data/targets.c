#include "data/targets.h"

#include "core/memory.h"

/* Unknown cells and weights take no memory until a row has them. Earlier rows are then filled in.
 */
static mlb_status append_unknown(mlb_targets *self, mlb_context *context, mlb_labelset unknown)
{
    if (!mlb_targets_have_unknown(self))
        MLB_CHECK(mlb_labels_begin(&self->unknown, context, self->positives.count));
    while (self->unknown.rows < self->positives.rows)
        MLB_CHECK(mlb_labels_append(&self->unknown, context, (mlb_labelset){0}));
    return mlb_labels_append(&self->unknown, context, unknown);
}

static mlb_status append_weight(mlb_targets *self, mlb_context *context, double weight)
{
    int32_t row = self->positives.rows, filled = self->weights ? row : 0;
    MLB_CHECK(MLB_RESERVE(context, self->weights, self->weight_capacity, (int64_t)row + 1));
    while (filled < row)
        self->weights[filled++] = 1;
    self->weights[row] = weight;
    return MLB_OK;
}

mlb_status mlb_targets_append(mlb_targets *self, mlb_context *context, mlb_target_row row)
{
    if (row.unknown.count > 0 || mlb_targets_have_unknown(self))
        MLB_CHECK(append_unknown(self, context, row.unknown));
    if (row.weight != 1 || self->weights)
        MLB_CHECK(append_weight(self, context, row.weight));
    if (row.group != MLB_NO_GROUP) {
        MLB_CHECK(MLB_RESERVE(context, self->groups, self->group_capacity,
                              (int64_t)self->positives.rows + 1));
        self->groups[self->positives.rows] = row.group;
    }
    return mlb_labels_append(&self->positives, context, row.positives);
}

void mlb_targets_expand(const mlb_targets *self, int32_t row, uint8_t *out)
{
    mlb_target_row cells = mlb_targets_row(self, row);
    mlb_index_list_expand(cells.positives, self->positives.count, out);
    for (int32_t i = 0; i < cells.unknown.count; i++)
        out[cells.unknown.items[i]] = MLB_UNKNOWN;
}

static uint64_t hash_group(const void *groups, int32_t row)
{
    return (uint64_t)((const int32_t *)groups)[row];
}

static bool same_group(const void *groups, int32_t a, int32_t b)
{
    return hash_group(groups, a) == hash_group(groups, b);
}

mlb_status mlb_targets_rows_by_group(const mlb_targets *self, mlb_context *context, mlb_ragged *out)
{
    return mlb_ragged_of_equals(context, self->positives.rows,
                                (mlb_equality){self->groups, hash_group, same_group}, out);
}

void mlb_targets_weigh_labels(const mlb_targets *self, double *on, double *known)
{
    double total = 0;
    MLB_ZERO(on, self->positives.count);
    MLB_ZERO(known, self->positives.count);
    for (int32_t r = 0; r < self->positives.rows; r++) {
        mlb_target_row row = mlb_targets_row(self, r);
        total += row.weight;
        for (int32_t i = 0; i < row.positives.count; i++)
            on[row.positives.items[i]] += row.weight;
        for (int32_t i = 0; i < row.unknown.count; i++)
            known[row.unknown.items[i]] -= row.weight;
    }
    for (int32_t l = 0; l < self->positives.count; l++)
        known[l] = MLB_MAX(known[l] + total, on[l]); /* rounding must not give a share above 1 */
}

double mlb_targets_distance(const mlb_targets *self, int32_t a, int32_t b)
{
    int32_t either = 0, one = 0;
    for (mlb_index_pair label = {.a = mlb_labels_row(&self->positives, a),
                                .b = mlb_labels_row(&self->positives, b)};
         mlb_index_pair_next(&label);) {
        bool known = mlb_targets_know(self, label.in_a ? b : a, label.index);
        either += known;
        one += known && label.in_a != label.in_b;
    }
    return either > 0 ? (double)one / either : 0;
}

static double list_bytes(const mlb_labels *lists)
{
    return lists->starts ? 8.0 * lists->rows + 4 * (double)lists->starts[lists->rows] : 0;
}

double mlb_targets_bytes(const mlb_targets *self)
{
    return list_bytes(&self->positives) + list_bytes(&self->unknown) +
           (self->weights ? 8.0 : 0) * self->positives.rows +
           (self->groups ? 4.0 : 0) * self->positives.rows;
}

void mlb_targets_clear(mlb_targets *self)
{
    mlb_labels_clear(&self->positives);
    mlb_labels_clear(&self->unknown);
    free(self->weights);
    free(self->groups);
    *self = (mlb_targets){0};
}
