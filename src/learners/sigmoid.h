/* Platt scaling: the probability of a decision value d is 1 / (1 + exp(-(slope d + offset))). */
#ifndef MLB_LEARNERS_SIGMOID_H
#define MLB_LEARNERS_SIGMOID_H

#include <math.h>

#include "serialize/archive.h"

typedef struct mlb_sigmoid {
    double slope, offset;
} mlb_sigmoid;

#define MLB_PLAIN_SIGMOID ((mlb_sigmoid){1, 0})
/* A decision value that the plain sigmoid turns into exactly 1, and its negative into 0. */
#define MLB_CERTAIN 1000.0

/* Bounds the weights that a model file may hold, so that no sum of products overflows. */
#define MLB_LARGEST_WEIGHT 1e100

/* Maximises the likelihood of Platt's softened targets; both classes must occur, and `weights` may
 * be NULL. A NaN decision is left out, and the others of its class count for more, so that the
 * class shares stay. With `keep_order` a fit that would reverse the order of the decisions gives
 * way to a nearly flat one.
 */
mlb_sigmoid mlb_sigmoid_fit(const double *decisions, const int32_t *classes, const double *weights,
                            int32_t count, bool keep_order);

/* Those of `count` models that lie `stride` bytes apart, with the biases of their decision values
 * unless `first_bias` is NULL. */
mlb_status mlb_sigmoids_serialize(mlb_archive *archive, double *first_bias, mlb_sigmoid *first,
                                  size_t stride, int32_t count);

/* Turns log weights into probabilities, in place. */
void mlb_softmax(double *values, int32_t count);

static inline double mlb_sigmoid_apply(mlb_sigmoid self, double decision)
{
    return 1 / (1 + exp(-(self.slope * decision + self.offset)));
}

#endif
