/* MLkNN's table: the probability of a label given that c of k neighbours have it.
 *
 *     score = a / (a + b),   a = P (s + A[c]) / (s (k + 1) + m),
 *                            b = (1 - P) (s + B[c]) / (s (k + 1) + n - m),
 *
 * with m positives among the n rows that know the label, and prior P = (s + m) / (2 s + n). A and B
 * count the training rows with and without the label that have c such neighbours, themselves left
 * out. */
#ifndef MLB_CLASSIFIERS_KNN_POSTERIOR_H
#define MLB_CLASSIFIERS_KNN_POSTERIOR_H

#include "data/targets.h"
#include "learners/learner.h"
#include "neighbors/cached_search.h"

typedef struct mlb_posterior {
    const mlb_targets *targets; /* of the training rows */
    int32_t k;
    double *table; /* (k + 1) x labels */
} mlb_posterior;

/* The caller frees `table`, after a failure too. */
mlb_status mlb_posterior_fit(mlb_posterior *self, mlb_context *context, const mlb_targets *targets,
                             const mlb_cached_lists *self_join, int32_t k, double smoothing);
/* Scores each training row by the table that a fit without it would give. The lists are longer
 * than k, and every cell is known. */
mlb_status mlb_posterior_leave_one_out(mlb_context *context, const mlb_targets *targets,
                                       const mlb_cached_lists *self_join, int32_t k,
                                       double smoothing, double *scores);
/* Fills rows x labels scores. */
mlb_status mlb_posterior_score(const mlb_posterior *self, mlb_context *context,
                               const mlb_neighbors *neighbors, double *scores);

/* The formula above, with `spread` for s (k + 1). */
static inline double mlb_bayes_rule(double with, double without, double m, double n, double s,
                                    double spread)
{
    double prior = (s + m) / (2 * s + n);
    double a = prior * ((s + with) / (spread + m));
    double b = (1 - prior) * ((s + without) / (spread + (n - m)));
    return a / (a + b);
}

#endif
