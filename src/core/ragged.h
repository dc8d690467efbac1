/* Ragged arrays of indices, and grouping items into them in linear time. */
#ifndef MLB_CORE_RAGGED_H
#define MLB_CORE_RAGGED_H

#include "core/index_list.h"

/* List g is members[starts[g]] .. members[starts[g + 1] - 1]. */
typedef struct mlb_ragged {
    int32_t count;
    int64_t *starts;
    int32_t *members;
} mlb_ragged;

typedef struct mlb_equality {
    const void *items;
    uint64_t (*hash)(const void *items, int32_t item);
    bool (*equal)(const void *items, int32_t a, int32_t b);
} mlb_equality;

/* Numbers the distinct items in order of first appearance. */
mlb_status mlb_number_distinct(mlb_context *context, int32_t count, mlb_equality equality,
                               int32_t *number_of, int32_t *distinct);
/* Lists, for each key, the items that have it. Item i has keys[starts[i]] .. keys[starts[i + 1] -
 * 1], or just keys[i] if `starts` is NULL. The caller clears `out`, after a failure too. */
mlb_status mlb_ragged_invert(mlb_context *context, int32_t items, const int64_t *starts,
                             const int32_t *keys, int32_t key_count, mlb_ragged *out);
/* A list for each set of equal items, in order of first appearance. The caller clears `out`, after
 * a failure too. */
mlb_status mlb_ragged_of_equals(mlb_context *context, int32_t count, mlb_equality equality,
                                mlb_ragged *out);
/* List i holds just i. */
mlb_status mlb_ragged_identity(mlb_context *context, int32_t count, mlb_ragged *out);
void mlb_ragged_clear(mlb_ragged *self);

static inline int32_t mlb_ragged_size(const mlb_ragged *self, int32_t group)
{
    return (int32_t)(self->starts[group + 1] - self->starts[group]);
}

static inline int32_t *mlb_ragged_items(const mlb_ragged *self, int32_t group)
{
    return self->members + self->starts[group];
}

static inline mlb_index_list mlb_ragged_list(const mlb_ragged *self, int32_t group)
{
    return (mlb_index_list){mlb_ragged_size(self, group), mlb_ragged_items(self, group)};
}

#endif
