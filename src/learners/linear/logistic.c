/* Logistic regression: minimises |w|^2 / 2 + c * the summed log loss, with a free intercept. */
#include "learners/linear/train.h"

static mlb_status fit_many(void *state, mlb_context *context, const mlb_spec *spec,
                           const mlb_problem_set *problem_set)
{
    return mlb_linear_fit(state, context, &spec->arguments, problem_set,
                          (mlb_linear_kind){MLB_LOG_LOSS, .free_intercept = true});
}

static const mlb_parameter parameters[] = {
    MLB_COST_PARAMETER, MLB_BALANCED_PARAMETER, MLB_SCALE_PARAMETER, {0}};

const mlb_learner mlb_logistic = {
    .descriptor = {.name = "logistic",
                   .kind = MLB_LEARNER,
                   .revision = 2,
                   .summary = "L2-regularised logistic regression, for large or sparse data",
                   .citation = "Lin, Weng and Keerthi (2008), Trust region Newton method for "
                               "large-scale logistic regression",
                   .parameters = parameters},
    MLB_LINEAR_LEARNER(fit_many),
};
