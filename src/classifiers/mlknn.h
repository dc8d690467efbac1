/* One layer of MLkNN over any matrix, for the classifiers that are made of such layers. */
#ifndef MLB_CLASSIFIERS_MLKNN_H
#define MLB_CLASSIFIERS_MLKNN_H

#include "classifiers/classifier.h"
#include "classifiers/posterior.h"

/* Set the first five fields, which must outlive the layer, and zero the rest. */
typedef struct mlb_mlknn_layer {
    const mlb_matrix *inputs;
    const mlb_schema *schema; /* NULL if all inputs are numeric */
    const mlb_labels *labels;
    mlb_scale scale;
    int32_t k;
    mlb_space space;
    mlb_posterior posterior;
} mlb_mlknn_layer;

/* `self_join` receives the training rows' lists; the caller clears it, after a failure too. */
mlb_status mlb_mlknn_layer_fit(mlb_mlknn_layer *self, mlb_context *context, double smoothing,
                               mlb_shared_search *searches, mlb_neighbors *self_join);
mlb_status mlb_mlknn_layer_score(const mlb_mlknn_layer *self, mlb_context *context,
                                 const mlb_matrix *queries, mlb_shared_search *searches,
                                 double *scores);
void mlb_mlknn_layer_clear(mlb_mlknn_layer *self);

#endif
