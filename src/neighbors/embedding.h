/* The encoder for one search: centred on the references' typical values, laid out for the values
 * that references and queries have, and with a gain that brings them into float32's range. */
#ifndef MLB_NEIGHBORS_EMBEDDING_H
#define MLB_NEIGHBORS_EMBEDDING_H

#include "data/encoder.h"
#include "neighbors/knn_search.h"

typedef struct mlb_embedding {
    mlb_encoder encoder;
    int32_t most_nonzero; /* bounds the non-zero coordinates of any row */
    bool binary;          /* every feature adds exactly 0 or 1 to every distance */
    bool representable;   /* no distance overflows, nor do all vanish, in double */
    double nonzero;       /* about how many non-zero coordinates the references have */
    double overlaps;      /* about how many products of non-zero coordinates all pairs have */
} mlb_embedding;

/* Surveys references and queries. The caller clears `self`, after a failure too. */
mlb_status mlb_embedding_fit(mlb_embedding *self, mlb_context *context, const mlb_knn_search *knn);
void mlb_embedding_clear(mlb_embedding *self);

typedef struct mlb_point {
    int32_t count; /* non-zero coordinates, in no particular order */
    const int32_t *columns;
    const float *coordinates;
    float half_norm;
    mlb_encoded_row encoded; /* which holds them */
} mlb_point;

mlb_status mlb_point_init(mlb_point *self, mlb_context *context, const mlb_embedding *embedding);
void mlb_point_set(mlb_point *self, const mlb_embedding *embedding, mlb_row row);
void mlb_point_clear(mlb_point *self);

#endif
