/* One layer of MLkNN, for the classifiers that are made of such layers. */
#ifndef MLB_CLASSIFIERS_KNN_MLKNN_H
#define MLB_CLASSIFIERS_KNN_MLKNN_H

#include "classifiers/knn/knn_index.h"
#include "classifiers/knn/posterior.h"

typedef struct mlb_mlknn_layer {
    mlb_knn_index rows;
    mlb_posterior posterior;
} mlb_mlknn_layer;

/* The index has begun. `self_join` receives the training rows' lists; the caller releases them,
 * after a failure too. */
mlb_status mlb_mlknn_layer_fit(mlb_mlknn_layer *self, mlb_context *context, double smoothing,
                               mlb_cache *cache, mlb_cached_lists *self_join);
mlb_status mlb_mlknn_layer_score(const void *layer, mlb_context *context,
                                 const mlb_scoring *scoring);
/* `k` and `inputs` are as for the index. */
mlb_status mlb_mlknn_layer_serialize(mlb_mlknn_layer *self, mlb_archive *archive,
                                     const mlb_stored *stored, const char *k,
                                     const mlb_matrix *inputs);
void mlb_mlknn_layer_clear(void *layer);

#endif
