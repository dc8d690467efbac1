/* Row weights: which are allowed, and the rows that a fit sees. */
#ifndef MLB_DATA_WEIGHTS_H
#define MLB_DATA_WEIGHTS_H

#include "data/dataset.h"

#define MLB_WEIGHT_RULE "give a number from 0 to 1e12"

/* False unless the weight is allowed. One below 1e-12 becomes 0, since solvers work in floats. */
bool mlb_weight_accept(double *weight);
/* Takes a weight per row over, after a failure too. The data set is still being built. */
mlb_status mlb_dataset_set_weights(mlb_dataset *self, mlb_context *context, double *weights);
/* The rows that can be learned from: those whose weight is not 0. Often the data set itself. */
mlb_status mlb_dataset_training_rows(const mlb_dataset *self, mlb_context *context,
                                     mlb_dataset **out);

#endif
