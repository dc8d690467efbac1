/* Sequential minimal optimisation of the C-SVC dual, in the variables w_i = y_i alpha_i:
 *
 *     minimise  w'Kw / 2 - y'w   with  sum w = 0  and each w_i between 0 and y_i C_i.
 *
 * A step raises one variable and lowers another. The residual y - Kw is kept for every row, also
 * for those with C_i = 0, so a fold's held-out rows get their decision values for free. */
#ifndef MLB_LEARNERS_SVM_SMO_H
#define MLB_LEARNERS_SVM_SMO_H

#include "learners/svm/kernel_rows.h"

typedef struct mlb_smo {
    double *bounds; /* y_i C_i, for the caller to set; both signs must occur */
    double *weights, bias;
    int64_t steps;
    bool converged;
    mlb_smo_arrays arrays;
    double relaxation; /* a step's length over that which is best for its pair alone */
    double *exact_residuals;
} mlb_smo;

mlb_status mlb_smo_init(mlb_smo *self, mlb_context *context, int32_t most_rows);
/* Gives up, without failing, after `most_steps`. */
mlb_status mlb_smo_solve(mlb_smo *self, mlb_context *context, mlb_kernel_rows *kernel,
                         int64_t most_steps);
void mlb_smo_clear(mlb_smo *self);

static inline float mlb_smo_target(const mlb_smo *self, int32_t row)
{
    return (float)((self->bounds[row] > 0) - (self->bounds[row] < 0));
}

static inline double mlb_smo_decision(const mlb_smo *self, int32_t row)
{
    return (double)mlb_smo_target(self, row) - self->arrays.residuals[row] + self->bias;
}

#endif
