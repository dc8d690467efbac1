#include "neighbors/shared_search.h"

mlb_status mlb_shared_search_space(mlb_shared_search *self, mlb_context *context,
                                   const mlb_matrix *references, const mlb_schema *schema,
                                   mlb_scale scale, mlb_space *out)
{
    if (!self || references != self->references)
        return mlb_space_fit(out, context, references, schema, scale);
    if (!self->spaces[scale].columns)
        MLB_CHECK(mlb_space_fit(&self->spaces[scale], context, references, schema, scale));
    return mlb_space_copy(&self->spaces[scale], context, out);
}

mlb_status mlb_shared_search_run(mlb_shared_search *self, mlb_context *context, mlb_search search,
                                 mlb_scale scale, mlb_neighbors *out)
{
    if (!self || search.references != self->references ||
        (search.queries && search.queries != self->queries))
        return mlb_neighbors_search(context, search, out);
    mlb_neighbors *kept = search.queries ? &self->query_lists[scale] : &self->self_joins[scale];
    int32_t k = search.k;
    if (kept->k < k) {
        int32_t possible = search.references->rows - !search.queries;
        search.k = MLB_MAX(k, MLB_MIN(self->largest_k, possible));
        mlb_neighbors_clear(kept);
        mlb_status status = mlb_neighbors_search(context, search, kept);
        if (status != MLB_OK) {
            mlb_neighbors_clear(kept);
            return status;
        }
    }
    return mlb_neighbors_prefix(kept, context, k, out);
}

void mlb_shared_search_clear(mlb_shared_search *self)
{
    for (int scale = 0; scale < MLB_SCALE_COUNT; scale++) {
        mlb_neighbors_clear(&self->self_joins[scale]);
        mlb_neighbors_clear(&self->query_lists[scale]);
        mlb_space_clear(&self->spaces[scale]);
    }
}
