#include "data/encoder.h"

#include <float.h>

#include "core/memory.h"

enum { AT_ORIGIN = -1, UNSEEN = -2 };

#define LARGEST_COORDINATE 1e16 /* a larger one is clipped, so that its square fits a float */

mlb_status mlb_encoder_begin(mlb_encoder *self, mlb_context *context)
{
    int32_t features = self->scaler.columns;
    self->gain = 1;
    self->smallest = FLT_TRUE_MIN;
    MLB_CHECK(MLB_ALLOCATE(context, self->first_value, (int64_t)features + 1));
    MLB_CHECK(MLB_ALLOCATE(context, self->first_column, (int64_t)features + 1));
    MLB_CHECK(MLB_ALLOCATE(context, self->origin_column, features));
    return mlb_centring_init(&self->centring, context, features);
}

mlb_status mlb_encoder_list_values(mlb_encoder *self, mlb_context *context)
{
    int32_t features = self->scaler.columns;
    for (int32_t f = 0; f < features; f++)
        self->first_value[f + 1] += self->first_value[f];
    MLB_CHECK(MLB_ALLOCATE(context, self->seen, self->first_value[features]));
    return MLB_ALLOCATE(context, self->value_column, self->first_value[features]);
}

static void lay_out_values(mlb_encoder *self, int32_t feature)
{
    const bool *seen = self->seen + self->first_value[feature];
    int32_t *columns = self->value_column + self->first_value[feature], shown = 0;
    for (int32_t v = 0; v < mlb_encoder_values(self, feature); v++)
        shown += seen[v];
    self->origin_column[feature] = -1;
    for (int32_t v = 0; v < mlb_encoder_values(self, feature); v++) {
        bool is_origin = v == self->centring.origin[feature];
        columns[v] = !seen[v] ? UNSEEN : is_origin && shown == 2 ? AT_ORIGIN : self->width++;
        if (is_origin && columns[v] >= 0)
            self->origin_column[feature] = columns[v];
    }
}

void mlb_encoder_lay_out(mlb_encoder *self)
{
    for (int32_t f = 0; f < self->scaler.columns; f++) {
        if (!mlb_scaler_is_constant(&self->scaler, f)) {
            if (mlb_scaler_is_nominal(&self->scaler, f))
                lay_out_values(self, f);
            else
                self->width++;
        }
        self->first_column[f + 1] = self->width;
    }
}

void mlb_encoder_clear(mlb_encoder *self)
{
    mlb_scaler_clear(&self->scaler);
    mlb_centring_clear(&self->centring);
    free(self->seen);
    free(self->first_column);
    free(self->first_value);
    free(self->origin_column);
    free(self->value_column);
    *self = (mlb_encoder){0};
}

mlb_status mlb_encoded_row_init(mlb_encoded_row *self, mlb_context *context,
                                const mlb_encoder *encoder)
{
    int64_t room = (int64_t)encoder->scaler.columns + 1;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->point.columns, 2 * room));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->point.values, 2 * room));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->unseen_categories.columns, room));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->unseen_categories.values, room));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->cells.columns, room));
    return MLB_ALLOCATE_ALIGNED(context, self->cells.values, room);
}

static inline void push(struct mlb_entries *self, int32_t column, double value, float smallest)
{
    self->columns[self->count] = column;
    self->values[self->count] = (float)value;
    self->count += fabsf((float)value) >= smallest;
}

static inline void encode_category(struct mlb_entries *point, struct mlb_entries *unseen,
                                   const mlb_encoder *encoder, int32_t feature, double value)
{
    int32_t first = encoder->first_column[feature],
            columns = encoder->first_column[feature + 1] - first;
    int32_t column = value < mlb_encoder_values(encoder, feature)
                         ? encoder->value_column[encoder->first_value[feature] + (int64_t)value]
                         : UNSEEN;
    double gain = encoder->gain;
    if (encoder->origin_column[feature] >= 0)
        push(point, encoder->origin_column[feature], -gain * M_SQRT1_2, 0);
    if (column >= 0) {
        push(point, column, columns == 1 ? gain : gain * M_SQRT1_2, 0);
    } else if (columns == 1) { /* midway between the two values */
        push(point, first, gain / 2, 0);
        push(unseen, first, gain * gain * 0.75, 0);
    } else if (columns > 1) {
        push(unseen, first, gain * gain / 2, 0);
    }
}

void mlb_encode_row(mlb_encoded_row *self, const mlb_encoder *encoder, mlb_row row)
{
    const mlb_scaler *scaler = &encoder->scaler;
    mlb_centring_cells(&encoder->centring, scaler, row, &self->cells);
    /* Local copies stay in registers. */
    struct mlb_entries point = {0, self->point.columns, self->point.values};
    const mlb_row_buffer cells = self->cells;
    const float smallest = encoder->smallest;
    self->unseen_categories.count = 0;
    for (int32_t e = 0; e < cells.count; e++) {
        int32_t feature = cells.columns[e];
        if (mlb_scaler_is_nominal(scaler, feature)) {
            encode_category(&point, &self->unseen_categories, encoder, feature, cells.values[e]);
            continue;
        }
        double coordinate = encoder->gain * ((cells.values[e] - encoder->centring.origin[feature]) /
                                             scaler->divisor[feature]);
        if (fabs(coordinate) > LARGEST_COORDINATE)
            coordinate = copysign(LARGEST_COORDINATE, coordinate);
        push(&point, encoder->first_column[feature], coordinate, smallest);
    }
    self->point.count = point.count;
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
    mlb_row_buffer_clear(&self->cells);
}
