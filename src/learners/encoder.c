#include "learners/encoder.h"

#include "core/memory.h"
#include "core/number.h"
#include "data/serialize.h"

enum { AT_ORIGIN = -1, UNSEEN = -2 };

#define FARTHEST_QUERY 1e16 /* any beyond is drawn in to this */
#define NEAREST_TRAINING 1e-12

static mlb_status allocate(mlb_frame *self, mlb_context *context, const mlb_schema *schema)
{
    int32_t columns = self->space.columns;
    MLB_CHECK(MLB_ALLOCATE(context, self->first_value, (int64_t)columns + 1));
    for (int32_t c = 0; c < columns; c++)
        self->first_value[c + 1] =
            self->first_value[c] + mlb_schema_column(schema, MLB_FEATURE, c)->values.count;
    MLB_CHECK(MLB_ALLOCATE(context, self->origin, columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->seen, self->first_value[columns]));
    MLB_CHECK(MLB_ALLOCATE(context, self->first_axis, (int64_t)columns + 1));
    MLB_CHECK(MLB_ALLOCATE(context, self->value_axis, self->first_value[columns]));
    return mlb_row_buffer_init(&self->off_origin, context, columns);
}

static int32_t value_count(const mlb_frame *self, int32_t column)
{
    return (int32_t)(self->first_value[column + 1] - self->first_value[column]);
}

static void lay_out_values(mlb_frame *self, int32_t column)
{
    const bool *seen = self->seen + self->first_value[column];
    int32_t *axes = self->value_axis + self->first_value[column], shown = 0;
    for (int32_t v = 0; v < value_count(self, column); v++)
        shown += seen[v];
    for (int32_t v = 0; v < value_count(self, column); v++) {
        bool at_origin = shown == 2 && v == self->origin[column];
        axes[v] = !seen[v] ? UNSEEN : at_origin ? AT_ORIGIN : self->width++;
    }
}

static void lay_out(mlb_frame *self)
{
    for (int32_t c = 0; c < self->space.columns; c++) {
        bool nominal = value_count(self, c) > 0;
        if (!mlb_space_is_constant(&self->space, c)) {
            if (nominal)
                lay_out_values(self, c);
            else
                self->width++;
            if (nominal ? self->value_axis[self->first_value[c]] != AT_ORIGIN
                        : self->origin[c] != 0)
                mlb_row_buffer_push(&self->off_origin, c, 0);
        }
        self->first_axis[c + 1] = self->width;
    }
}

static void survey(mlb_frame *self, const mlb_matrix *rows, int32_t *nonzero)
{
    for (int32_t r = 0; r < rows->rows; r++) {
        mlb_row row = mlb_matrix_row(rows, r);
        for (int32_t e = 0; e < row.count; e++) {
            int32_t c = mlb_row_column(row, e);
            nonzero[c] += row.values[e] != 0;
            if (value_count(self, c) > 0 && !isnan(row.values[e]))
                self->seen[self->first_value[c] + (int64_t)row.values[e]] = true;
        }
    }
}

mlb_status mlb_frame_fit(mlb_frame *self, mlb_context *context, const mlb_dataset *data,
                         mlb_scale scale, bool centred)
{
    int32_t rows = data->features.rows, *nonzero = NULL;
    MLB_CHECK(mlb_space_fit(&self->space, context, &data->features, data->schema, scale));
    MLB_CHECK(allocate(self, context, data->schema));
    MLB_CHECK(MLB_ALLOCATE(context, nonzero, self->space.columns));
    survey(self, &data->features, nonzero);
    for (int32_t c = 0; c < self->space.columns; c++) {
        bool *seen = self->seen + self->first_value[c];
        if (value_count(self, c) > 0)
            seen[0] = nonzero[c] < rows;
        int32_t first_seen = 0;
        while (first_seen < value_count(self, c) && !seen[first_seen])
            first_seen++;
        self->origin[c] = centred && nonzero[c] > rows / 2 ? self->space.fill[c] : first_seen;
    }
    free(nonzero);
    lay_out(self);
    return MLB_OK;
}

static mlb_status refuse_magnitude(mlb_context *context, const char *size, double magnitude)
{
    return MLB_FAIL(context, MLB_ERROR_DATA,
                    "the largest scaled feature value, %s, is too %s for this learner; rescale or "
                    "shift the features, or use scale=sd",
                    mlb_format_rounded(magnitude, 3).text, size);
}

