/* Each row's labelset, as an ascending list of label numbers. */
#ifndef MLB_DATA_LABELS_H
#define MLB_DATA_LABELS_H

#include "core/ragged.h"

typedef struct mlb_labels {
    int32_t rows, count;
    int64_t *starts;
    int32_t *items;
    int64_t start_capacity, item_capacity;
} mlb_labels;

typedef struct mlb_labelset {
    int32_t count;
    const int32_t *items;
} mlb_labelset;

mlb_status mlb_labels_begin(mlb_labels *self, mlb_context *context, int32_t count);
mlb_status mlb_labels_append(mlb_labels *self, mlb_context *context, mlb_labelset set);
/* In place: each label becomes number_of[label], or is dropped if that is -1, and each row's are
 * put in order without repeats. NULL keeps the numbers. */
void mlb_labels_renumber(mlb_labels *self, const int32_t *number_of, int32_t count);
void mlb_labels_clear(mlb_labels *self);

/* Fills positives[label]. */
void mlb_labels_count(const mlb_labels *self, int32_t *positives);
/* One group of rows per label. */
mlb_status mlb_labels_rows_by_label(const mlb_labels *self, mlb_context *context, mlb_groups *out);
/* One group of rows per distinct labelset, in order of first appearance. */
mlb_status mlb_labels_rows_by_labelset(const mlb_labels *self, mlb_context *context,
                                       mlb_groups *out);

static inline mlb_labelset mlb_labels_row(const mlb_labels *self, int32_t row)
{
    int64_t start = self->starts[row];
    return (mlb_labelset){(int32_t)(self->starts[row + 1] - start), self->items + start};
}

static inline bool mlb_labelset_has(mlb_labelset self, int32_t label)
{
    bool found = false;
    for (int32_t i = 0; i < self.count; i++)
        found |= self.items[i] == label;
    return found;
}

/* Walks, in order, the labels of either of two sets. Set `a` and `b`; zero the rest. */
typedef struct mlb_labelset_pair {
    mlb_labelset a, b;
    int32_t next_a, next_b;
    int32_t label;
    bool in_a, in_b;
} mlb_labelset_pair;

static inline bool mlb_labelset_pair_next(mlb_labelset_pair *self)
{
    int32_t a = self->next_a < self->a.count ? self->a.items[self->next_a] : INT32_MAX;
    int32_t b = self->next_b < self->b.count ? self->b.items[self->next_b] : INT32_MAX;
    self->label = MLB_MIN(a, b);
    if (self->label == INT32_MAX)
        return false;
    self->in_a = a == self->label;
    self->in_b = b == self->label;
    self->next_a += self->in_a;
    self->next_b += self->in_b;
    return true;
}

/* |a xor b| / |a or b|, and 0 if both are empty. */
double mlb_labelset_distance(mlb_labelset a, mlb_labelset b);
/* Fills `count` flags with 0 or 1. */
void mlb_labelset_expand(mlb_labelset set, int32_t count, uint8_t *out);

#endif
