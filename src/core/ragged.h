/* Grouping items by equality or by a small integer key, in linear time. */
#ifndef MLB_CORE_RAGGED_H
#define MLB_CORE_RAGGED_H

#include "core/context.h"

/* Group g's members, ascending, are members[starts[g]] .. members[starts[g + 1] - 1]. */
typedef struct mlb_groups {
    int32_t count;
    int64_t *starts;
    int32_t *members;
} mlb_groups;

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
mlb_status mlb_groups_invert(mlb_context *context, int32_t items, const int64_t *starts,
                             const int32_t *keys, int32_t key_count, mlb_groups *out);
void mlb_groups_clear(mlb_groups *self);

static inline int32_t mlb_group_size(const mlb_groups *self, int32_t group)
{
    return (int32_t)(self->starts[group + 1] - self->starts[group]);
}

static inline int32_t *mlb_group_members(const mlb_groups *self, int32_t group)
{
    return self->members + self->starts[group];
}

#endif
