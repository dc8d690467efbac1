/* Scores a batch of queries: all of a member's problems at once, or a chain's one by one. */
#include "learners/ridge/predict.h"

#include "core/parallel.h"
#include "learners/ridge/kernel.h"
#include "learners/ridge/model.h"
#include "linalg/product.h"

enum { MOST_BATCH_ROWS = 480, MOST_BATCH_CELLS = 1 << 21, CACHED_ROWS = 48 };

typedef struct {
    const mlb_ridge_models *models;
    const mlb_matrix *queries;
    mlb_listener listener;
    mlb_dense coefficients; /* under the Laplace kernel, in double */
} prediction;

typedef struct {
    const prediction *shared;
    const mlb_member *member;
    mlb_points points, design, basis;
    mlb_labels decided; /* the labels that a chain has turned on */
    mlb_dense kernel_values, values;
    double *probabilities; /* queries x problems, then the listener's scratch */
} batch;

static void add_linear_terms(batch *self, const mlb_points *queries, int32_t first_model)
{
    const mlb_ridge_models *models = self->shared->models;
    for (int32_t q = 0; q < queries->count; q++) {
        mlb_vector point = mlb_points_get(queries, q);
        double *restrict values = mlb_dense_at(self->values, q, 0);
        for (int32_t e = 0; e < point.count; e++) {
            const float *restrict weights = models->coefficients +
                                            (int64_t)point.columns[e] * models->members->models +
                                            first_model;
            for (int32_t m = 0; m < self->values.columns; m++)
                values[m] += (double)point.values[e] * weights[m];
        }
    }
}

static mlb_status add_kernel_terms(batch *self, mlb_context *context, const mlb_points *queries,
                                   int32_t problem)
{
    const mlb_ridge_models *models = self->shared->models;
    int32_t inputs = mlb_ridge_inputs(models);
    mlb_ridge_design design = {&models->basis, {0}, self->member, &models->basis_labels, problem};
    mlb_dense coefficients =
        mlb_dense_part(self->shared->coefficients, 0, self->member->first_model + problem, inputs,
                       self->values.columns);
    /* With few problems the time goes to the kernel values, which should then stay in the cache. */
    int32_t most = MLB_MIN(queries->count,
                           coefficients.columns <= CACHED_ROWS ? CACHED_ROWS : MOST_BATCH_ROWS);
    mlb_status status = MLB_OK;
    const mlb_points *basis = NULL;
    mlb_ridge_kernel kernel = {0};
    MLB_TRY(mlb_ridge_design_points(models, context, design, &self->basis, &basis));
    MLB_TRY(mlb_ridge_kernel_init(&kernel, context, basis, true));
    if (!self->kernel_values.cells)
        MLB_TRY(mlb_dense_reset(&self->kernel_values, context, most, inputs));
    for (int32_t first = 0; first < queries->count; first += most) {
        mlb_points part = *queries;
        part.starts += first;
        part.count = MLB_MIN(most, queries->count - first);
        mlb_dense kernel_values = mlb_dense_rows(self->kernel_values, 0, part.count);
        MLB_TRY(mlb_ridge_kernel_fill(&kernel, context, &part, NULL, kernel_values));
        MLB_TRY(mlb_add_product(context, mlb_dense_rows(self->values, first, part.count), 1,
                                kernel_values, coefficients));
    }
cleanup:
    mlb_ridge_kernel_clear(&kernel);
    return status;
}

