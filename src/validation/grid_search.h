/* Searching a grid by cross-validation. */
#ifndef MLB_VALIDATION_GRID_SEARCH_H
#define MLB_VALIDATION_GRID_SEARCH_H

#include "validation/experiment.h"

extern const mlb_parameter mlb_selection_options[];

/* The candidate that does best on five stratified folds of `data`; the first, on a tie. `settings`
 * has the selection and metric options. */
mlb_status mlb_select(mlb_context *context, const mlb_specs *candidates, const mlb_dataset *data,
                      const mlb_arguments *settings, mlb_stream stream, const mlb_spec **out);

static inline mlb_metric mlb_metric_option(const mlb_arguments *settings)
{
    return (mlb_metric)mlb_arguments_integer(settings, "metric");
}

static inline bool mlb_searches_greedily(const mlb_arguments *settings)
{
    return mlb_arguments_integer(settings, "search") != 0;
}

#endif
