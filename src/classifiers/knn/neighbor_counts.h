/* For each label and each count c, the training rows with and without the label that have c such
 * neighbours among their first k. A row that does not know the label is in neither. */
#ifndef MLB_CLASSIFIERS_KNN_NEIGHBOR_COUNTS_H
#define MLB_CLASSIFIERS_KNN_NEIGHBOR_COUNTS_H

#include "data/targets.h"
#include "neighbors/cached_search.h"

typedef struct mlb_tally {
    int32_t with, without;
} mlb_tally;

typedef struct mlb_neighbor_counts {
    mlb_tally *cells;             /* (k + 1) x labels */
    int32_t *positives, *unknown; /* per label, in rows */
} mlb_neighbor_counts;

/* The lists may be longer than k. The caller clears `self`, after a failure too. */
mlb_status mlb_neighbor_counts_compute(mlb_neighbor_counts *self, mlb_context *context,
                                       const mlb_targets *targets,
                                       const mlb_cached_lists *self_join, int32_t k);
void mlb_neighbor_counts_clear(mlb_neighbor_counts *self);

#endif
