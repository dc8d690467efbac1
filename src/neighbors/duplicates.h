/* Copies of a row beyond the first k + 1 are nobody's neighbour, and have the same list as the last
 * of those. They are left out, since so many ties would make the fast paths measure every pair. */
#ifndef MLB_NEIGHBORS_DUPLICATES_H
#define MLB_NEIGHBORS_DUPLICATES_H

#include "neighbors/neighbors.h"

typedef struct mlb_duplicates {
    int32_t kept_count;
    int32_t *kept;     /* ascending */
    int32_t *stand_in; /* per row: itself if kept */
} mlb_duplicates;

/* Keeps the first `copies` of each distinct row. The caller clears `self`, after a failure too. */
mlb_status mlb_duplicates_find(mlb_duplicates *self, mlb_context *context, const mlb_matrix *rows,
                               int32_t copies);
/* Gives each row that was left out of a self-join the list of its last kept copy. */
void mlb_duplicates_fill_in(const mlb_duplicates *self, mlb_neighbors *lists);
void mlb_duplicates_clear(mlb_duplicates *self);

#endif
