/* Newton's method with backtracking, after Lin, Lin and Weng (2007), A note on Platt's
 * probabilistic outputs for support vector machines. */
#include "learners/sigmoid.h"

enum { MOST_STEPS = 100, MOST_HALVINGS = 30 };

#define NEARLY_FLAT 1e-3

typedef struct {
    const double *decisions;
    const int32_t *classes;
    const double *row_weights; /* may be NULL */
    int32_t count;
    double targets[2], weights[2]; /* by class */
} evidence;

typedef struct {
    double loss;
    double by_slope, by_offset;                      /* the gradient */
    double slope_slope, slope_offset, offset_offset; /* the Hessian */
} expansion;

static expansion expand(const evidence *given, mlb_sigmoid at)
{
    const double ridge = 1e-12;
    expansion sums = {.slope_slope = ridge, .offset_offset = ridge};
    double products[2] = {1, 1}; /* one logarithm serves hundreds of terms */
    for (int32_t i = 0; i < given->count; i++) {
        double decision = given->decisions[i];
        if (isnan(decision))
            continue;
        int32_t class = given->classes[i];
        double z = at.slope * decision + at.offset, tail = exp(-fabs(z)), share = 1 / (1 + tail);
        double weight = given->weights[class] * (given->row_weights ? given->row_weights[i] : 1),
               target = given->targets[class];
        double miss = weight * ((z > 0 ? share : tail * share) - target);
        double curvature = weight * tail * share * share;
        sums.loss += weight * ((z > 0) - target) * z;
        if (given->row_weights)
            sums.loss += weight * log1p(tail);
        else
            products[class] *= 1 + tail;
        if (products[class] > 1e300) {
            sums.loss += weight * log(products[class]);
            products[class] = 1;
        }
        sums.by_slope += miss * decision;
        sums.by_offset += miss;
        sums.slope_slope += curvature * decision * decision;
        sums.slope_offset += curvature * decision;
        sums.offset_offset += curvature;
    }
    sums.loss += given->weights[0] * log(products[0]) + given->weights[1] * log(products[1]);
    return sums;
}

static mlb_sigmoid descend(const evidence *given, mlb_sigmoid at)
{
    expansion here = expand(given, at);
    for (int step = 0; step < MOST_STEPS; step++) {
        double determinant =
            here.slope_slope * here.offset_offset - here.slope_offset * here.slope_offset;
        mlb_sigmoid move = {
            (here.slope_offset * here.by_offset - here.offset_offset * here.by_slope) / determinant,
            (here.slope_offset * here.by_slope - here.slope_slope * here.by_offset) / determinant};
        double gain = -(here.by_slope * move.slope + here.by_offset * move.offset);
        if (!(determinant > 0 && gain > 1e-10))
            break;
        bool improved = false;
        for (int halvings = 0; halvings < MOST_HALVINGS && !improved; halvings++) {
            double length = ldexp(1, -halvings);
            mlb_sigmoid next = {at.slope + length * move.slope, at.offset + length * move.offset};
            expansion there = expand(given, next);
            improved = there.loss < here.loss - 1e-4 * length * gain;
            if (improved) {
                at = next;
                here = there;
            }
        }
        if (!improved)
            break;
    }
    return at;
}

mlb_sigmoid mlb_sigmoid_fit(const double *decisions, const int32_t *classes, const double *weights,
                            int32_t count, bool keep_order)
{
    double all[2] = {0, 0}, scored[2] = {0, 0}, sum = 0;
    for (int32_t i = 0; i < count; i++) {
        double weight = weights ? weights[i] : 1;
        all[classes[i]] += weight;
        if (!isnan(decisions[i])) {
            scored[classes[i]] += weight;
            sum += weight * decisions[i];
        }
    }
    evidence given = {
        decisions,
        classes,
        weights,
        count,
        {1 / (all[0] + 2), (all[1] + 1) / (all[1] + 2)},
        {scored[0] > 0 ? all[0] / scored[0] : 0, scored[1] > 0 ? all[1] / scored[1] : 0}};
    double prior = log((all[1] + 1) / (all[0] + 1));
    /* Centred on the unsmoothed prior, so that a cut there does not turn every row on. */
    mlb_sigmoid flat = {NEARLY_FLAT,
                        log(all[1] / all[0]) -
                            NEARLY_FLAT * (sum != 0 ? sum / (scored[0] + scored[1]) : 0)};
    if (scored[0] == 0 || scored[1] == 0)
        return flat;
    mlb_sigmoid fitted = descend(&given, (mlb_sigmoid){0, prior});
    return keep_order && fitted.slope <= 0 ? flat : fitted;
}

mlb_status mlb_sigmoids_serialize(mlb_archive *archive, double *first_bias, mlb_sigmoid *first,
                                  size_t stride, int32_t count)
{
    mlb_bounds bounds = MLB_WITHIN(MLB_LARGEST_WEIGHT);
    if (first_bias)
        MLB_CHECK(mlb_archive_field(archive, "biases", first_bias, stride, count, bounds));
    MLB_CHECK(mlb_archive_field(archive, "slopes", &first->slope, stride, count, bounds));
    return mlb_archive_field(archive, "offsets", &first->offset, stride, count, bounds);
}

void mlb_softmax(double *values, int32_t count)
{
    double largest = -INFINITY, sum = 0;
    for (int32_t i = 0; i < count; i++)
        largest = MLB_MAX(largest, values[i]);
    for (int32_t i = 0; i < count; i++)
        sum += values[i] = exp(values[i] - largest);
    for (int32_t i = 0; i < count; i++)
        values[i] /= sum;
}
