#include "neighbors/embedding.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/sort.h"

enum { CENTRE_SAMPLE = 31 };

/* Squares of 2^40 leave room for any width in a float. Below 2^-60 products would be subnormal,
 * which is slow; shortlist.c allows for dropping those coordinates. */
#define LARGEST_COORDINATE_EXPONENT 40
#define SMALLEST_COORDINATE 0x1p-60

/* Of the cells that differ from their column's centre. */
typedef struct {
    double low, high;
    int32_t count[2]; /* in references, in queries */
} column_survey;

static mlb_row sampled_row(const mlb_row_set *rows, int32_t index, int32_t sample_size)
{
    return mlb_row_set_row(rows, (int32_t)((int64_t)index * rows->count / sample_size));
}

/* The mode, or the median of a few rows: an outlier must not drag it, and it must be a value that
 * occurs. A column that is mostly zero keeps 0, and so stays sparse. */
static mlb_status choose_centres(mlb_embedding *self, mlb_context *context, const mlb_row_set *rows)
{
    const mlb_space *space = self->space;
    int32_t sample_size = MLB_MIN(CENTRE_SAMPLE, rows->count);
    int32_t *nonzero = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, nonzero, space->columns));
    for (int32_t s = 0; s < sample_size; s++) {
        mlb_row row = sampled_row(rows, s, sample_size);
        for (int32_t e = 0; e < row.count; e++)
            nonzero[mlb_row_column(row, e)] += row.values[e] != 0;
    }
    for (int32_t c = 0; c < space->columns; c++) {
        if (mlb_space_is_constant(space, c))
            continue;
        if (mlb_space_is_nominal(space, c)) {
            self->centre[c] = space->fill[c];
        } else if (2 * nonzero[c] > sample_size) {
            double sample[CENTRE_SAMPLE];
            for (int32_t s = 0; s < sample_size; s++)
                sample[s] =
                    mlb_space_filled(space, c, mlb_row_value(sampled_row(rows, s, sample_size), c));
            mlb_sort_reals(sample, sample_size);
            self->centre[c] = sample[sample_size / 2];
        }
        if (self->centre[c] != 0)
            mlb_row_buffer_push(&self->centred, c, self->centre[c]);
    }
    free(nonzero);
    return MLB_OK;
}

static inline int32_t keep_if_off_centre(const mlb_embedding *self, int32_t column, double value,
                                         const mlb_row_buffer *out, int32_t count)
{
    value = mlb_space_filled(self->space, column, value);
    out->columns[count] = column;
    out->values[count] = value;
    return count + ((value != self->centre[column]) & !mlb_space_is_constant(self->space, column));
}

static void find_off_centre(const mlb_embedding *self, mlb_row row, mlb_row_buffer *out)
{
    int32_t count = 0;
    if (!row.columns || self->centred.count == 0) {
        for (int32_t e = 0; e < row.count; e++)
            count = keep_if_off_centre(self, mlb_row_column(row, e), row.values[e], out, count);
    } else {
        mlb_row_pair cell = {.a = row, .b = mlb_row_buffer_view(&self->centred)};
        while (mlb_row_pair_next(&cell))
            count = keep_if_off_centre(self, cell.column, cell.in_a, out, count);
    }
    out->count = count;
}

typedef struct {
    const mlb_embedding *embedding;
    const mlb_row_set *rows;
    int32_t grain;
    column_survey *columns; /* per range of rows */
    int32_t *most_cells;    /* in a row, per range */
} survey;

static const column_survey nothing_seen = {.low = INFINITY, .high = -INFINITY};

static mlb_status survey_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const survey *self = shared;
    int32_t width = self->embedding->space->columns, range = first / self->grain, most_cells = 0;
    column_survey *columns = self->columns + (int64_t)range * width;
    mlb_status status = MLB_OK;
    mlb_row_buffer cells = {0};
    MLB_TRY(mlb_row_buffer_init(&cells, context, width));
    for (int32_t c = 0; c < width; c++)
        columns[c] = nothing_seen;
    for (int32_t r = first; r < end; r++) {
        find_off_centre(self->embedding, mlb_row_set_row(self->rows, r), &cells);
        most_cells = MLB_MAX(most_cells, cells.count);
        for (int32_t e = 0; e < cells.count; e++) {
            column_survey *column = &columns[cells.columns[e]];
            column->low = MLB_MIN(column->low, cells.values[e]);
            column->high = MLB_MAX(column->high, cells.values[e]);
            column->count[0]++;
        }
    }
    self->most_cells[range] = most_cells;
cleanup:
    mlb_row_buffer_clear(&cells);
    return status;
}

static mlb_status survey_rows(mlb_embedding *self, mlb_context *context, const mlb_row_set *rows,
                              int side, column_survey *columns)
{
    int32_t width = self->space->columns;
    mlb_status status = MLB_OK;
    survey parts = {self, rows, mlb_reduction_grain(rows->count, width), NULL, NULL};
    int64_t ranges = mlb_divide_up(rows->count, parts.grain);
    MLB_TRY(MLB_ALLOCATE(context, parts.columns, ranges * width));
    MLB_TRY(MLB_ALLOCATE(context, parts.most_cells, ranges));
    MLB_TRY(mlb_parallel_ranges(context, NULL, rows->count, parts.grain, survey_range, &parts));
    for (int64_t range = 0; range < ranges; range++) {
        self->most_nonzero = MLB_MAX(self->most_nonzero, parts.most_cells[range]);
        for (int32_t c = 0; c < width; c++) {
            column_survey part = parts.columns[range * width + c];
            columns[c].low = MLB_MIN(columns[c].low, part.low);
            columns[c].high = MLB_MAX(columns[c].high, part.high);
            columns[c].count[side] += part.count[0];
        }
    }
cleanup:
    free(parts.columns);
    free(parts.most_cells);
    return status;
}

