/* Fitting and predicting in one line. Everything is freed when the test ends. */
#ifndef TESTS_FITTING_H
#define TESTS_FITTING_H

#include "pipeline/model.h"
#include "support/samples.h"

/* Scores as the values, and decisions as the labels, of a sample. */
sample predictions(const mlb_model *model, const mlb_dataset *queries);
const mlb_model *fitted(const mlb_dataset *data, const char *format, ...) MLB_PRINTF(2, 3);
sample fit_and_predict(const char *spec, sample training, sample queries);
/* The scores that thresholds are tuned on. */
sample oof_scores_of(const char *spec, const mlb_dataset *data);
void expect_same_predictions(sample a, sample b, double tolerance);

#endif
