#include "neighbors/shared_search.h"

#include <stdlib.h>

mlb_status mlb_shared_search_scaler(mlb_shared_search *self, mlb_context *context,
                                    const mlb_matrix *references, const mlb_schema *schema,
                                    mlb_scale scale, mlb_scaler *out)
{
    if (!self || references != self->references)
        return mlb_scaler_fit(out, context, references, schema, scale);
    if (!self->scalers[scale].columns)
        MLB_CHECK(mlb_scaler_fit(&self->scalers[scale], context, references, schema, scale));
    return mlb_scaler_copy(&self->scalers[scale], context, out);
}

mlb_status mlb_shared_search_lend(mlb_shared_search *self, mlb_context *context, mlb_search search,
                                  mlb_scale scale, mlb_lent_lists *out)
{
    *out = (mlb_lent_lists){.owned = !self || search.references != self->references ||
                                     (search.queries && search.queries != self->queries)};
    if (out->owned)
        return mlb_neighbors_search(context, search, &out->lists);
    mlb_neighbors *kept = search.queries ? &self->query_lists[scale] : &self->self_joins[scale];
    out->note = search.queries ? NULL : &self->notes[scale];
    if (kept->k < search.k) {
        int32_t possible = search.references->rows - !search.queries;
        search.k = MLB_MAX(search.k, MLB_MIN(self->largest_k, possible));
        mlb_neighbors_clear(kept);
        if (out->note) {
            free(*out->note);
            *out->note = NULL;
        }
        mlb_status status = mlb_neighbors_search(context, search, kept);
        if (status != MLB_OK) {
            mlb_neighbors_clear(kept);
            return status;
        }
    }
    out->lists = *kept;
    return MLB_OK;
}

void mlb_lent_lists_hand_back(mlb_lent_lists *self)
{
    if (self->owned)
        mlb_neighbors_clear(&self->lists);
    *self = (mlb_lent_lists){0};
}

mlb_status mlb_shared_search_run(mlb_shared_search *self, mlb_context *context, mlb_search search,
                                 mlb_scale scale, mlb_neighbors *out)
{
    mlb_lent_lists lent;
    mlb_status status = mlb_shared_search_lend(self, context, search, scale, &lent);
    if (lent.owned)
        *out = lent.lists;
    return lent.owned || status != MLB_OK
               ? status
               : mlb_neighbors_prefix(&lent.lists, context, search.k, out);
}

void mlb_shared_search_clear(mlb_shared_search *self)
{
    for (int scale = 0; scale < MLB_SCALE_COUNT; scale++) {
        mlb_neighbors_clear(&self->self_joins[scale]);
        mlb_neighbors_clear(&self->query_lists[scale]);
        mlb_scaler_clear(&self->scalers[scale]);
        free(self->notes[scale]);
        self->notes[scale] = NULL;
    }
}
