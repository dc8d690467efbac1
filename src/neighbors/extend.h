#ifndef MLB_NEIGHBORS_EXTEND_H
#define MLB_NEIGHBORS_EXTEND_H

#include "neighbors/neighbors.h"

/* The self-join of `all`, from the indices of that of its first rows, at a cost of new rows x all
 * rows. The caller clears `out`, after a failure too. */
mlb_status mlb_neighbors_extend(const mlb_neighbors *self, mlb_context *context,
                                const mlb_scaler *scaler, const mlb_matrix *all,
                                mlb_neighbors *out);

#endif
