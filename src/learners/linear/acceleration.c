#include "learners/linear/acceleration.h"

#include <math.h>

#include "core/memory.h"

enum { LANES = MLB_DUAL_LANES };

/* The gap cannot fall below about (rounding of a weight / share)^2. A share of 1 / 150 often keeps
 * it above the tolerance. */
#define LEAST_SHARE (1.0 / 64)
#define MOST_SHARE 0.5

#define EACH_LANE for (int lane = 0; lane < LANES; lane++)

static int64_t cells_of(const mlb_acceleration *self)
{
    return (int64_t)(self->design->width - 1) * LANES;
}

mlb_status mlb_acceleration_init(mlb_acceleration *self, mlb_context *context,
                                 const mlb_points *design)
{
    self->design = design;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->centres, cells_of(self)));
    return MLB_ALLOCATE_ALIGNED(context, self->previous, cells_of(self));
}

/* A row's squared length times its loss's curvature, in the mean weighted by the dual variables. */
static void estimate_conditions(const mlb_acceleration *self, const mlb_dual_pass *pass,
                                double *out)
{
    double sums[LANES] = {0}, totals[LANES] = {0};
    for (int32_t row = 0; row < self->design->count; row++) {
        EACH_LANE
        {
            double cost = fabsf(pass->rows[row].costs[lane]), dual = pass->rows[row].duals[lane];
            double curvature = pass->logistic ? dual * (1 - dual / MLB_MAX(cost, 1e-30)) : 2 * cost;
            sums[lane] += dual * curvature * pass->lengths[row];
            totals[lane] += dual;
        }
    }
    EACH_LANE out[lane] = sums[lane] / totals[lane];
}

void mlb_acceleration_start(mlb_acceleration *self, mlb_dual_pass *pass, const bool *chosen)
{
    double conditions[LANES];
    estimate_conditions(self, pass, conditions);
    EACH_LANE
    {
        if (chosen[lane])
            pass->shares[lane] = (float)fmax(LEAST_SHARE, fmin(MOST_SHARE, 0.5 / conditions[lane]));
    }
    if (self->started) /* every lane's centre has followed its weights */
        return;
    MLB_COPY(self->centres, pass->weights, cells_of(self));
    MLB_COPY(self->previous, pass->weights, cells_of(self));
    self->started = true;
}

/* That part is |w - sum over rows of sign(cost) dual x|^2 / 2. */
void mlb_acceleration_add_gaps(const mlb_acceleration *self, mlb_dual_pass *pass)
{
    const float *weights = pass->weights, *centres = self->centres;
    float squares[LANES] = {0};
    for (int64_t line = 0, end = self->started ? cells_of(self) : 0; line < end; line += LANES) {
        EACH_LANE
        {
            float offset = weights[line + lane] - centres[line + lane];
            squares[lane] += offset * offset;
        }
    }
    EACH_LANE
    {
        float strength = 1 / pass->shares[lane] - 1;
        if (strength > 0)
            pass->gaps[lane] += strength * strength * squares[lane] / 2;
    }
}

void mlb_acceleration_move(mlb_acceleration *self, mlb_dual_pass *pass, const bool *with_momentum)
{
    float *restrict weights = pass->weights, *restrict centres = self->centres,
                    *restrict previous = self->previous, momenta[LANES], pulls[LANES];
    EACH_LANE
    {
        float root = sqrtf(pass->shares[lane]);
        momenta[lane] = with_momentum[lane] ? (1 - root) / (1 + root) : 0;
        pulls[lane] = pass->running[lane] * (1 - pass->shares[lane]);
    }
    for (int64_t line = 0, end = self->started ? cells_of(self) : 0; line < end; line += LANES) {
        EACH_LANE
        {
            int64_t cell = line + lane;
            float weight = weights[cell],
                  centre = weight + momenta[lane] * (weight - previous[cell]);
            weights[cell] = weight + pulls[lane] * (centre - centres[cell]);
            previous[cell] = weight;
            centres[cell] = centre;
        }
    }
}

void mlb_acceleration_clear(mlb_acceleration *self)
{
    free(self->centres);
    free(self->previous);
}
