#include "learners/ridge/scaling.h"

#include "learners/ridge/relevance.h"

enum { FEWEST_RANKED_ROWS = 8, RANKED_ROWS = 256 };

/* The mid-ranks of a 0/1 column's two values are always half apart. */
#define RANK_GAP 0.5

static mlb_status mark_mapped(mlb_ridge_scaling *self, mlb_context *context,
                              const mlb_schema *schema)
{
    MLB_CHECK(MLB_ALLOCATE(context, self->mapped, schema->counts[MLB_FEATURE]));
    for (int32_t f = 0; f < schema->counts[MLB_FEATURE]; f++) {
        const mlb_column *column = mlb_schema_column(schema, MLB_FEATURE, f);
        self->mapped[f] = column->type == MLB_NUMERIC && !column->weighted;
    }
    return MLB_OK;
}

/* 0 stays 0, so sparse rows stay sparse. */
static mlb_row map_row(const mlb_ridge_scaling *self, mlb_row row, mlb_row_buffer *buffer)
{
    if (self->scale < MLB_RIDGE_RANK)
        return row;
    mlb_row_buffer_copy(buffer, row);
    if (self->scale == MLB_RIDGE_RANK)
        mlb_ranks_apply(&self->ranks, buffer);
    for (int32_t e = 0; self->scale != MLB_RIDGE_RANK && e < buffer->count; e++)
        if (self->mapped[buffer->columns[e]] && buffer->values[e] != 0)
            buffer->values[e] = copysign(log1p(fabs(buffer->values[e])) / M_LN2, buffer->values[e]);
    return mlb_row_buffer_view(buffer);
}

/* Gives the mapped rows of a range in turn. Dense ones are ranked a block at a time. */
typedef struct {
    const mlb_ridge_scaling *scaling;
    mlb_matrix rows, block;
    int32_t next;
    mlb_row_buffer buffer;
} row_mapper;

static mlb_status open_mapper(row_mapper *self, mlb_context *context,
                              const mlb_ridge_scaling *scaling, mlb_matrix rows)
{
    *self = (row_mapper){scaling, rows, .block.columns = rows.columns};
    if (scaling->scale == MLB_RIDGE_RANK && !rows.starts && rows.rows >= FEWEST_RANKED_ROWS)
        return MLB_ALLOCATE(context, self->block.values,
                            (int64_t)MLB_MIN(RANKED_ROWS, rows.rows) * rows.columns);
    return mlb_row_buffer_init(&self->buffer, context, rows.columns);
}

static mlb_row next_mapped_row(row_mapper *self)
{
    int32_t place = self->next % RANKED_ROWS, left = self->rows.rows - self->next;
    mlb_row row = mlb_matrix_row(&self->rows, self->next++);
    if (!self->block.values)
        return map_row(self->scaling, row, &self->buffer);
    if (place == 0) {
        self->block.rows = MLB_MIN(RANKED_ROWS, left);
        MLB_COPY(self->block.values, row.values, (int64_t)self->block.rows * row.count);
        mlb_ranks_apply_dense(&self->scaling->ranks, &self->block);
    }
    return mlb_matrix_row(&self->block, place);
}

static void close_mapper(row_mapper *self)
{
    free(self->block.values);
    mlb_row_buffer_clear(&self->buffer);
}

static mlb_status encode_training(mlb_ridge_scaling *self, mlb_context *context,
                                  const mlb_dataset *data, mlb_points *out)
{
    const mlb_matrix *rows = &data->features;
    mlb_status status = MLB_OK;
    mlb_dataset mapped = {.schema = data->schema, .targets = data->targets};
    row_mapper mapper = {0};
    MLB_TRY(mlb_check_budget(context, 3 * mlb_dataset_bytes(data), "scaling the features"));
    MLB_TRY(open_mapper(&mapper, context, self, *rows));
    MLB_TRY(mlb_matrix_begin(&mapped.features, context, rows->columns, rows->starts, rows->rows));
    for (int32_t r = 0; r < rows->rows; r++)
        MLB_TRY(mlb_matrix_append(&mapped.features, context, next_mapped_row(&mapper)));
    bool centred = self->scale < MLB_RIDGE_NONE || self->scale == MLB_RIDGE_RANK;
    MLB_TRY(mlb_encoder_fit(&self->encoder, context, &mapped,
                            (mlb_scale)MLB_MIN(self->scale, MLB_RIDGE_NONE), centred));
    MLB_TRY(mlb_encoder_transform(&self->encoder, context, &mapped, out));
cleanup:
    mlb_matrix_clear(&mapped.features);
    close_mapper(&mapper);
    return status;
}

/* Under tfidf a column's factor is 1 + ln((1 + n) / (1 + df)), as in the transform of that name. */
static void set_factors(mlb_ridge_scaling *self, const mlb_dataset *data, const mlb_points *points)
{
    const mlb_encoder *encoder = &self->encoder;
    double rows = 0;
    for (int32_t r = 0; self->scale == MLB_RIDGE_TFIDF && r < points->count; r++) {
        double weight = fmax(1, mlb_targets_weight(&data->targets, r));
        rows += weight;
        for (int64_t at = points->starts[r]; at < points->starts[r + 1]; at++)
            self->factors[points->columns[at]] += weight;
    }
    for (int32_t f = 0; f < encoder->scaler.columns; f++) {
        bool weighted = mlb_schema_column(data->schema, MLB_FEATURE, f)->weighted;
        for (int32_t c = encoder->first_column[f]; c < encoder->first_column[f + 1]; c++) {
            if (self->scale == MLB_RIDGE_TFIDF && !weighted)
                self->factors[c] = 1 + log((1 + rows) / (1 + self->factors[c]));
            else
                self->factors[c] =
                    self->scale == MLB_RIDGE_RANK && !weighted && !self->mapped[f] ? RANK_GAP : 1;
        }
    }
}

