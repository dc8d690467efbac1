#include "neighbors/extend.h"

#include "core/memory.h"

/* Borrows the matrix's memory. */
static mlb_matrix rows_between(const mlb_matrix *all, int32_t first, int32_t end, int64_t *starts)
{
    mlb_matrix part = {.rows = end - first, .columns = all->columns};
    int64_t offset = all->starts ? all->starts[first] : (int64_t)first * all->columns;
    part.values = all->values + offset;
    if (!all->starts)
        return part;
    part.indices = all->indices + offset;
    part.starts = starts;
    for (int32_t row = first; row <= end; row++)
        starts[row - first] = all->starts[row] - offset;
    return part;
}

/* Enters lists that were found for rows from `first_row` on, among references from `first` on. */
static void offer_all(mlb_neighbors *self, const mlb_neighbors *found, int32_t first_row,
                      int32_t first)
{
    for (int64_t cell = 0; cell < (int64_t)found->rows * found->k; cell++) {
        int32_t row = first_row + (int32_t)(cell / found->k),
                reference = first + found->indices[cell];
        if (reference != row)
            mlb_neighbors_offer(self, row, reference, found->distances[cell]);
    }
}

mlb_status mlb_neighbors_extend(const mlb_neighbors *self, mlb_context *context,
                                const mlb_scaler *scaler, const mlb_matrix *all, mlb_neighbors *out)
{
    mlb_status status = MLB_OK;
    mlb_neighbors found = {0};
    int64_t *starts = NULL;
    MLB_TRY(mlb_neighbors_allocate(context, all->rows, self->k, out));
    MLB_TRY(MLB_ALLOCATE(context, starts, (int64_t)all->rows + 2));
    for (int32_t row = 0; row < self->rows; row++) {
        MLB_TRY(mlb_check_cancelled(context));
        for (const int32_t *other = mlb_neighbors_of(self, row);
             other < mlb_neighbors_of(self, row + 1); other++)
            mlb_neighbors_offer(
                out, row, *other,
                mlb_scaler_distance(scaler, mlb_matrix_row(all, row), mlb_matrix_row(all, *other)));
    }
    mlb_matrix old = rows_between(all, 0, self->rows, starts);
    mlb_matrix added = rows_between(all, self->rows, all->rows, starts + self->rows + 1);
    MLB_TRY(mlb_neighbors_search(
        context, (mlb_search){scaler, &added, &old, MLB_MIN(self->k, added.rows), MLB_PATH_AUTO},
        &found));
    offer_all(out, &found, 0, old.rows);
    mlb_neighbors_clear(&found);
    MLB_TRY(mlb_neighbors_search(
        context, (mlb_search){scaler, all, &added, self->k + 1, MLB_PATH_AUTO}, &found));
    offer_all(out, &found, old.rows, 0);
cleanup:
    mlb_neighbors_clear(&found);
    free(starts);
    return status;
}
