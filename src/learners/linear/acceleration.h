/* The accelerated proximal point method, for lanes in which dual coordinate descent is slow.
 * Adding (1 / share - 1) |w - centre|^2 / 2 to the objective makes it as easy as if its costs were
 * multiplied by the share, and gives
 *
 *     w = (1 - share) centre + share x sum over rows of sign(cost) dual x.
 *
 * After each pass the centre moves to w, and beyond it by Nesterov's momentum. The intercept has a
 * proximal term of its own, and is left out here. */
#ifndef MLB_LEARNERS_LINEAR_ACCELERATION_H
#define MLB_LEARNERS_LINEAR_ACCELERATION_H

#include "learners/points.h"
#include "simd/kernels.h"

typedef struct mlb_acceleration {
    const mlb_points *design;
    bool started;              /* in some lane; the caller resets it before each solve */
    float *centres, *previous; /* laid out as the weights are */
} mlb_acceleration;

mlb_status mlb_acceleration_init(mlb_acceleration *self, mlb_context *context,
                                 const mlb_points *design);
/* Lowers the shares of the chosen lanes from 1. Their weights stay as they are. */
void mlb_acceleration_start(mlb_acceleration *self, mlb_dual_pass *pass, const bool *chosen);
/* After a pass: adds the proximal term's part to the duality gaps. */
void mlb_acceleration_add_gaps(const mlb_acceleration *self, mlb_dual_pass *pass);
/* Before the next: moves the centres of the running lanes, some with momentum. */
void mlb_acceleration_move(mlb_acceleration *self, mlb_dual_pass *pass, const bool *with_momentum);
void mlb_acceleration_clear(mlb_acceleration *self);

#endif
