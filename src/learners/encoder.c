#include "learners/encoder.h"

#include "core/memory.h"
#include "core/number.h"
#include "data/serialize.h"

enum { AT_ORIGIN = -1, UNSEEN = -2 };

#define FARTHEST_QUERY 1e16 /* any beyond is drawn in to this */
#define NEAREST_TRAINING 1e-12

static mlb_status allocate(mlb_encoder *self, mlb_context *context, const mlb_schema *schema)
{
    int32_t features = self->scaler.columns;
    MLB_CHECK(MLB_ALLOCATE(context, self->first_value, (int64_t)features + 1));
    for (int32_t c = 0; c < features; c++)
        self->first_value[c + 1] =
            self->first_value[c] + mlb_schema_column(schema, MLB_FEATURE, c)->values.count;
    MLB_CHECK(MLB_ALLOCATE(context, self->origin, features));
    MLB_CHECK(MLB_ALLOCATE(context, self->seen, self->first_value[features]));
    MLB_CHECK(MLB_ALLOCATE(context, self->first_column, (int64_t)features + 1));
    MLB_CHECK(MLB_ALLOCATE(context, self->value_column, self->first_value[features]));
    return mlb_row_buffer_init(&self->off_origin, context, features);
}

static int32_t value_count(const mlb_encoder *self, int32_t feature)
{
    return (int32_t)(self->first_value[feature + 1] - self->first_value[feature]);
}

static void lay_out_values(mlb_encoder *self, int32_t feature)
{
    const bool *seen = self->seen + self->first_value[feature];
    int32_t *columns = self->value_column + self->first_value[feature], shown = 0;
    for (int32_t v = 0; v < value_count(self, feature); v++)
        shown += seen[v];
    for (int32_t v = 0; v < value_count(self, feature); v++) {
        bool at_origin = shown == 2 && v == self->origin[feature];
        columns[v] = !seen[v] ? UNSEEN : at_origin ? AT_ORIGIN : self->width++;
    }
}

static void lay_out(mlb_encoder *self)
{
    for (int32_t c = 0; c < self->scaler.columns; c++) {
        bool nominal = value_count(self, c) > 0;
        if (!mlb_scaler_is_constant(&self->scaler, c)) {
            if (nominal)
                lay_out_values(self, c);
            else
                self->width++;
            if (nominal ? self->value_column[self->first_value[c]] != AT_ORIGIN
                        : self->origin[c] != 0)
                mlb_row_buffer_push(&self->off_origin, c, 0);
        }
        self->first_column[c + 1] = self->width;
    }
}

static void survey(mlb_encoder *self, const mlb_matrix *rows, int32_t *nonzero)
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

