/* The training rows of a lazy classifier, and the search among them. */
#ifndef MLB_CLASSIFIERS_KNN_KNN_INDEX_H
#define MLB_CLASSIFIERS_KNN_KNN_INDEX_H

#include "classifiers/classifier.h"
#include "core/parallel.h"

typedef struct mlb_knn_index {
    mlb_dataset *data;
    const mlb_matrix *inputs; /* its features, unless the owner puts numeric ones in their place */
    mlb_scale scale;
    int32_t k;
    mlb_scaler scaler;
} mlb_knn_index;

/* Takes the scale argument, and the named one as k. */
void mlb_knn_index_begin(mlb_knn_index *self, const mlb_dataset *data,
                         const mlb_arguments *arguments, const char *k);
/* `cache` may be NULL, here and below. */
mlb_status mlb_knn_index_fit(mlb_knn_index *self, mlb_context *context, mlb_cache *cache);
/* NULL queries give the self-join. The caller releases `out`, after a failure too. */
mlb_status mlb_knn_index_search(const mlb_knn_index *self, mlb_context *context,
                                const mlb_matrix *queries, mlb_cache *cache, mlb_cached_lists *out);
/* Loading also does what mlb_knn_index_begin() does. `inputs` is NULL for the features. */
mlb_status mlb_knn_index_serialize(mlb_knn_index *self, mlb_archive *archive,
                                   const mlb_stored *stored, const char *k,
                                   const mlb_matrix *inputs);
void mlb_knn_index_clear(mlb_knn_index *self);

typedef struct mlb_list_scoring {
    const void *state;
    const mlb_neighbors *neighbors;
    const mlb_scoring *scoring;
} mlb_list_scoring;

/* Searches, then runs `task` over ranges of the queries with an mlb_list_scoring. */
mlb_status mlb_knn_index_score(const mlb_knn_index *self, mlb_context *context,
                               const mlb_scoring *scoring, mlb_range_task task, const void *state);

#endif
