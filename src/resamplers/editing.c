#include "resamplers/editing.h"

#include "core/memory.h"

mlb_status mlb_edit_rows(mlb_resampling *run, int32_t k,
                         bool (*should_go)(const mlb_editing *editing, int32_t row))
{
    mlb_status status = MLB_OK;
    mlb_editing self = {.arguments = run->arguments, .targets = &run->input->targets};
    mlb_scaler scaler = {0};
    bool *deleted = NULL;
    run->why_unchanged = "no row that may be deleted differs enough from its neighbours";
    MLB_TRY(mlb_minority_find(&self.minority, run));
    MLB_TRY(mlb_resampling_neighbors(run, k, &scaler, &self.neighbors));
    MLB_TRY(MLB_ALLOCATE(run->context, deleted, run->input->features.rows));
    for (int32_t row = 0; self.neighbors.k > 0 && row < run->input->features.rows; row++)
        deleted[row] = should_go(&self, row);
    MLB_TRY(mlb_resampling_keep(run, deleted));
cleanup:
    mlb_minority_clear(&self.minority);
    mlb_neighbors_clear(&self.neighbors);
    mlb_scaler_clear(&scaler);
    free(deleted);
    return status;
}
