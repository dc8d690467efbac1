#ifndef MLB_LEARNERS_LINEAR_TRAIN_H
#define MLB_LEARNERS_LINEAR_TRAIN_H

#include "learners/linear/linear.h"
#include "learners/linear/newton.h"

typedef struct mlb_linear_kind {
    mlb_loss loss;
    bool free_intercept; /* else it is penalised like any weight */
} mlb_linear_kind;

mlb_status mlb_linear_fit(mlb_linear *self, mlb_context *context, const mlb_arguments *arguments,
                          const mlb_problem_set *problem_set, mlb_linear_kind kind);

#endif
