/* The pipelines that compare ranks. */
#ifndef MLB_COMPARE_PORTFOLIO_H
#define MLB_COMPARE_PORTFOLIO_H

#include "data/dataset.h"
#include "spec/grid.h"

enum { MLB_BASELINE_COUNT = 2 };

extern const mlb_parameter mlb_compare_options[];
extern const char *const mlb_baseline_specs[MLB_BASELINE_COUNT];

/* Crosses the models and resamplers that the options name or, failing that, those that suit the
 * largest of the data sets. */
mlb_status mlb_portfolio(mlb_context *context, const char *const *options, int32_t count,
                         const mlb_dataset *const *datasets, mlb_specs *out);

#endif