static mlb_status predict_problems(batch *self, mlb_context *context, int32_t first, int32_t count)
{
    const mlb_ridge_models *models = self->shared->models;
    const mlb_member *member = self->member;
    mlb_ridge_design design = {&self->points, {0}, member, &self->decided, first};
    const mlb_points *queries = NULL;
    MLB_CHECK(mlb_check_cancelled(context));
    MLB_CHECK(mlb_ridge_design_points(models, context, design, &self->design, &queries));
    MLB_CHECK(mlb_dense_reset(&self->values, context, queries->count, count));
    if (models->laplace)
        MLB_CHECK(add_kernel_terms(self, context, queries, first));
    else
        add_linear_terms(self, queries, member->first_model + first);
    for (int64_t q = 0; q < queries->count; q++) {
        for (int32_t p = first; p < first + count; p++) {
            struct mlb_ridge_model model = models->items[member->first_model + p];
            self->probabilities[q * member->problems + mlb_member_label(member, p)] =
                mlb_sigmoid_apply(model.sigmoid,
                                  2 * *mlb_dense_at(self->values, q, p - first) + model.bias);
        }
    }
    return MLB_OK;
}

/* A chain goes by its own decisions at 0.5, whatever the threshold. */
static mlb_status predict_chain(batch *self, mlb_context *context)
{
    int32_t labels = self->member->problems, *on = NULL;
    mlb_status status = MLB_OK;
    MLB_ZERO(self->probabilities, (int64_t)self->points.count * labels);
    MLB_TRY(MLB_ALLOCATE(context, on, labels));
    for (int32_t problem = 0; problem < labels; problem++) {
        mlb_labels_clear(&self->decided);
        MLB_TRY(mlb_labels_begin(&self->decided, context, labels));
        for (int64_t q = 0; q < self->points.count; q++) {
            mlb_labelset set = {0, on};
            for (int32_t l = 0; l < labels; l++)
                if (self->probabilities[q * labels + l] > 0.5)
                    on[set.count++] = l;
            MLB_TRY(mlb_labels_append(&self->decided, context, set));
        }
        MLB_TRY(predict_problems(self, context, problem, 1));
    }
cleanup:
    free(on);
    return status;
}

static mlb_status predict_range(mlb_context *context, void *all, int32_t first, int32_t end)
{
    const prediction *shared = all;
    const mlb_members *members = shared->models->members;
    int64_t problems = members->items[0].problems, cells = (end - first) * problems;
    mlb_status status = MLB_OK;
    batch self = {.shared = shared};
    MLB_TRY(mlb_ridge_scaling_apply(&shared->models->scaling, context, shared->queries, first, end,
                                    &self.points));
    MLB_TRY(MLB_ALLOCATE(context, self.probabilities, cells + shared->listener.scratch_size));
    for (int32_t m = 0; m < members->count; m++) {
        self.member = &members->items[m];
        MLB_TRY(self.member->chain ? predict_chain(&self, context)
                                   : predict_problems(&self, context, 0, self.member->problems));
        for (int32_t q = 0; q < end - first; q++)
            shared->listener.on_scores(shared->listener.user,
                                       (mlb_member_scores){first + q, m,
                                                           self.probabilities + q * problems,
                                                           self.probabilities + cells});
    }
cleanup:
    mlb_points_clear(&self.points);
    mlb_points_clear(&self.design);
    mlb_points_clear(&self.basis);
    mlb_labels_clear(&self.decided);
    free(self.kernel_values.cells);
    free(self.values.cells);
    free(self.probabilities);
    return status;
}

mlb_status mlb_ridge_predict_many(const void *state, mlb_context *context,
                                  const mlb_matrix *queries, mlb_listener listener)
{
    const mlb_ridge_models *models = state;
    int32_t count = models->members->models,
            rows = MLB_MIN(MOST_BATCH_ROWS, MOST_BATCH_CELLS / models->members->items[0].problems);
    prediction self = {models, queries, .listener = listener};
    if (models->laplace)
        MLB_CHECK(mlb_dense_reset(&self.coefficients, context, mlb_ridge_inputs(models), count));
    for (int64_t input = 0; input < self.coefficients.rows; input++)
        for (int32_t m = 0; m < count; m++)
            *mlb_dense_at(self.coefficients, input, m) = models->coefficients[input * count + m];
    mlb_status status = mlb_parallel_ranges(context, "Predicting", queries->rows, MLB_MAX(1, rows),
                                            predict_range, &self);
    free(self.coefficients.cells);
    return status;
}
