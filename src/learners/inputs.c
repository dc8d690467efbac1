#include "learners/inputs.h"

#include "data/serialize.h"

#define LARGEST_VALUE 1e50 /* a scaled value is clipped to this, so that its square is finite */

mlb_row mlb_inputs_row(const mlb_inputs *self, mlb_row row)
{
    mlb_row_buffer *out = self->cells;
    mlb_centring_cells(&self->centring, &self->scaler, row, out);
    int32_t count = 0;
    for (int32_t e = 0; e < out->count; e++) {
        int32_t c = out->columns[e];
        double value = out->values[e];
        if (self->categories[c] == 0)
            value = fmax(
                -LARGEST_VALUE,
                fmin((value - self->centring.origin[c]) / self->scaler.divisor[c], LARGEST_VALUE));
        else if (!mlb_scaler_is_nominal(&self->scaler, c))
            value = value > 0.5;
        out->columns[count] = c;
        out->values[count] = value;
        count += value != 0;
    }
    out->count = count;
    return mlb_row_buffer_view(out);
}

/* Completes the inputs from the features' scaler and whether each holds only 0 and 1. */
static mlb_status build(mlb_inputs *self, mlb_context *context, const mlb_schema *schema,
                        const mlb_scaler *features, const bool *binary, int32_t labels)
{
    mlb_scaler *scaler = &self->scaler;
    MLB_CHECK(mlb_scaler_widen(features, context, labels, scaler));
    MLB_CHECK(MLB_ALLOCATE(context, self->categories, scaler->columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->first_slot, (int64_t)scaler->columns + 1));
    MLB_CHECK(mlb_centring_init(&self->centring, context, scaler->columns));
    for (int32_t c = 0; c < scaler->columns; c++) {
        int32_t values =
            c < features->columns ? mlb_schema_column(schema, MLB_FEATURE, c)->values.count : 2;
        self->categories[c] = values == 0 && binary[c] ? 2 : values;
        self->first_slot[c + 1] =
            self->first_slot[c] + (self->categories[c] ? self->categories[c] : 2);
        /* Only a column far from 0 is centred, so that sparse rows stay sparse. */
        if (self->categories[c] == 0 && fabs(scaler->fill[c]) > scaler->divisor[c])
            self->centring.origin[c] = scaler->fill[c];
    }
    mlb_centring_finish(&self->centring, scaler);
    return MLB_OK;
}

mlb_status mlb_inputs_fit(mlb_inputs *self, mlb_context *context, const mlb_dataset *data,
                          const mlb_dataset *original, mlb_scale scale, int32_t labels)
{
    /* A resampler's fractions must not turn a 0/1 column into a numeric one. */
    const mlb_matrix *rows = &original->features;
    mlb_status status = MLB_OK;
    mlb_scaler features = {0};
    bool *binary = NULL;
    MLB_TRY(mlb_scaler_fit_weighted(&features, context, data, scale));
    MLB_TRY(MLB_ALLOCATE(context, binary, rows->columns));
    memset(binary, true, (size_t)rows->columns);
    for (int32_t r = 0; r < rows->rows; r++) {
        mlb_row row = mlb_matrix_row(rows, r);
        for (int32_t e = 0; e < row.count; e++)
            if (row.values[e] != 0 && row.values[e] != 1 && !isnan(row.values[e]))
                binary[mlb_row_column(row, e)] = false;
    }
    MLB_TRY(build(self, context, data->schema, &features, binary, labels));
cleanup:
    mlb_scaler_clear(&features);
    free(binary);
    return status;
}

mlb_status mlb_inputs_serialize(mlb_inputs *self, mlb_archive *archive, const mlb_schema *schema,
                                int32_t labels)
{
    int32_t count = schema->counts[MLB_FEATURE];
    mlb_status status = MLB_OK;
    mlb_scaler loaded = {0};
    bool *binary = NULL;
    MLB_TRY(MLB_ALLOCATE(archive->context, binary, count));
    for (int32_t f = 0; !archive->loading && f < count; f++)
        binary[f] = self->categories[f] == 2;
    MLB_TRY(mlb_archive_scaler(archive, schema, count, archive->loading ? &loaded : &self->scaler));
    MLB_TRY(mlb_archive_flags(archive, "binary", &binary, count));
    if (archive->loading)
        MLB_TRY(build(self, archive->context, schema, &loaded, binary, labels));
cleanup:
    mlb_scaler_clear(&loaded);
    free(binary);
    return status;
}

void mlb_inputs_clear(mlb_inputs *self)
{
    mlb_scaler_clear(&self->scaler);
    mlb_centring_clear(&self->centring);
    free(self->categories);
    free(self->first_slot);
}
