#include "data/centring.h"

#include "core/memory.h"

mlb_status mlb_centring_init(mlb_centring *self, mlb_context *context, int32_t features)
{
    MLB_CHECK(MLB_ALLOCATE(context, self->origin, features));
    return mlb_row_buffer_init(&self->shifted, context, features);
}

void mlb_centring_finish(mlb_centring *self, const mlb_scaler *scaler)
{
    for (int32_t feature = 0; feature < scaler->columns; feature++)
        if (self->origin[feature] != 0 && !mlb_scaler_is_constant(scaler, feature))
            mlb_row_buffer_push(&self->shifted, feature, 0);
}

static inline int32_t keep_if_off_origin(const mlb_centring *self, const mlb_scaler *scaler,
                                         int32_t feature, double value, const mlb_row_buffer *out,
                                         int32_t count)
{
    value = mlb_scaler_filled(scaler, feature, value);
    out->columns[count] = feature;
    out->values[count] = value;
    return count + ((value != self->origin[feature]) & !mlb_scaler_is_constant(scaler, feature));
}

void mlb_centring_cells(const mlb_centring *self, const mlb_scaler *scaler, mlb_row row,
                        mlb_row_buffer *out)
{
    int32_t count = 0;
    if (!row.columns || self->shifted.count == 0) {
        for (int32_t e = 0; e < row.count; e++)
            count =
                keep_if_off_origin(self, scaler, mlb_row_column(row, e), row.values[e], out, count);
    } else {
        mlb_row_pair cell = {.a = row, .b = mlb_row_buffer_view(&self->shifted)};
        while (mlb_row_pair_next(&cell))
            count = keep_if_off_origin(self, scaler, cell.column, cell.in_a, out, count);
    }
    out->count = count;
}

void mlb_centring_clear(mlb_centring *self)
{
    free(self->origin);
    mlb_row_buffer_clear(&self->shifted);
}