static float times_gain(const mlb_ridge_scaling *self, float value)
{
    double below = MLB_MIN(value * self->gain, MLB_FARTHEST_COORDINATE);
    return (float)MLB_MAX(below, -MLB_FARTHEST_COORDINATE);
}

/* Appends an encoded row, with its factors, the gain and the constant. */
static mlb_status append_point(const mlb_ridge_scaling *self, mlb_context *context,
                               mlb_vector point, mlb_points *out)
{
    double squares = 0;
    for (int32_t e = 0; self->scale == MLB_RIDGE_TFIDF && e < point.count; e++) {
        double value = point.values[e] * self->factors[point.columns[e]];
        squares += value * value;
    }
    double length = squares > 0 ? sqrt(squares) : 1;
    MLB_CHECK(mlb_points_append(out, context, point));
    float *values = out->values + out->starts[out->count - 1];
    for (int32_t e = 0; e < point.count; e++)
        values[e] = times_gain(self, (float)(values[e] * self->factors[point.columns[e]] / length));
    return mlb_points_extend(out, context, self->encoder.width, 1);
}

mlb_status mlb_ridge_scaling_fit(mlb_ridge_scaling *self, mlb_context *context,
                                 const mlb_dataset *data, bool relevance, mlb_points *out)
{
    mlb_status status = MLB_OK;
    mlb_points encoded = {0};
    self->gain = 1;
    MLB_TRY(mark_mapped(self, context, data->schema));
    if (self->scale == MLB_RIDGE_RANK)
        MLB_TRY(mlb_ranks_fit(&self->ranks, context, data));
    MLB_TRY(encode_training(self, context, data, &encoded));
    MLB_TRY(MLB_ALLOCATE(context, self->factors, encoded.width));
    set_factors(self, data, &encoded);
    if (relevance)
        MLB_TRY(mlb_multiply_by_relevance(self->factors, context, &encoded, &data->targets));
    *out = (mlb_points){.width = encoded.width + 1};
    for (int32_t r = 0; r < encoded.count; r++)
        MLB_TRY(append_point(self, context, mlb_points_get(&encoded, r), out));
cleanup:
    mlb_points_clear(&encoded);
    return status;
}

void mlb_ridge_scaling_set_gain(mlb_ridge_scaling *self, double gain, mlb_points *points)
{
    self->gain = gain;
    for (int64_t at = 0; at < mlb_points_stored(points); at++)
        if (points->columns[at] < self->encoder.width)
            points->values[at] = times_gain(self, points->values[at]);
}

mlb_status mlb_ridge_scaling_apply(const mlb_ridge_scaling *self, mlb_context *context,
                                   const mlb_matrix *rows, int32_t first, int32_t end,
                                   mlb_points *out)
{
    mlb_status status = MLB_OK;
    row_mapper mapper = {0};
    mlb_encoded_row encoded = {0};
    *out = (mlb_points){.width = self->encoder.width + 1};
    MLB_TRY(open_mapper(&mapper, context, self, mlb_matrix_range(rows, first, end)));
    MLB_TRY(mlb_encoded_row_init(&encoded, context, &self->encoder));
    for (int32_t r = first; r < end; r++) {
        mlb_row row = next_mapped_row(&mapper);
        MLB_TRY(append_point(self, context, mlb_encode_vector(&encoded, &self->encoder, row), out));
    }
cleanup:
    close_mapper(&mapper);
    mlb_encoded_row_clear(&encoded);
    return status;
}

/* Never more than 1, since with constant or irrelevant features the gain can be huge. */
double mlb_ridge_scaling_flag_length(const mlb_ridge_scaling *self)
{
    return fmin(1, self->gain * (self->scale == MLB_RIDGE_RANK ? RANK_GAP : 1));
}

mlb_status mlb_ridge_scaling_serialize(mlb_ridge_scaling *self, mlb_archive *archive,
                                       const mlb_schema *schema)
{
    double *gain = &self->gain;
    if (archive->loading)
        MLB_CHECK(mark_mapped(self, archive->context, schema));
    if (self->scale == MLB_RIDGE_RANK) {
        MLB_CHECK(mlb_archive_enter(archive, "ranks"));
        MLB_CHECK(mlb_ranks_serialize(&self->ranks, archive, schema));
        mlb_archive_leave(archive);
    }
    MLB_CHECK(mlb_encoder_serialize(&self->encoder, archive, schema));
    MLB_CHECK(mlb_archive_reals(archive, "factors", &self->factors, self->encoder.width,
                                (mlb_bounds){0, 100, false}));
    return mlb_archive_reals(archive, "gain", &gain, 1, (mlb_bounds){0, 1e100, false});
}

void mlb_ridge_scaling_clear(mlb_ridge_scaling *self)
{
    mlb_ranks_clear(&self->ranks);
    mlb_encoder_clear(&self->encoder);
    free(self->mapped);
    free(self->factors);
}
