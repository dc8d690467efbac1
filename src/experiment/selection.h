/* Searching a grid by cross-validation. */
#ifndef MLB_EXPERIMENT_SELECTION_H
#define MLB_EXPERIMENT_SELECTION_H

#include "experiment/experiment.h"

extern const mlb_parameter mlb_selection_options[];

/* Adds copies of the candidates to the experiment, and runs them. A greedy search runs a stacked
 * classifier's first layers as pipelines of their own, and then only the candidates on the best. */
mlb_status mlb_search_grid(mlb_experiment *experiment, mlb_context *context,
                           const mlb_specs *candidates, const mlb_arguments *settings);
/* The candidate that does best on five stratified folds of `data`; the first, on a tie. `settings`
 * has the selection, group and metric options. */
mlb_status mlb_select(mlb_context *context, const mlb_specs *candidates, const mlb_dataset *data,
                      const mlb_arguments *settings, mlb_stream stream, const mlb_spec **out);

static inline mlb_metric mlb_metric_option(const mlb_arguments *settings)
{
    return (mlb_metric)mlb_arguments_integer(settings, "metric");
}

#endif
