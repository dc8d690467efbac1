/* Searches on one training set, made once for every model and resampler that asks. */
#ifndef MLB_NEIGHBORS_SHARED_SEARCH_H
#define MLB_NEIGHBORS_SHARED_SEARCH_H

#include "neighbors/neighbors.h"

/* Set the first three fields and zero the rest. For one thread at a time. */
typedef struct mlb_shared_search {
    const mlb_matrix *references, *queries; /* must outlive this; `queries` may be NULL */
    int32_t largest_k;                      /* that anyone will ask for, or 0 if unknown */
    mlb_neighbors self_joins[MLB_SCALE_COUNT], query_lists[MLB_SCALE_COUNT];
    mlb_scaler scalers[MLB_SCALE_COUNT];
    void *notes[MLB_SCALE_COUNT]; /* see mlb_lent_lists */
} mlb_shared_search;

/* Lists of k or more, valid until the next search or until they are handed back. */
typedef struct mlb_lent_lists {
    mlb_neighbors lists;
    bool owned;
    /* NULL, or a place to keep memory that was worked out from a shared self-join. */
    void **note;
} mlb_lent_lists;

/* Gives what mlb_scaler_fit() would. */
mlb_status mlb_shared_search_scaler(mlb_shared_search *self, mlb_context *context,
                                    const mlb_matrix *references, const mlb_schema *schema,
                                    mlb_scale scale, mlb_scaler *out);
/* Gives what mlb_neighbors_search() would; the search's scaler was fitted on its references with
 * `scale`. A search on other matrices, or with a NULL `self`, is simply run. */
mlb_status mlb_shared_search_run(mlb_shared_search *self, mlb_context *context, mlb_search search,
                                 mlb_scale scale, mlb_neighbors *out);
/* The same without a copy. The caller hands `out` back, after a failure too. */
mlb_status mlb_shared_search_lend(mlb_shared_search *self, mlb_context *context, mlb_search search,
                                  mlb_scale scale, mlb_lent_lists *out);
void mlb_lent_lists_hand_back(mlb_lent_lists *self);
void mlb_shared_search_clear(mlb_shared_search *self);

#endif
