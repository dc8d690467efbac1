#include "resamplers/interpolate.h"

#include "core/memory.h"

mlb_status mlb_interpolator_init(mlb_interpolator *self, mlb_context *context,
                                 const mlb_dataset *data)
{
    int32_t columns = data->features.columns, most_values = 0;
    *self = (mlb_interpolator){.rows = &data->features};
    MLB_CHECK(mlb_row_buffer_init(&self->row, context, columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->nominal, columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->voted, columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->scratch, columns));
    for (int32_t c = 0; c < columns; c++) {
        int32_t values = mlb_schema_column(data->schema, MLB_FEATURE, c)->values.count;
        self->nominal[c] = values > 0;
        most_values = MLB_MAX(most_values, values);
    }
    self->any_nominal = most_values > 0;
    return MLB_ALLOCATE(context, self->tallies, most_values);
}

static inline double interpolate(double seed, double other, bool nominal, mlb_random *random)
{
    if (seed == other)
        return seed;
    double u = mlb_random_uniform(random), value = seed + u * (other - seed);
    if (nominal || isnan(value))
        return u < 0.5 ? seed : other;
    /* Rounding must not carry it past a parent. */
    double low = MLB_MIN(seed, other), high = MLB_MAX(seed, other);
    value = MLB_MAX(value, low);
    return MLB_MIN(value, high);
}

void mlb_interpolate(mlb_interpolator *self, int32_t seed, int32_t other, mlb_random *random)
{
    mlb_row_pair cell = {.a = mlb_matrix_row(self->rows, seed),
                         .b = mlb_matrix_row(self->rows, other)};
    mlb_row_buffer row = {0, self->row.columns, self->row.values};
    if (self->rows->starts) {
        while (mlb_row_pair_next(&cell))
            mlb_row_buffer_push(
                &row, cell.column,
                interpolate(cell.in_a, cell.in_b, self->nominal[cell.column], random));
    } else {
        for (int32_t c = 0; c < self->rows->columns; c++)
            mlb_row_buffer_push(
                &row, c, interpolate(cell.a.values[c], cell.b.values[c], self->nominal[c], random));
    }
    self->row.count = row.count;
}

static double mode(const mlb_interpolator *self, const int32_t *voters, int32_t count,
                   int32_t column)
{
    double best = NAN;
    for (int32_t v = 0; v < count; v++) {
        double value = mlb_row_value(mlb_matrix_row(self->rows, voters[v]), column);
        if (!isnan(value))
            self->tallies[(int32_t)value]++;
    }
    for (int32_t v = 0, most = 0; v < count; v++) {
        double value = mlb_row_value(mlb_matrix_row(self->rows, voters[v]), column);
        if (isnan(value))
            continue;
        if (self->tallies[(int32_t)value] > most) {
            most = self->tallies[(int32_t)value];
            best = value;
        }
        self->tallies[(int32_t)value] = 0;
    }
    return best;
}

void mlb_interpolator_vote(mlb_interpolator *self, const int32_t *voters, int32_t count)
{
    if (!self->any_nominal)
        return;
    mlb_row_buffer *row = &self->row;
    int32_t interpolated = row->count;
    row->count = 0;
    for (int32_t e = 0; e < interpolated; e++)
        if (!self->nominal[row->columns[e]])
            mlb_row_buffer_push(row, row->columns[e], row->values[e]);
    /* A column in which every voter has 0 stays omitted. */
    for (int32_t v = 0; v < count; v++) {
        mlb_row voter = mlb_matrix_row(self->rows, voters[v]);
        for (int32_t e = 0; e < voter.count; e++) {
            int32_t column = mlb_row_column(voter, e);
            if (!self->nominal[column] || self->voted[column] || voter.values[e] == 0)
                continue;
            self->voted[column] = true;
            mlb_row_buffer_push(row, column, mode(self, voters, count, column));
        }
    }
    for (int32_t e = 0; e < row->count; e++)
        self->voted[row->columns[e]] = false;
    mlb_row_buffer_sort(row, self->scratch);
}

void mlb_interpolator_clear(mlb_interpolator *self)
{
    mlb_row_buffer_clear(&self->row);
    free(self->nominal);
    free(self->voted);
    free(self->tallies);
    free(self->scratch);
}