mlb_status mlb_frame_place_all(const mlb_frame *self, mlb_context *context, const mlb_dataset *data,
                               mlb_points *out)
{
    mlb_status status = MLB_OK;
    mlb_placement placement = {0};
    float largest = 0;
    *out = (mlb_points){.width = self->width};
    MLB_TRY(mlb_placement_init(&placement, context, self));
    for (int32_t r = 0; r < data->features.rows; r++) {
        mlb_vector point = mlb_placement_set(&placement, self, mlb_matrix_row(&data->features, r));
        for (int32_t e = 0; e < point.count; e++)
            largest = MLB_MAX(largest, fabsf(point.values[e]));
        MLB_TRY(mlb_points_append(out, context, point));
    }
    if (largest > MLB_FARTHEST_COORDINATE || (largest < NEAREST_TRAINING && self->width > 0))
        status = refuse_magnitude(context, largest > 1 ? "large" : "small", largest);
cleanup:
    mlb_placement_clear(&placement);
    return status;
}

mlb_status mlb_frame_axes_of(const mlb_frame *self, mlb_context *context, const bool *columns,
                             bool **out)
{
    *out = NULL;
    if (!columns)
        return MLB_OK;
    MLB_CHECK(MLB_ALLOCATE(context, *out, self->width));
    for (int32_t c = 0; c < self->space.columns; c++)
        for (int32_t axis = self->first_axis[c]; axis < self->first_axis[c + 1]; axis++)
            (*out)[axis] = columns[c];
    return MLB_OK;
}

mlb_status mlb_frame_transfer(mlb_frame *self, mlb_archive *archive, const mlb_schema *schema)
{
    int32_t columns = schema->counts[MLB_FEATURE];
    MLB_CHECK(mlb_archive_space(archive, schema, columns, &self->space));
    if (archive->loading)
        MLB_CHECK(allocate(self, archive->context, schema));
    MLB_CHECK(mlb_archive_reals(archive, self->origin, columns, MLB_FINITE));
    MLB_CHECK(mlb_archive_flags(archive, self->seen, self->first_value[columns]));
    if (archive->loading)
        lay_out(self);
    return MLB_OK;
}

void mlb_frame_clear(mlb_frame *self)
{
    mlb_space_clear(&self->space);
    free(self->origin);
    free(self->seen);
    free(self->first_axis);
    free(self->first_value);
    free(self->value_axis);
    mlb_row_buffer_clear(&self->off_origin);
    *self = (mlb_frame){0};
}

mlb_status mlb_placement_init(mlb_placement *self, mlb_context *context, const mlb_frame *frame)
{
    int64_t room = (int64_t)frame->space.columns + 1;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->point.axes, room));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->point.values, room));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->strays.axes, room));
    return MLB_ALLOCATE_ALIGNED(context, self->strays.values, room);
}

static inline void push(struct mlb_entries *self, int32_t axis, float value)
{
    self->axes[self->count] = axis;
    self->values[self->count] = value;
    self->count += value != 0;
}

static inline void place_cell(mlb_placement *self, const mlb_frame *frame, int32_t column,
                              double value)
{
    int32_t first = frame->first_axis[column], axes = frame->first_axis[column + 1] - first;
    if (axes == 0)
        return;
    value = mlb_space_filled(&frame->space, column, value);
    if (value_count(frame, column) == 0) {
        double coordinate = (value - frame->origin[column]) / frame->space.divisor[column];
        push(&self->point, first,
             (float)MLB_MAX(-FARTHEST_QUERY, MLB_MIN(coordinate, FARTHEST_QUERY)));
        return;
    }
    int32_t axis = value < value_count(frame, column)
                       ? frame->value_axis[frame->first_value[column] + (int64_t)value]
                       : UNSEEN;
    if (axis >= 0) {
        push(&self->point, axis, axes == 1 ? 1 : (float)M_SQRT1_2);
    } else if (axis == UNSEEN) { /* midway between two values, or at the origin of more */
        push(&self->point, first, axes == 1 ? 0.5F : 0);
        push(&self->strays, first, axes == 1 ? 0.75F : 0.5F);
    }
}

mlb_vector mlb_placement_set(mlb_placement *self, const mlb_frame *frame, mlb_row row)
{
    self->point.count = self->strays.count = 0;
    if (!row.columns || frame->off_origin.count == 0) {
        for (int32_t e = 0; e < row.count; e++)
            place_cell(self, frame, mlb_row_column(row, e), row.values[e]);
    } else {
        mlb_row_pair cell = {.a = row, .b = mlb_row_buffer_view(&frame->off_origin)};
        while (mlb_row_pair_next(&cell))
            place_cell(self, frame, cell.column, cell.in_a);
    }
    return (mlb_vector){self->point.count, self->point.axes, self->point.values};
}

float mlb_placement_excess(const mlb_placement *self, const bool *keep)
{
    float sum = 0;
    for (int32_t s = 0; s < self->strays.count; s++)
        sum += !keep || keep[self->strays.axes[s]] ? self->strays.values[s] : 0;
    return sum;
}

void mlb_placement_clear(mlb_placement *self)
{
    free(self->point.axes);
    free(self->point.values);
    free(self->strays.axes);
    free(self->strays.values);
}
