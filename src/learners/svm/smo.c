#include "learners/svm/smo.h"

#include <float.h>
#include <math.h>

#include "core/memory.h"

enum { STEPS_BETWEEN_CANCEL_CHECKS = 64 };
/* From this many rows, steps are over-relaxed and gains are estimated. In a small problem an exact
 * step often settles its pair for good. */
enum { FEWEST_ROWS_TO_RELAX = 256 };

#define OVER_RELAXATION 1.25

mlb_status mlb_smo_init(mlb_smo *self, mlb_context *context, int32_t most_rows)
{
    int64_t length = mlb_padded_length(most_rows);
    MLB_CHECK(MLB_ALLOCATE(context, self->bounds, length));
    MLB_CHECK(MLB_ALLOCATE(context, self->weights, length));
    MLB_CHECK(MLB_ALLOCATE(context, self->exact_residuals, length));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->arrays.residuals, length));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->arrays.rising, length));
    return MLB_ALLOCATE_ALIGNED(context, self->arrays.falling, length);
}

/* The bound or 0, whichever is higher. A branch on the sign would often mispredict. */
static inline double highest(const mlb_smo *self, int32_t row)
{
    return (self->bounds[row] + fabs(self->bounds[row])) / 2;
}

static inline double lowest(const mlb_smo *self, int32_t row)
{
    return (self->bounds[row] - fabs(self->bounds[row])) / 2;
}

static inline void set_weight(mlb_smo *self, int32_t row, double weight)
{
    static const float barriers[] = {INFINITY, 0}; /* a table, as a branch would often mispredict */
    self->weights[row] = weight;
    self->arrays.rising[row] = -barriers[weight < highest(self, row)];
    self->arrays.falling[row] = barriers[weight > lowest(self, row)];
}

/* Returns the step's length. */
static double move_pair(mlb_smo *self, int32_t riser, int32_t faller, float between)
{
    const mlb_smo_arrays *arrays = &self->arrays;
    double curvature = (double)arrays->diagonal[riser] + arrays->diagonal[faller] - 2.0 * between;
    double gap = (double)arrays->residuals[riser] - arrays->residuals[faller];
    double rise_room = highest(self, riser) - self->weights[riser];
    double fall_room = self->weights[faller] - lowest(self, faller);
    double step = self->relaxation * gap / MLB_MAX(curvature, MLB_LEAST_CURVATURE),
           room = MLB_MIN(rise_room, fall_room);
    step = MLB_MIN(step, room);
    const double risen[] = {self->weights[riser] + step, highest(self, riser)},
                 fallen[] = {self->weights[faller] - step, lowest(self, faller)};
    set_weight(self, riser, risen[step >= rise_room]);
    set_weight(self, faller, fallen[step >= fall_room]);
    return step;
}

static mlb_status recompute_residuals(mlb_smo *self, mlb_context *context, mlb_kernel_rows *kernel)
{
    int32_t count = kernel->open.table->count;
    double *exact = self->exact_residuals;
    for (int32_t r = 0; r < count; r++)
        exact[r] = mlb_smo_target(self, r);
    for (int32_t vector = 0; vector < count; vector++) {
        double weight = self->weights[vector];
        if (weight == 0)
            continue;
        MLB_CHECK(mlb_check_cancelled(context));
        const float *row = mlb_kernel_row(kernel, vector);
        for (int32_t r = 0; r < count; r++)
            exact[r] -= weight * row[r];
    }
    for (int32_t r = 0; r < count; r++)
        self->arrays.residuals[r] = (float)exact[r];
    return MLB_OK;
}

/* Steps until no pair is out of order by the tolerance. `*drift` estimates the error that rounding
 * has left in the float residuals, as a random walk. */