static void lay_out_axes(mlb_embedding *self, const column_survey *columns, bool self_join)
{
    const mlb_space *space = self->space;
    double largest = 0;
    int32_t one_hot_columns = 0;
    self->binary = true;
    for (int32_t c = 0; c < space->columns; c++) {
        column_survey column = columns[c];
        self->first_axis[c] = self->width;
        if (column.count[0] == 0 && column.count[1] == 0)
            continue;
        bool nominal = mlb_space_is_nominal(space, c);
        bool two_values = column.low == column.high;
        double reach =
            fmax(fabs(column.low - self->centre[c]), fabs(column.high - self->centre[c]));
        reach = nominal ? 1 : reach / space->divisor[c];
        largest = fmax(largest, reach);
        self->binary &= two_values && reach == 1;
        one_hot_columns += nominal && !two_values;
        self->width += nominal && !two_values ? (int32_t)fmax(column.high, self->centre[c]) + 1 : 1;
        self->nonzero += column.count[0];
        self->overlaps += (double)column.count[0] * column.count[self_join ? 0 : 1];
    }
    self->first_axis[space->columns] = self->width;
    self->most_nonzero += MLB_MIN(one_hot_columns, self->most_nonzero);
    /* The last condition keeps float32's rounding bound meaningful, and its counts exact. */
    self->representable =
        (self->binary || (largest > 0x1p-400 && largest < 0x1p480)) && self->most_nonzero < 500000;
    self->magnification = 1;
    if (!self->binary && self->representable)
        self->magnification = ldexp(1, LARGEST_COORDINATE_EXPONENT - 1 - ilogb(largest));
}

mlb_status mlb_embedding_fit(mlb_embedding *self, mlb_context *context, const mlb_job *job)
{
    mlb_status status = MLB_OK;
    int32_t column_count = job->space->columns;
    column_survey *columns = NULL;
    *self = (mlb_embedding){.space = job->space};
    MLB_TRY(MLB_ALLOCATE(context, self->centre, column_count));
    MLB_TRY(MLB_ALLOCATE(context, self->first_axis, (int64_t)column_count + 1));
    MLB_TRY(mlb_row_buffer_init(&self->centred, context, column_count));
    MLB_TRY(MLB_ALLOCATE(context, columns, column_count));
    MLB_TRY(choose_centres(self, context, &job->references));
    for (int32_t c = 0; c < column_count; c++)
        columns[c] = nothing_seen;
    MLB_TRY(survey_rows(self, context, &job->references, 0, columns));
    if (!job->self_join)
        MLB_TRY(survey_rows(self, context, &job->queries, 1, columns));
    lay_out_axes(self, columns, job->self_join);
cleanup:
    free(columns);
    return status;
}

void mlb_embedding_clear(mlb_embedding *self)
{
    free(self->centre);
    free(self->first_axis);
    mlb_row_buffer_clear(&self->centred);
    *self = (mlb_embedding){0};
}

mlb_status mlb_point_init(mlb_point *self, mlb_context *context, const mlb_embedding *embedding)
{
    *self = (mlb_point){0};
    MLB_CHECK(MLB_ALLOCATE(context, self->axes, embedding->most_nonzero));
    MLB_CHECK(MLB_ALLOCATE(context, self->coordinates, embedding->most_nonzero));
    return mlb_row_buffer_init(&self->scratch, context, embedding->space->columns);
}

void mlb_point_set(mlb_point *self, const mlb_embedding *embedding, mlb_row row)
{
    const mlb_space *space = embedding->space;
    int32_t count = 0;
    find_off_centre(embedding, row, &self->scratch);
    for (int32_t e = 0; e < self->scratch.count; e++) {
        int32_t column = self->scratch.columns[e];
        int32_t axis = embedding->first_axis[column];
        double value = self->scratch.values[e], centre = embedding->centre[column];
        double coordinate = embedding->magnification;
        if (!mlb_space_is_nominal(space, column)) {
            coordinate *= (value - centre) / space->divisor[column];
        } else if (embedding->first_axis[column + 1] > axis + 1) {
            coordinate *= sqrt(0.5);
            self->axes[count] = axis + (int32_t)centre;
            self->coordinates[count++] = (float)-coordinate;
            axis += (int32_t)value;
        }
        self->axes[count] = axis;
        self->coordinates[count] = (float)coordinate;
        count += fabs(coordinate) >= SMALLEST_COORDINATE;
    }
    double norm = 0;
    for (int32_t i = 0; i < count; i++)
        norm += (double)self->coordinates[i] * self->coordinates[i];
    self->count = count;
    self->half_norm = (float)(norm / 2);
}

void mlb_point_clear(mlb_point *self)
{
    free(self->axes);
    free(self->coordinates);
    mlb_row_buffer_clear(&self->scratch);
}
