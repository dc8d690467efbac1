/* For the resamplers that delete rows whose neighbours have other labels. */
#ifndef MLB_RESAMPLERS_EDITING_H
#define MLB_RESAMPLERS_EDITING_H

#include "resamplers/minority.h"

typedef struct mlb_editing {
    const mlb_arguments *arguments;
    const mlb_targets *targets;
    mlb_minority minority;
    mlb_neighbors neighbors; /* at least one a row */
} mlb_editing;

/* Marks every row that `should_go` picks, and only then deletes them, so order does not matter. */
mlb_status mlb_edit_rows(mlb_resampling *run, int32_t k,
                         bool (*should_go)(const mlb_editing *editing, int32_t row));

/* The labelset distance h from a row to its neighbour at `place`. */
static inline double mlb_editing_distance(const mlb_editing *self, int32_t row, int32_t place)
{
    return mlb_targets_distance(self->targets, row, mlb_neighbors_of(&self->neighbors, row)[place]);
}

#endif
