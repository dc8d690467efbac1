/* libsvm as an oracle, on kernels that are worked out from their definition. */
#ifndef TESTS_LIBSVM_H
#define TESTS_LIBSVM_H

#include "simd/learning.h"
#include "support/naive.h"

typedef struct oracle {
    sample training;
    mlb_scaler scaler;
    mlb_kernel_type kernel;
    double gamma, coef0, c;
    int32_t degree;
    bool balanced;
    const bool *columns;  /* NULL for all */
    const int32_t *chain; /* the first `known` of these labels are inputs too */
    int32_t known;
} oracle;

typedef struct oracle_answer {
    double objective;
    double *decisions; /* per query */
} oracle_answer;

/* With the defaults of svm. */
oracle oracle_for(sample training, mlb_scale scale);
/* Between row `a` of the training set and row `b` of `others`. */
double oracle_kernel(const oracle *self, int32_t a, sample others, int32_t b);
/* Learns `label` on the listed rows, which may repeat; NULL lists all. One class gives +-1000. */
oracle_answer oracle_solve(const oracle *self, const int32_t *rows, int32_t count, int32_t label,
                           sample queries);

#endif
