/* A view of some indices: a row's labels, a label's rows, a row's parents. */
#ifndef MLB_CORE_INDEX_LIST_H
#define MLB_CORE_INDEX_LIST_H

#include <string.h>

#include "core/context.h"

typedef struct mlb_index_list {
    int32_t count;
    const int32_t *items;
} mlb_index_list;

/* Fills `count` flags with 0 or 1. */
static inline void mlb_index_list_expand(mlb_index_list self, int32_t count, uint8_t *out)
{
    memset(out, 0, (size_t)count);
    for (int32_t i = 0; i < self.count; i++)
        out[self.items[i]] = 1;
}

static inline bool mlb_index_list_has(mlb_index_list self, int32_t index)
{
    bool found = false;
    for (int32_t i = 0; i < self.count; i++)
        found |= self.items[i] == index;
    return found;
}

/* Walks, in order, the indices of either of two ascending lists. Set `a` and `b`; zero the rest. */
typedef struct mlb_index_pair {
    mlb_index_list a, b;
    int32_t next_a, next_b;
    int32_t index;
    bool in_a, in_b;
} mlb_index_pair;

static inline bool mlb_index_pair_next(mlb_index_pair *self)
{
    int32_t a = self->next_a < self->a.count ? self->a.items[self->next_a] : INT32_MAX;
    int32_t b = self->next_b < self->b.count ? self->b.items[self->next_b] : INT32_MAX;
    self->index = MLB_MIN(a, b);
    if (self->index == INT32_MAX)
        return false;
    self->in_a = a == self->index;
    self->in_b = b == self->index;
    self->next_a += self->in_a;
    self->next_b += self->in_b;
    return true;
}

#endif
