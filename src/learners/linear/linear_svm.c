/* A linear SVM: minimises (|w|^2 + intercept^2) / 2 + c * the summed squared hinge loss. */
#include "learners/calibration_cv.h"
#include "learners/linear/train.h"

static mlb_status fit_many(void *state, mlb_context *context, const mlb_spec *spec,
                           const mlb_problem_set *problem_set)
{
    return mlb_linear_fit(state, context, &spec->arguments, problem_set,
                          (mlb_linear_kind){MLB_SQUARED_HINGE, .free_intercept = false});
}

static const mlb_parameter parameters[] = {MLB_COST_PARAMETER,
                                           MLB_BALANCED_PARAMETER,
                                           MLB_CALIBRATION_PARAMETER,
                                           MLB_SCALE_PARAMETER,
                                           {0}};

const mlb_learner mlb_linear_svm = {
    .descriptor = {.name = "linear_svm",
                   .kind = MLB_LEARNER,
                   .revision = 2,
                   .summary = "an L2-regularised linear SVM, for large or sparse data",
                   .citation = "Keerthi and DeCoste (2005), A modified finite Newton method for "
                               "fast solution of large scale linear SVMs",
                   .parameters = parameters},
    MLB_LINEAR_LEARNER(fit_many),
};