mlb_status mlb_encoder_fit(mlb_encoder *self, mlb_context *context, const mlb_dataset *data,
                           mlb_scale scale, bool centred)
{
    int32_t rows = data->features.rows, *nonzero = NULL;
    MLB_CHECK(mlb_scaler_fit(&self->scaler, context, &data->features, data->schema, scale));
    MLB_CHECK(allocate(self, context, data->schema));
    MLB_CHECK(MLB_ALLOCATE(context, nonzero, self->scaler.columns));
    survey(self, &data->features, nonzero);
    for (int32_t c = 0; c < self->scaler.columns; c++) {
        bool *seen = self->seen + self->first_value[c];
        if (value_count(self, c) > 0)
            seen[0] = nonzero[c] < rows;
        int32_t first_seen = 0;
        while (first_seen < value_count(self, c) && !seen[first_seen])
            first_seen++;
        self->origin[c] = centred && nonzero[c] > rows / 2 ? self->scaler.fill[c] : first_seen;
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

mlb_status mlb_encoder_transform(const mlb_encoder *self, mlb_context *context,
                                 const mlb_dataset *data, mlb_points *out)
{
    mlb_status status = MLB_OK;
    mlb_encoded_row encoded = {0};
    float largest = 0;
    *out = (mlb_points){.width = self->width};
    MLB_TRY(mlb_encoded_row_init(&encoded, context, self));
    for (int32_t r = 0; r < data->features.rows; r++) {
        mlb_vector point = mlb_encode_row(&encoded, self, mlb_matrix_row(&data->features, r));
        for (int32_t e = 0; e < point.count; e++)
            largest = MLB_MAX(largest, fabsf(point.values[e]));
        MLB_TRY(mlb_points_append(out, context, point));
    }
    if (largest > MLB_FARTHEST_COORDINATE || (largest < NEAREST_TRAINING && self->width > 0))
        status = refuse_magnitude(context, largest > 1 ? "large" : "small", largest);
cleanup:
    mlb_encoded_row_clear(&encoded);
    return status;
}

mlb_status mlb_encoder_columns_of(const mlb_encoder *self, mlb_context *context,
                                  const bool *features, bool **out)
{
    *out = NULL;
    if (!features)
        return MLB_OK;
    MLB_CHECK(MLB_ALLOCATE(context, *out, self->width));
    for (int32_t c = 0; c < self->scaler.columns; c++)
        for (int32_t column = self->first_column[c]; column < self->first_column[c + 1]; column++)
            (*out)[column] = features[c];
    return MLB_OK;
}

mlb_status mlb_encoder_serialize(mlb_encoder *self, mlb_archive *archive, const mlb_schema *schema)
{
    int32_t features = schema->counts[MLB_FEATURE];
    MLB_CHECK(mlb_archive_scaler(archive, schema, features, &self->scaler));
    if (archive->loading)
        MLB_CHECK(allocate(self, archive->context, schema));
    MLB_CHECK(mlb_archive_reals(archive, self->origin, features, MLB_FINITE));
    MLB_CHECK(mlb_archive_flags(archive, self->seen, self->first_value[features]));
    if (archive->loading)
        lay_out(self);
    return MLB_OK;
}

void mlb_encoder_clear(mlb_encoder *self)
{
    mlb_scaler_clear(&self->scaler);
    free(self->origin);
    free(self->seen);
    free(self->first_column);
    free(self->first_value);
    free(self->value_column);
    mlb_row_buffer_clear(&self->off_origin);
    *self = (mlb_encoder){0};
}

mlb_status mlb_encoded_row_init(mlb_encoded_row *self, mlb_context *context,
                                const mlb_encoder *encoder)
{
    int64_t room = (int64_t)encoder->scaler.columns + 1;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->point.columns, room));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->point.values, room));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->unseen_categories.columns, room));
    return MLB_ALLOCATE_ALIGNED(context, self->unseen_categories.values, room);
}

static inline void push(struct mlb_entries *self, int32_t column, float value)
{
    self->columns[self->count] = column;
    self->values[self->count] = value;
    self->count += value != 0;
}

static inline void encode_cell(mlb_encoded_row *self, const mlb_encoder *encoder, int32_t feature,
                               double value)
{
    int32_t first = encoder->first_column[feature],
            columns = encoder->first_column[feature + 1] - first;
    if (columns == 0)
        return;
    value = mlb_scaler_filled(&encoder->scaler, feature, value);
    if (value_count(encoder, feature) == 0) {
        double coordinate = (value - encoder->origin[feature]) / encoder->scaler.divisor[feature];
        push(&self->point, first,
             (float)MLB_MAX(-FARTHEST_QUERY, MLB_MIN(coordinate, FARTHEST_QUERY)));
        return;
    }
    int32_t column = value < value_count(encoder, feature)
                         ? encoder->value_column[encoder->first_value[feature] + (int64_t)value]
                         : UNSEEN;
    if (column >= 0) {
        push(&self->point, column, columns == 1 ? 1 : (float)M_SQRT1_2);
    } else if (column == UNSEEN) { /* midway between two values, or at the origin of more */
        push(&self->point, first, columns == 1 ? 0.5F : 0);
        push(&self->unseen_categories, first, columns == 1 ? 0.75F : 0.5F);
    }
}

mlb_vector mlb_encode_row(mlb_encoded_row *self, const mlb_encoder *encoder, mlb_row row)
{
    self->point.count = self->unseen_categories.count = 0;
    if (!row.columns || encoder->off_origin.count == 0) {
        for (int32_t e = 0; e < row.count; e++)
            encode_cell(self, encoder, mlb_row_column(row, e), row.values[e]);
    } else {
        mlb_row_pair cell = {.a = row, .b = mlb_row_buffer_view(&encoder->off_origin)};
        while (mlb_row_pair_next(&cell))
            encode_cell(self, encoder, cell.column, cell.in_a);
    }
    return (mlb_vector){self->point.count, self->point.columns, self->point.values};
}

float mlb_unseen_distance(const mlb_encoded_row *self, const bool *keep)
{
    float sum = 0;
    for (int32_t s = 0; s < self->unseen_categories.count; s++)
        sum += !keep || keep[self->unseen_categories.columns[s]] ? self->unseen_categories.values[s]
                                                                 : 0;
    return sum;
}

void mlb_encoded_row_clear(mlb_encoded_row *self)
{
    free(self->point.columns);
    free(self->point.values);
    free(self->unseen_categories.columns);
    free(self->unseen_categories.values);
}
