/* Distances and neighbours straight from their definition. */
#ifndef TESTS_NAIVE_H
#define TESTS_NAIVE_H

#include "data/scaler.h"
#include "support/samples.h"

/* The scaler gives divisors and fill values, which unit/scaler.c checks on their own. It is freed
 * when the test ends. */
mlb_scaler fitted_scaler(sample training, mlb_scale scale);
double naive_distance(const mlb_scaler *scaler, const int32_t *levels, const double *a,
                      const double *b);
/* queries x k, by sorting every distance. With `skip_self`, row i is not its own neighbour. */
int32_t *naive_neighbors(const mlb_scaler *scaler, sample references, sample queries,
                         bool skip_self, int32_t k);

#endif
