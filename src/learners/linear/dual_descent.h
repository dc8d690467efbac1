/* The problems of newton.h, with every penalty 1 but perhaps the intercept's, by dual coordinate
 * descent (Hsieh and others 2008; Yu, Huang and Lin 2011). The weights are kept as
 *
 *     w = sum over rows of sign(cost) dual x,
 *
 * and a step solves for one row's dual variable. MLB_DUAL_LANES lanes share every pass over the
 * rows, and no lane's result depends on another. The passes grow with a row's cost times its
 * squared length, so a slow lane is accelerated. One that would still need too many is given up,
 * for Newton's method to solve. */
#ifndef MLB_LEARNERS_LINEAR_DUAL_DESCENT_H
#define MLB_LEARNERS_LINEAR_DUAL_DESCENT_H

#include "learners/linear/acceleration.h"
#include "learners/linear/newton.h"

typedef struct mlb_dual_descent {
    const mlb_points *design; /* its last column is the constant 1 */
    mlb_loss loss;
    bool free_intercept;
    /* One per row of the design. The caller fills their costs before each solve: in a lane, both
     * signs occur or all are 0. */
    mlb_dual_row *rows;
    /* Also for the caller: later columns are ruled out, except the constant. They must come last in
     * each row, and still count in its length, which only shortens the steps. */
    int32_t column_ends[MLB_DUAL_LANES];
    /* Results: */
    float *weights; /* a line of MLB_DUAL_LANES per column */
    bool solved[MLB_DUAL_LANES];
    /* Working room: */
    mlb_kernels kernels;
    mlb_acceleration acceleration;
    float *lengths; /* squared, without the constant */
    double mean_length;
    int32_t *order, *visited;
    bool *has_cost;
} mlb_dual_descent;

/* Whether it is likely to be quicker than Newton's method. */
bool mlb_dual_descent_suits(const mlb_points *design);
double mlb_dual_descent_bytes(const mlb_points *design);
/* Set the first three fields and zero the rest. */
mlb_status mlb_dual_descent_init(mlb_dual_descent *self, mlb_context *context);
mlb_status mlb_dual_descent_solve(mlb_dual_descent *self, mlb_context *context);
/* x'w */
double mlb_dual_descent_margin(const mlb_dual_descent *self, int32_t row, int32_t lane);
void mlb_dual_descent_clear(mlb_dual_descent *self);

#endif
