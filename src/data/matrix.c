#include "data/matrix.h"

#include "core/memory.h"
#include "core/sort.h"

static mlb_status reserve(mlb_matrix *self, mlb_context *context, bool sparse, int64_t rows,
                          int64_t stored)
{
    MLB_CHECK(MLB_RESERVE(context, self->values, self->value_capacity, stored));
    if (!sparse)
        return MLB_OK;
    MLB_CHECK(MLB_RESERVE(context, self->indices, self->index_capacity, stored));
    return MLB_RESERVE(context, self->starts, self->start_capacity, rows + 1);
}

mlb_status mlb_matrix_begin(mlb_matrix *self, mlb_context *context, int32_t columns, bool sparse,
                            int32_t expected_rows)
{
    *self = (mlb_matrix){.columns = columns};
    MLB_CHECK(reserve(self, context, sparse, expected_rows,
                      sparse ? 0 : (int64_t)expected_rows * columns));
    if (sparse)
        self->starts[0] = 0;
    return MLB_OK;
}

int64_t mlb_matrix_stored(const mlb_matrix *self)
{
    return self->starts ? self->starts[self->rows] : (int64_t)self->rows * self->columns;
}

mlb_status mlb_matrix_append(mlb_matrix *self, mlb_context *context, mlb_row row)
{
    bool sparse = self->starts != NULL;
    int64_t at = mlb_matrix_stored(self);
    MLB_CHECK(reserve(self, context, sparse, (int64_t)self->rows + 1,
                      at + (sparse ? row.count : self->columns)));
    self->rows++;
    if (!sparse) {
        mlb_row_expand(row, self->columns, self->values + at);
        return MLB_OK;
    }
    for (int32_t e = 0; e < row.count; e++) {
        if (mlb_is_omitted(row.values[e]))
            continue;
        self->indices[at] = mlb_row_column(row, e);
        self->values[at++] = row.values[e];
    }
    self->starts[self->rows] = at;
    return MLB_OK;
}

mlb_status mlb_matrix_take(const mlb_matrix *self, mlb_context *context, mlb_index_list rows,
                           mlb_matrix *out)
{
    MLB_CHECK(mlb_matrix_begin(out, context, self->columns, self->starts != NULL, rows.count));
    for (int32_t r = 0; r < rows.count; r++)
        MLB_CHECK(mlb_matrix_append(out, context, mlb_matrix_row(self, rows.items[r])));
    return MLB_OK;
}

mlb_status mlb_matrix_make_sparse(mlb_matrix *self, mlb_context *context)
{
    if (self->starts)
        return MLB_OK;
    mlb_status status = MLB_OK;
    mlb_matrix spare = {0};
    MLB_TRY(mlb_matrix_begin(&spare, context, self->columns, true, self->rows));
    for (int32_t row = 0; row < self->rows; row++)
        MLB_TRY(mlb_matrix_append(&spare, context, mlb_matrix_row(self, row)));
    mlb_matrix dense = *self;
    *self = spare;
    spare = dense;
cleanup:
    mlb_matrix_clear(&spare);
    return status;
}

void mlb_matrix_keep_columns(mlb_matrix *self, const int32_t *place_of, int32_t count)
{
    int64_t from = 0, to = 0;
    for (int32_t row = 0; row < self->rows; row++) {
        for (int64_t first = from,
                     end = self->starts ? self->starts[row + 1] : first + self->columns;
             from < end; from++) {
            int32_t place = place_of[self->starts ? self->indices[from] : from - first];
            if (self->starts)
                self->indices[to] = place;
            self->values[to] = self->values[from];
            to += place >= 0;
        }
        if (self->starts)
            self->starts[row + 1] = to;
    }
    self->columns = count;
}

void mlb_matrix_clear(mlb_matrix *self)
{
    free(self->values);
    free(self->starts);
    free(self->indices);
    *self = (mlb_matrix){0};
}

double mlb_row_value(mlb_row row, int32_t column)
{
    int32_t entry = row.columns ? mlb_find_sorted(row.columns, row.count, column) : column;
    return entry < 0 ? 0 : row.values[entry];
}

void mlb_row_expand(mlb_row row, int32_t columns, double *out)
{
    if (!row.columns || row.count == columns) {
        MLB_COPY(out, row.values, columns);
        return;
    }
    MLB_ZERO(out, columns);
    for (int32_t e = 0; e < row.count; e++)
        out[row.columns[e]] = row.values[e];
}

mlb_status mlb_row_buffer_init(mlb_row_buffer *self, mlb_context *context, int32_t capacity)
{
    *self = (mlb_row_buffer){0};
    MLB_CHECK(MLB_ALLOCATE(context, self->columns, capacity));
    return MLB_ALLOCATE(context, self->values, capacity);
}

void mlb_row_buffer_clear(mlb_row_buffer *self)
{
    free(self->columns);
    free(self->values);
    *self = (mlb_row_buffer){0};
}

enum { SHORT_ROW = 256 };

/* A cell's place is the number of smaller columns. Counting them has no branch to mispredict. */
static void sort_short_row(mlb_row_buffer *self, double *scratch)
{
    int32_t count = self->count, columns[SHORT_ROW];
    MLB_COPY(columns, self->columns, count);
    MLB_COPY(scratch, self->values, count);
    for (int32_t e = 0; e < count; e++) {
        int32_t place = 0;
        for (int32_t other = 0; other < count; other++)
            place += columns[other] < columns[e];
        self->columns[place] = columns[e];
        self->values[place] = scratch[e];
    }
}

void mlb_row_buffer_sort(mlb_row_buffer *self, double *scratch)
{
    int32_t sorted = 1;
    while (sorted < self->count && self->columns[sorted - 1] < self->columns[sorted])
        sorted++;
    if (sorted >= self->count)
        return;
    if (self->count <= SHORT_ROW) {
        sort_short_row(self, scratch);
        return;
    }
    for (int32_t e = 0; e < self->count; e++)
        scratch[self->columns[e]] = self->values[e];
    mlb_sort_integers(self->columns, self->count);
    for (int32_t e = 0; e < self->count; e++)
        self->values[e] = scratch[self->columns[e]];
}
