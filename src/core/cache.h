/* Work on one training set that several fits can use, such as neighbour lists or a kernel matrix.
 * An algorithm declares a kind of entry in its own file, and finds its entries by a text key. */
#ifndef MLB_CORE_CACHE_H
#define MLB_CORE_CACHE_H

#include "core/context.h"

typedef struct mlb_cache_kind {
    size_t size;
    void (*clear)(void *value); /* may be NULL */
    /* A cache holds one large entry at a time, so that each may use the whole memory budget. */
    bool large;
} mlb_cache_kind;

/* Starts zeroed. For one thread at a time. */
typedef struct mlb_cache {
    struct mlb_cache_entry *first;
} mlb_cache;

/* NULL if there is no such entry. */
void *mlb_cache_find(const mlb_cache *self, const mlb_cache_kind *kind, const char *key);
/* The same, but a missing entry is made, zeroed. NULL if that fails for lack of memory. */
void *mlb_cache_get(mlb_cache *self, mlb_context *context, const mlb_cache_kind *kind,
                    const char *key);
/* Accepts NULL. */
void mlb_cache_drop_large(mlb_cache *self);
void mlb_cache_clear(mlb_cache *self);

#endif
