#include "learners/ridge/kernel.h"

#include "core/parallel.h"

enum { STRIP = MLB_GRAM_STRIP, GRAIN = 16 * STRIP };

mlb_status mlb_ridge_kernel_init(mlb_ridge_kernel *self, mlb_context *context,
                                 const mlb_points *basis, bool laplace)
{
    *self = (mlb_ridge_kernel){.gram = {.points = basis,
                                        .count = basis->count,
                                        .form = mlb_gram_choose(basis, false),
                                        .term = laplace ? MLB_ABSOLUTE_GAP : MLB_PRODUCT}};
    MLB_CHECK(mlb_kernels_choose(context, &self->kernels));
    MLB_CHECK(mlb_gram_pack(&self->gram, context));
    return mlb_column_mask_init(&self->mask, context, &self->gram, NULL);
}

typedef struct pass {
    const mlb_ridge_kernel *kernel;
    const mlb_points *points;
    const int32_t *rows;
    /* Gets one row's distances or products, which it may overwrite. */
    void (*use)(const struct pass *self, int32_t row, float *values);
    mlb_dense out;
    const double *weights;
} pass;

static mlb_status measure_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const pass *self = shared;
    const mlb_ridge_kernel *kernel = self->kernel;
    int64_t stride = mlb_padded_length(kernel->gram.count);
    mlb_status status = MLB_OK;
    mlb_gram_workspace workspace = {0};
    float *values = NULL;
    MLB_TRY(mlb_gram_workspace_init(&workspace, context, &kernel->gram, &kernel->kernels.learning));
    MLB_TRY(MLB_ALLOCATE_ALIGNED(context, values, STRIP * stride));
    for (; first < end; first += STRIP) {
        mlb_vector queries[STRIP];
        int32_t count = MLB_MIN(STRIP, end - first);
        for (int32_t q = 0; q < count; q++)
            queries[q] =
                mlb_points_get(self->points, self->rows ? self->rows[first + q] : first + q);
        mlb_gram_workspace_measure(&workspace, &kernel->mask, queries, count, values);
        for (int32_t q = 0; q < count; q++)
            self->use(self, first + q, values + q * stride);
    }
cleanup:
    mlb_gram_workspace_clear(&workspace);
    free(values);
    return status;
}

static void store_kernel(const pass *self, int32_t row, float *values)
{
    const mlb_gram *gram = &self->kernel->gram;
    double *out = mlb_dense_at(self->out, row, 0);
    if (gram->term == MLB_ABSOLUTE_GAP)
        self->kernel->kernels.learning.apply((mlb_kernel_function){MLB_RBF, .gamma = 1}, values,
                                             mlb_padded_length(gram->count));
    for (int32_t c = 0; c < gram->count; c++)
        out[c] = values[c];
    for (int32_t c = gram->count; c < self->out.columns; c++)
        out[c] = 1;
}

mlb_status mlb_ridge_kernel_fill(const mlb_ridge_kernel *self, mlb_context *context,
                                 const mlb_points *points, const int32_t *rows, mlb_dense out)
{
    return mlb_parallel_ranges(context, NULL, out.rows, GRAIN, measure_range,
                               &(pass){self, points, rows, store_kernel, .out = out});
}

static void store_sum(const pass *self, int32_t row, float *values)
{
    double sum = 0;
    for (int32_t c = 0; c < self->kernel->gram.count; c++)
        sum += self->weights ? self->weights[c] * values[c] : values[c];
    *mlb_dense_at(self->out, row, 0) = sum;
}

mlb_status mlb_ridge_kernel_mean_distance(const mlb_ridge_kernel *self, mlb_context *context,
                                          const double *weights, double *out)
{
    pass sums = {self, self->gram.points, .use = store_sum, .weights = weights};
    mlb_status status = MLB_OK;
    double total = 0, sum = 0;
    MLB_TRY(mlb_dense_reset(&sums.out, context, self->gram.count, 1));
    MLB_TRY(mlb_parallel_ranges(context, NULL, self->gram.count, GRAIN, measure_range, &sums));
    for (int32_t row = 0; row < self->gram.count; row++) {
        total += weights ? weights[row] : 1;
        sum += (weights ? weights[row] : 1) * sums.out.cells[row];
    }
    *out = sum / (total * total);
cleanup:
    free(sums.out.cells);
    return status;
}

void mlb_ridge_kernel_clear(mlb_ridge_kernel *self)
{
    mlb_column_mask_clear(&self->mask);
    mlb_gram_clear(&self->gram);
}
