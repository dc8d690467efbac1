/* How many of one row's neighbours have each label. The cost does not depend on labels that are
 * off. */
#ifndef MLB_CLASSIFIERS_KNN_VOTES_H
#define MLB_CLASSIFIERS_KNN_VOTES_H

#include "data/labels.h"
#include "neighbors/neighbors.h"

typedef struct mlb_votes {
    const mlb_labels *labels; /* of the training rows */
    int32_t *counts;          /* per label */
    int32_t *present;         /* the labels with a count above 0, in no particular order */
    int32_t present_count;
} mlb_votes;

mlb_status mlb_votes_init(mlb_votes *self, mlb_context *context, const mlb_labels *labels);
/* Counts among the first k of the row's list. */
void mlb_votes_take(mlb_votes *self, const mlb_neighbors *neighbors, int32_t row, int32_t k);
void mlb_votes_clear(mlb_votes *self);

#endif
