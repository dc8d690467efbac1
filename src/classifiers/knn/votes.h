/* How many of one row's neighbours have each label. The cost does not depend on labels that are
 * off. If only m of the k know a label, its count is multiplied by k / m, and rounded. If none
 * does, its share of all rows that know it stands in. */
#ifndef MLB_CLASSIFIERS_KNN_VOTES_H
#define MLB_CLASSIFIERS_KNN_VOTES_H

#include "data/targets.h"
#include "neighbors/neighbors.h"

typedef struct mlb_votes {
    const mlb_targets *targets; /* of the training rows */
    int32_t *counts;            /* per label */
    int32_t *present;           /* the labels with a count above 0, in no particular order */
    int32_t present_count;
    /* Per label, or NULL if every cell is known: */
    int32_t *abstaining;
    double *shares; /* valid for those present */
    double *totals; /* the rows in which each is on, and then those in which each is known */
} mlb_votes;

mlb_status mlb_votes_init(mlb_votes *self, mlb_context *context, const mlb_targets *targets);
/* Counts among the first k of the row's list. */
void mlb_votes_take(mlb_votes *self, const mlb_neighbors *neighbors, int32_t row, int32_t k);
void mlb_votes_clear(mlb_votes *self);

/* Of the neighbours that know a label that is present, the share that have it. */
static inline double mlb_votes_share(const mlb_votes *self, int32_t label, int32_t k)
{
    return self->shares ? self->shares[label] : (double)self->counts[label] / k;
}

#endif
