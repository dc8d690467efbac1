/* Holding, storing and scoring linear models. */
#include "learners/linear/linear.h"

#include "core/memory.h"
#include "learners/block_predictor.h"

static int32_t input_count(const mlb_linear *self)
{
    return self->encoder.width +
           (mlb_members_chained(self->members) ? self->members->items[0].problems : 0);
}

mlb_status mlb_linear_allocate(mlb_linear *self, mlb_context *context)
{
    const mlb_members *members = self->members;
    self->inputs = input_count(self);
    MLB_CHECK(mlb_check_budget(context, 4.0 * self->inputs * members->models,
                               "the table of linear weights"));
    MLB_CHECK(MLB_ALLOCATE(context, self->weights, (int64_t)self->inputs * members->models));
    return MLB_ALLOCATE(context, self->models, members->models);
}

mlb_status mlb_linear_serialize(void *state, mlb_archive *archive, const mlb_spec *spec,
                                mlb_schema *schema, const mlb_members *members)
{
    (void)spec;
    mlb_linear *self = state;
    MLB_CHECK(mlb_encoder_serialize(&self->encoder, archive, schema));
    if (archive->loading) {
        self->members = members;
        MLB_CHECK(mlb_archive_expect(archive, (4.0 * input_count(self) + 8) * members->models));
        MLB_CHECK(mlb_linear_allocate(self, archive->context));
    }
    MLB_CHECK(mlb_archive_floats(archive, "weights", &self->weights,
                                 (int64_t)self->inputs * members->models, MLB_WITHIN(FLT_MAX)));
    return mlb_sigmoids_serialize(archive, &self->models->intercept, &self->models->sigmoid,
                                  sizeof *self->models, members->models);
}

void mlb_linear_clear(void *state)
{
    mlb_linear *self = state;
    mlb_encoder_clear(&self->encoder);
    free(self->weights);
    free(self->models);
}

typedef struct {
    const mlb_linear *linear;
    const mlb_member *member;
    mlb_encoded_row encoded;
    int32_t query_count;
    double *margins; /* queries x models */
} linear_predictor;

static mlb_status open_predictor(void *predictor, mlb_context *context, const void *state)
{
    linear_predictor *self = predictor;
    self->linear = state;
    MLB_CHECK(mlb_encoded_row_init(&self->encoded, context, &self->linear->encoder));
    return MLB_ALLOCATE_ALIGNED(context, self->margins,
                                (int64_t)MLB_QUERY_BLOCK * self->linear->members->models);
}

static void add_input(const linear_predictor *self, int32_t query, int32_t input, double value,
                      int32_t first, int32_t end)
{
    int64_t models = self->linear->members->models;
    const float *restrict weights = self->linear->weights + input * models;
    double *restrict margins = self->margins + query * models;
    for (int32_t m = first; m < end; m++)
        margins[m] += value * weights[m];
}

static void set_queries(void *predictor, const mlb_matrix *queries, int32_t first, int32_t count)
{
    linear_predictor *self = predictor;
    int32_t models = self->linear->members->models;
    self->query_count = count;
    MLB_ZERO(self->margins, (int64_t)count * models);
    for (int32_t q = 0; q < count; q++) {
        mlb_vector point = mlb_encode_vector(&self->encoded, &self->linear->encoder,
                                             mlb_matrix_row(queries, first + q));
        for (int32_t e = 0; e < point.count; e++)
            add_input(self, q, point.columns[e], point.values[e], 0, models);
    }
}

static void set_member(void *predictor, int32_t member)
{
    linear_predictor *self = predictor;
    self->member = &self->linear->members->items[member];
}

static void score(void *predictor, int32_t problem, double *out)
{
    const linear_predictor *self = predictor;
    int32_t index = self->member->first_model + problem;
    struct mlb_linear_model model = self->linear->models[index];
    for (int64_t q = 0; q < self->query_count; q++)
        out[q] = mlb_sigmoid_apply(model.sigmoid,
                                   self->margins[q * self->linear->members->models + index] +
                                       model.intercept);
}

static void add_decisions(void *predictor, int32_t problem, const bool *on)
{
    const linear_predictor *self = predictor;
    int32_t first = self->member->first_model;
    for (int32_t q = 0; q < self->query_count; q++)
        if (on[q])
            add_input(self, q, self->linear->encoder.width + problem, 1, first + problem + 1,
                      first + self->member->problems);
}

static void close_predictor(void *predictor)
{
    linear_predictor *self = predictor;
    mlb_encoded_row_clear(&self->encoded);
    free(self->margins);
}

mlb_status mlb_linear_predict_many(const void *state, mlb_context *context,
                                   const mlb_matrix *queries, mlb_listener listener)
{
    static const mlb_block_predictor methods = {
        sizeof(linear_predictor), open_predictor, set_queries, set_member, score, add_decisions,
        close_predictor};
    return mlb_predict_in_blocks(&methods, context, state, ((const mlb_linear *)state)->members,
                                 queries, listener);
}
