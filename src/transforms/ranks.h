/* Each numeric feature becomes F(x) - F(0). F is the mid-rank among the training values, as a share
 * of their weight: straight between them, and level beyond them. Taking F(0) off keeps sparse data
 * sparse. Nominal features and those of tfidf stay as they are. */
#ifndef MLB_TRANSFORMS_RANKS_H
#define MLB_TRANSFORMS_RANKS_H

#include "data/dataset.h"
#include "serialize/archive.h"

/* Points of each feature's F. One that stays as it is has none. */
typedef struct mlb_ranks {
    int32_t *counts;
    double *values, *ranks;
    int64_t *starts; /* worked out from the counts */
    double *at_zero;
} mlb_ranks;

mlb_status mlb_ranks_fit(mlb_ranks *self, mlb_context *context, const mlb_dataset *training);
/* In place. A missing value stays missing. */
void mlb_ranks_apply(const mlb_ranks *self, mlb_row_buffer *row);
/* The same for the rows of a dense matrix, and quicker if they are many. */
void mlb_ranks_apply_dense(const mlb_ranks *self, mlb_matrix *rows);
mlb_status mlb_ranks_serialize(mlb_ranks *self, mlb_archive *archive, const mlb_schema *input);
void mlb_ranks_clear(mlb_ranks *self);

#endif
