/* Rows as points whose plain squared Euclidean distance is the scaler's, up to one factor.
 *
 * Each feature is centred on a typical value, which keeps float32 accurate on offset data and makes
 * most cells of sparse, binary and nominal data zero. A nominal feature takes one coordinate if two
 * values occur, and otherwise one per value, of length sqrt(1/2). */
#ifndef MLB_NEIGHBORS_EMBEDDING_H
#define MLB_NEIGHBORS_EMBEDDING_H

#include "neighbors/knn_search.h"

typedef struct mlb_embedding {
    const mlb_scaler *scaler;
    double *centre;         /* per feature */
    mlb_row_buffer centred; /* the features whose centre is not 0 */
    int32_t *first_column;  /* per feature, and one past the last */
    int32_t width;
    int32_t most_nonzero; /* bounds the non-zero coordinates of any row */
    double magnification; /* a power of two that brings coordinates into float32's range */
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
    int32_t *columns;
    float *coordinates;
    float half_norm;
    mlb_row_buffer scratch;
} mlb_point;

mlb_status mlb_point_init(mlb_point *self, mlb_context *context, const mlb_embedding *embedding);
void mlb_point_set(mlb_point *self, const mlb_embedding *embedding, mlb_row row);
void mlb_point_clear(mlb_point *self);

#endif
