/* Searches on a training set, made once for every model and resampler that asks. The cache is that
 * of the references. Where it is NULL, the work is simply done. */
#ifndef MLB_NEIGHBORS_CACHED_SEARCH_H
#define MLB_NEIGHBORS_CACHED_SEARCH_H

#include "core/cache.h"
#include "neighbors/neighbors.h"

/* Lists of k or more, valid until they are released or the cache is searched again. */
typedef struct mlb_cached_lists {
    mlb_neighbors lists;
    mlb_cache *cache; /* NULL if they are in none */
    mlb_scale scale;
} mlb_cached_lists;

/* Makes every later search find at least k, so that one search serves all smaller ones. */
mlb_status mlb_cached_search_expect(mlb_cache *cache, mlb_context *context, int32_t k);
/* Gives what mlb_scaler_fit() would. */
mlb_status mlb_cached_scaler(mlb_cache *cache, mlb_context *context, const mlb_matrix *references,
                             const mlb_schema *schema, mlb_scale scale, mlb_scaler *out);
/* The search's scaler was fitted on its references with `scale`. Its queries are NULL, or the same
 * in every call on this cache. The caller releases `out`, after a failure too. */
mlb_status mlb_cached_search(mlb_cache *cache, mlb_context *context, mlb_search search,
                             mlb_scale scale, mlb_cached_lists *out);
void mlb_cached_lists_release(mlb_cached_lists *self);
/* The same, as a copy of exactly k: what mlb_neighbors_search() would give. */
mlb_status mlb_cached_search_copy(mlb_cache *cache, mlb_context *context, mlb_search search,
                                  mlb_scale scale, mlb_neighbors *out);
/* The cache's self-join, which the caller may fill; its k is 0 if there is none. NULL when
 * out of memory. */
mlb_neighbors *mlb_cached_self_join(mlb_cache *cache, mlb_context *context, mlb_scale scale);
/* The same, for the caller to take. NULL if none was asked for. */
mlb_neighbors *mlb_find_self_join(const mlb_cache *cache, mlb_scale scale);

#endif
