#include "validation/grid_search.h"

#include "core/memory.h"
#include "pipeline/registry.h"
#include "spec/options.h"
#include "split/by_column.h"
#include "validation/greedy.h"

static const char *const search_names[] = {"grid", "greedy", NULL};

const mlb_parameter mlb_selection_options[] = {
    {.name = "metric",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "macro_f1",
     .choices = mlb_metric_names,
     .placeholder = "NAME",
     .help = "the metric to rank pipelines by"},
    {.name = "search",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "grid",
     .choices = search_names,
     .placeholder = "grid|greedy",
     .help = "greedy takes stacked_mlknn's k1 from the best mlknn, and then tries each k2"},
    {0},
};

static mlb_status search(mlb_experiment *experiment, mlb_context *context,
                         const mlb_specs *candidates, const mlb_arguments *settings)
{
    mlb_specs *pipelines = &experiment->pipelines;
    mlb_status status = MLB_OK;
    mlb_greedy greedy = {0};
    MLB_TRY(
        mlb_greedy_begin(&greedy, context, candidates, mlb_searches_greedily(settings), pipelines));
    MLB_TRY(mlb_experiment_cross_validate(experiment, context));
    mlb_greedy_judge(&greedy, experiment, mlb_metric_option(settings));
    for (int32_t c = 0; c < candidates->count; c++)
        if (mlb_greedy_defers(&greedy, c) && mlb_greedy_wants(&greedy, c))
            MLB_TRY(mlb_specs_add_copy(pipelines, context, candidates->items[c]));
    MLB_TRY(mlb_experiment_cross_validate(experiment, context));
cleanup:
    mlb_greedy_clear(&greedy);
    return status;
}

/* The choice is made as the model will be judged: in order, or on the user's own folds if the rows
 * have two or more. */
static mlb_status plan_folds(mlb_context *context, const mlb_dataset *data,
                             const mlb_arguments *settings, mlb_split_plan *out)
{
    mlb_split_plan asked;
    MLB_CHECK(mlb_split_plan_from(context, settings, &asked));
    MLB_CHECK(mlb_inner_folds(context, data, out));
    out->order = asked.order;
    if (asked.fold_column)
        MLB_CHECK(mlb_split_by_fold_column(context, data, asked.fold_column, NULL, &asked.parts));
    if (asked.parts >= 2)
        *out = (mlb_split_plan){asked.parts, .fold_column = asked.fold_column};
    return MLB_OK;
}

mlb_status mlb_select(mlb_context *context, const mlb_specs *candidates, const mlb_dataset *data,
                      const mlb_arguments *settings, mlb_stream stream, const mlb_spec **out)
{
    *out = candidates->items[0];
    if (candidates->count == 1)
        return MLB_OK;
    mlb_metric metric = mlb_metric_option(settings);
    mlb_experiment experiment = {.data = data,
                                 .repeats = 1,
                                 .absent = mlb_absent_score_option(settings),
                                 .skip_ranking = !mlb_metric_ranks_scores(metric),
                                 .stream = mlb_stream_child(stream, "selection", 0)};
    MLB_CHECK(plan_folds(context, data, settings, &experiment.plan));
    if (experiment.plan.parts < 2)
        return MLB_FAIL(
            context, MLB_ERROR_DATA,
            "one row or group is too few to choose from a grid on; give one value, or add rows");
    mlb_status status = search(&experiment, context, candidates, settings);
    if (status == MLB_ERROR_DATA)
        mlb_prefix_error(context,
                         "choosing from the grid on %d inner folds: ", experiment.plan.parts);
    double least = NAN;
    for (int32_t c = 0; c < candidates->count && status == MLB_OK; c++) {
        int32_t place = mlb_specs_find(&experiment.pipelines, candidates->items[c]);
        if (place >= 0 && !(mlb_experiment_loss(&experiment, place, metric) >= least)) {
            least = mlb_experiment_loss(&experiment, place, metric);
            *out = candidates->items[c];
        }
    }
    mlb_experiment_clear(&experiment);
    return status;
}