static mlb_status descend(mlb_smo *self, mlb_context *context, mlb_kernel_rows *kernel,
                          int64_t most_steps, double *drift)
{
    const mlb_learning_kernels *vector = &kernel->open.table->source->kernels;
    const mlb_smo_arrays *arrays = &self->arrays;
    double squares = 0;
    mlb_smo_choice riser = vector->step(arrays, arrays->diagonal, arrays->diagonal, 0);
    for (; riser.index >= 0 && self->steps < most_steps; self->steps++) {
        if (self->steps % STEPS_BETWEEN_CANCEL_CHECKS == 0)
            MLB_CHECK(mlb_check_cancelled(context));
        const float *rising_row = mlb_kernel_row(kernel, riser.index);
        mlb_smo_choice faller = vector->partner(arrays, riser.index, rising_row);
        self->converged = faller.value < MLB_SMO_TOLERANCE;
        if (self->converged || faller.index < 0)
            break;
        double step = move_pair(self, riser.index, faller.index, rising_row[faller.index]);
        double size = 1 + fabsf(riser.value) +
                      step * (arrays->diagonal[riser.index] + arrays->diagonal[faller.index]);
        squares += size * size;
        riser = vector->step(arrays, rising_row, mlb_kernel_row(kernel, faller.index), (float)step);
    }
    *drift = FLT_EPSILON / 2 * sqrt(squares);
    return MLB_OK;
}

/* The free variables' mean residual or, without any, the middle of what the others allow. */
static double find_bias(const mlb_smo *self, int32_t count)
{
    const mlb_smo_arrays *arrays = &self->arrays;
    float at_least = -FLT_MAX, at_most = FLT_MAX;
    double sum = 0;
    int32_t free_count = 0;
    for (int32_t r = 0; r < count; r++) {
        float residual = arrays->residuals[r];
        bool is_free = arrays->rising[r] == arrays->falling[r];
        at_least = MLB_MAX(at_least, residual + arrays->rising[r]);
        at_most = MLB_MIN(at_most, residual + arrays->falling[r]);
        sum += is_free * (double)residual;
        free_count += is_free;
    }
    return free_count ? sum / free_count : ((double)at_least + at_most) / 2;
}

/* What set_weight() does for every row, in a form that vectorises. */
static void start_from_zero(mlb_smo *self, int32_t count)
{
    int64_t length = self->arrays.length;
    const double *bounds = self->bounds;
    float *restrict residuals = self->arrays.residuals, *restrict rising = self->arrays.rising,
                    *restrict falling = self->arrays.falling;
    MLB_ZERO(self->bounds + count, length - count);
    MLB_ZERO(self->weights, length);
    for (int64_t r = 0; r < length; r++) {
        float bound = (float)bounds[r];
        residuals[r] = (bound > 0 ? 1.0F : 0) - (bound < 0 ? 1.0F : 0);
        rising[r] = bound > 0 ? 0 : -INFINITY;
        falling[r] = bound < 0 ? 0 : INFINITY;
    }
}

mlb_status mlb_smo_solve(mlb_smo *self, mlb_context *context, mlb_kernel_rows *kernel,
                         int64_t most_steps)
{
    int32_t count = kernel->open.table->count;
    self->arrays.length = kernel->open.length;
    self->arrays.diagonal = kernel->open.diagonal;
    bool large = count >= FEWEST_ROWS_TO_RELAX;
    self->arrays.estimates_gains = large && kernel->open.table->source->function.type == MLB_RBF;
    self->relaxation = large ? OVER_RELAXATION : 1;
    start_from_zero(self, count);
    self->steps = 0;
    for (;;) {
        double drift = 0;
        self->converged = false;
        MLB_CHECK(descend(self, context, kernel, most_steps, &drift));
        if (!(drift > MLB_SMO_TOLERANCE / 10))
            break;
        MLB_CHECK(recompute_residuals(self, context, kernel));
    }
    self->bias = find_bias(self, count);
    return MLB_OK;
}

void mlb_smo_clear(mlb_smo *self)
{
    free(self->bounds);
    free(self->weights);
    free(self->exact_residuals);
    free(self->arrays.residuals);
    free(self->arrays.rising);
    free(self->arrays.falling);
}
