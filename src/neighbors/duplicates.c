#include "neighbors/duplicates.h"

#include "core/memory.h"
#include "core/ragged.h"

static uint64_t value_bits(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t hash_row(const void *matrix, int32_t index)
{
    mlb_row row = mlb_matrix_row(matrix, index);
    uint64_t hash = 0;
    for (int32_t e = 0; e < row.count; e++) {
        uint64_t cell = value_bits(row.values[e]) + (uint64_t)mlb_row_column(row, e);
        hash = ((hash << 23 | hash >> 41) ^ cell) * 0x9e3779b97f4a7c15U;
    }
    return hash;
}

static bool equal_rows(const void *matrix, int32_t a, int32_t b)
{
    mlb_row_pair cell = {.a = mlb_matrix_row(matrix, a), .b = mlb_matrix_row(matrix, b)};
    while (mlb_row_pair_next(&cell))
        if (value_bits(cell.in_a) != value_bits(cell.in_b))
            return false;
    return true;
}

mlb_status mlb_duplicates_find(mlb_duplicates *self, mlb_context *context, const mlb_matrix *rows,
                               int32_t copies)
{
    mlb_status status = MLB_OK;
    struct {
        int32_t kept, last;
    } *originals = NULL;
    int32_t distinct = 0;
    *self = (mlb_duplicates){0};
    MLB_TRY(MLB_ALLOCATE(context, self->kept, rows->rows));
    MLB_TRY(MLB_ALLOCATE(context, self->stand_in, rows->rows));
    mlb_equality equality = {rows, hash_row, equal_rows};
    MLB_TRY(mlb_number_distinct(context, rows->rows, equality, self->stand_in, &distinct));
    MLB_TRY(MLB_ALLOCATE(context, originals, distinct));
    for (int32_t row = 0; row < rows->rows; row++) {
        int32_t original = self->stand_in[row];
        if (originals[original].kept < copies) {
            originals[original].kept++;
            originals[original].last = row;
            self->kept[self->kept_count++] = row;
        }
        self->stand_in[row] = originals[original].last;
    }
cleanup:
    free(originals);
    return status;
}

void mlb_duplicates_fill_in(const mlb_duplicates *self, mlb_neighbors *lists)
{
    int64_t k = lists->k;
    for (int32_t row = 0; row < lists->rows; row++) {
        if (self->stand_in[row] == row)
            continue;
        MLB_COPY(lists->indices + row * k, lists->indices + self->stand_in[row] * k, k);
        MLB_COPY(lists->distances + row * k, lists->distances + self->stand_in[row] * k, k);
    }
}

void mlb_duplicates_clear(mlb_duplicates *self)
{
    free(self->kept);
    free(self->stand_in);
    *self = (mlb_duplicates){0};
}
