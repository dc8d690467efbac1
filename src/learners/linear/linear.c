/* Holding, storing and scoring linear models. */
#include "learners/linear/linear.h"

#include "core/memory.h"

static int32_t input_count(const mlb_linear *self)
{
    return self->frame.width +
           (mlb_views_chained(self->views) ? self->views->items[0].problems : 0);
}

mlb_status mlb_linear_allocate(mlb_linear *self, mlb_context *context)
{
    const mlb_views *views = self->views;
    self->inputs = input_count(self);
    MLB_CHECK(mlb_check_budget(context, 4.0 * self->inputs * views->models,
                               "the table of linear weights"));
    MLB_CHECK(MLB_ALLOCATE(context, self->weights, (int64_t)self->inputs * views->models));
    return MLB_ALLOCATE(context, self->models, views->models);
}

mlb_status mlb_linear_transfer(void *state, mlb_archive *archive, const mlb_arguments *arguments,
                               const mlb_schema *schema, const mlb_views *views)
{
    (void)arguments;
    mlb_linear *self = state;
    MLB_CHECK(mlb_frame_transfer(&self->frame, archive, schema));
    if (archive->loading) {
        self->views = views;
        MLB_CHECK(mlb_archive_expect(archive, (double)input_count(self) * views->models,
                                     sizeof *self->weights));
        MLB_CHECK(mlb_linear_allocate(self, archive->context));
    }
    MLB_CHECK(mlb_archive_floats(archive, self->weights, (int64_t)self->inputs * views->models,
                                 MLB_WITHIN(FLT_MAX)));
    for (int32_t m = 0; m < views->models; m++)
        MLB_CHECK(
            mlb_sigmoid_transfer(&self->models[m].sigmoid, archive, &self->models[m].intercept));
    return MLB_OK;
}

void mlb_linear_clear(void *state)
{
    mlb_linear *self = state;
    mlb_frame_clear(&self->frame);
    free(self->weights);
    free(self->models);
}

mlb_status mlb_linear_open(void *reader, mlb_context *context, const void *state)
{
    mlb_linear_reader *self = reader;
    self->linear = state;
    MLB_CHECK(mlb_placement_init(&self->placement, context, &self->linear->frame));
    return MLB_ALLOCATE_ALIGNED(context, self->margins,
                                (int64_t)MLB_QUERY_BLOCK * self->linear->views->models);
}

static void add_input(const mlb_linear_reader *self, int32_t query, int32_t input, double value,
                      int32_t first, int32_t end)
{
    int64_t models = self->linear->views->models;
    const float *restrict weights = self->linear->weights + input * models;
    double *restrict margins = self->margins + query * models;
    for (int32_t m = first; m < end; m++)
        margins[m] += value * weights[m];
}

void mlb_linear_load(void *reader, const mlb_matrix *queries, int32_t first, int32_t count)
{
    mlb_linear_reader *self = reader;
    int32_t models = self->linear->views->models;
    self->query_count = count;
    MLB_ZERO(self->margins, (int64_t)count * models);
    for (int32_t q = 0; q < count; q++) {
        mlb_vector point = mlb_placement_set(&self->placement, &self->linear->frame,
                                             mlb_matrix_row(queries, first + q));
        for (int32_t e = 0; e < point.count; e++)
            add_input(self, q, point.axes[e], point.values[e], 0, models);
    }
}

void mlb_linear_begin(void *reader, int32_t view)
{
    mlb_linear_reader *self = reader;
    self->view = &self->linear->views->items[view];
}

void mlb_linear_score(void *reader, int32_t problem, double *out)
{
    const mlb_linear_reader *self = reader;
    int32_t index = self->view->first_model + problem;
    struct mlb_linear_model model = self->linear->models[index];
    for (int64_t q = 0; q < self->query_count; q++)
        out[q] = mlb_sigmoid_apply(model.sigmoid,
                                   self->margins[q * self->linear->views->models + index] +
                                       model.intercept);
}

void mlb_linear_reveal(void *reader, int32_t problem, const bool *on)
{
    const mlb_linear_reader *self = reader;
    int32_t first = self->view->first_model;
    for (int32_t q = 0; q < self->query_count; q++)
        if (on[q])
            add_input(self, q, self->linear->frame.width + problem, 1, first + problem + 1,
                      first + self->view->problems);
}

void mlb_linear_close(void *reader)
{
    mlb_linear_reader *self = reader;
    mlb_placement_clear(&self->placement);
    free(self->margins);
}
