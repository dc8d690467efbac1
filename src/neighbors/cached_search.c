#include "neighbors/cached_search.h"

static void clear_scaler(void *value)
{
    mlb_scaler_clear(value);
}

static void clear_lists(void *value)
{
    mlb_neighbors_clear(value);
}

static const mlb_cache_kind largest_k_kind = {.size = sizeof(int32_t)},
                            scaler_kind = {.size = sizeof(mlb_scaler), .clear = clear_scaler},
                            self_join_kind = {.size = sizeof(mlb_neighbors), .clear = clear_lists},
                            query_lists_kind = {.size = sizeof(mlb_neighbors),
                                                .clear = clear_lists};

mlb_status mlb_cached_search_expect(mlb_cache *cache, mlb_context *context, int32_t k)
{
    if (!cache)
        return MLB_OK;
    int32_t *largest = mlb_cache_get(cache, context, &largest_k_kind, "");
    if (!largest)
        return MLB_ERROR_MEMORY;
    *largest = MLB_MAX(*largest, k);
    return MLB_OK;
}

mlb_status mlb_cached_scaler(mlb_cache *cache, mlb_context *context, const mlb_matrix *references,
                             const mlb_schema *schema, mlb_scale scale, mlb_scaler *out)
{
    if (!cache)
        return mlb_scaler_fit(out, context, references, schema, scale);
    mlb_scaler *kept = mlb_cache_get(cache, context, &scaler_kind, mlb_scale_names[scale]);
    if (!kept)
        return MLB_ERROR_MEMORY;
    if (!kept->columns)
        MLB_CHECK(mlb_scaler_fit(kept, context, references, schema, scale));
    return mlb_scaler_copy(kept, context, out);
}

mlb_neighbors *mlb_find_self_join(const mlb_cache *cache, mlb_scale scale)
{
    return mlb_cache_find(cache, &self_join_kind, mlb_scale_names[scale]);
}

mlb_neighbors *mlb_cached_self_join(mlb_cache *cache, mlb_context *context, mlb_scale scale)
{
    return mlb_cache_get(cache, context, &self_join_kind, mlb_scale_names[scale]);
}

mlb_status mlb_cached_search(mlb_cache *cache, mlb_context *context, mlb_search search,
                             mlb_scale scale, mlb_cached_lists *out)
{
    *out = (mlb_cached_lists){.cache = cache, .scale = scale};
    if (!cache)
        return mlb_neighbors_search(context, search, &out->lists);
    mlb_neighbors *kept =
        mlb_cache_get(cache, context, search.queries ? &query_lists_kind : &self_join_kind,
                      mlb_scale_names[scale]);
    if (!kept)
        return MLB_ERROR_MEMORY;
    if (kept->k < search.k) {
        const int32_t *largest = mlb_cache_find(cache, &largest_k_kind, "");
        int32_t possible = search.references->rows - !search.queries;
        search.k = MLB_MAX(search.k, largest ? MLB_MIN(*largest, possible) : 0);
        mlb_neighbors_clear(kept);
        mlb_status status = mlb_neighbors_search(context, search, kept);
        if (status != MLB_OK) {
            mlb_neighbors_clear(kept);
            return status;
        }
    }
    out->lists = *kept;
    return MLB_OK;
}

void mlb_cached_lists_release(mlb_cached_lists *self)
{
    if (!self->cache)
        mlb_neighbors_clear(&self->lists);
    *self = (mlb_cached_lists){0};
}

mlb_status mlb_cached_search_copy(mlb_cache *cache, mlb_context *context, mlb_search search,
                                  mlb_scale scale, mlb_neighbors *out)
{
    if (!cache)
        return mlb_neighbors_search(context, search, out);
    mlb_cached_lists kept;
    MLB_CHECK(mlb_cached_search(cache, context, search, scale, &kept));
    return mlb_neighbors_prefix(&kept.lists, context, search.k, out);
}
