#include "experiment/selection.h"

#include "core/memory.h"
#include "pipeline/model.h"
#include "pipeline/registry.h"
#include "spec/options.h"

enum { SEARCH_GRID, SEARCH_GREEDY };
static const char *const search_names[] = {"grid", "greedy", NULL};

const mlb_parameter mlb_selection_options[] = {
    {.name = "metric",
     .type = MLB_PARAMETER_CHOICE,
     .fallback = "macro_f1",
     .choices = mlb_metric_names,
     .placeholder = "NAME",
     .help = "the metric to rank pipelines by"},
    {.name = "search",
     .type = MLB_PARAMETER_CHOICE,
     .fallback = "grid",
     .choices = search_names,
     .placeholder = "grid|greedy",
     .help = "greedy takes stacked_mlknn's k1 from the best mlknn, and then tries each k2"},
    {0},
};

static int32_t find_spec(const mlb_specs *specs, const mlb_spec *wanted)
{
    for (int32_t p = 0; p < specs->count; p++)
        if (mlb_spec_equal(specs->items[p], wanted))
            return p;
    return -1;
}

static mlb_status add_copy(mlb_specs *specs, mlb_context *context, const mlb_spec *spec)
{
    mlb_spec *copy = NULL;
    MLB_CHECK(mlb_spec_copy(spec, context, &mlb_algorithms, &copy));
    return mlb_specs_add(specs, context, copy);
}

static bool is_stacked(const mlb_spec *spec)
{
    return ((const mlb_classifier *)spec->descriptor)->second_layer_k != NULL;
}

/* Adds the mlknn that is a stacked spec's first layer, and gives its place. */
static mlb_status add_first_layer(mlb_specs *specs, mlb_context *context, const mlb_spec *stacked,
                                  int32_t *place)
{
    mlb_status status = MLB_OK;
    mlb_spec *from = NULL, *layer = NULL;
    MLB_TRY(mlb_spec_copy(stacked, context, &mlb_algorithms, &from));
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, "mlknn", &layer));
    for (mlb_argument *to = layer->arguments.items;
         to < layer->arguments.items + layer->arguments.count; to++) {
        const mlb_parameter *parameter = to->parameter;
        bool is_k = strcmp(parameter->name, layer->descriptor->neighbors_parameter) == 0;
        mlb_argument *taken = (mlb_argument *)mlb_arguments_get(
            &from->arguments, is_k ? from->descriptor->neighbors_parameter : parameter->name);
        *to = *taken;
        to->parameter = parameter;
        taken->spec = NULL;
    }
    MLB_TRY(add_copy(specs, context, layer));
    *place = find_spec(specs, layer);
cleanup:
    mlb_spec_free(from);
    mlb_spec_free(layer);
    return status;
}

/* Whether no candidate that differs only in its k values has a better first layer. */
static bool has_best_first_layer(const mlb_specs *candidates, int32_t candidate,
                                 const int32_t *layer_of, const double *losses)
{
    const mlb_spec *spec = candidates->items[candidate];
    const char *const sizes[] = {spec->descriptor->neighbors_parameter,
                                 ((const mlb_classifier *)spec->descriptor)->second_layer_k, NULL};
    for (int32_t c = 0; c < candidates->count; c++) {
        bool better = losses[c] < losses[candidate] ||
                      (losses[c] == losses[candidate] && layer_of[c] < layer_of[candidate]);
        if (better && mlb_spec_equal_but(candidates->items[c], spec, sizes))
            return false;
    }
    return true;
}

static mlb_status search_greedily(mlb_experiment *experiment, mlb_context *context,
                                  const mlb_specs *candidates, mlb_metric metric)
{
    mlb_specs *pipelines = &experiment->pipelines;
    mlb_status status = MLB_OK;
    int32_t *layer_of = NULL;
    double *losses = NULL;
    MLB_TRY(MLB_ALLOCATE(context, layer_of, candidates->count));
    MLB_TRY(MLB_ALLOCATE(context, losses, candidates->count));
    for (int32_t c = 0; c < candidates->count; c++) {
        const mlb_spec *spec = candidates->items[c];
        MLB_TRY(is_stacked(spec) ? add_first_layer(pipelines, context, spec, &layer_of[c])
                                 : add_copy(pipelines, context, spec));
    }
    MLB_TRY(mlb_experiment_cross_validate(experiment, context));
    for (int32_t c = 0; c < candidates->count; c++)
        losses[c] = mlb_experiment_loss(experiment, layer_of[c], metric);
    for (int32_t c = 0; c < candidates->count; c++)
        if (is_stacked(candidates->items[c]) &&
            has_best_first_layer(candidates, c, layer_of, losses))
            MLB_TRY(add_copy(pipelines, context, candidates->items[c]));
cleanup:
    free(layer_of);
    free(losses);
    return status;
}

mlb_status mlb_search_grid(mlb_experiment *experiment, mlb_context *context,
                           const mlb_specs *candidates, const mlb_arguments *settings)
{
    if (mlb_arguments_integer(settings, "search") == SEARCH_GREEDY)
        MLB_CHECK(search_greedily(experiment, context, candidates, mlb_metric_option(settings)));
    else
        for (int32_t c = 0; c < candidates->count; c++)
            MLB_CHECK(add_copy(&experiment->pipelines, context, candidates->items[c]));
    return mlb_experiment_cross_validate(experiment, context);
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
    MLB_CHECK(mlb_inner_folds(context, data, mlb_arguments_get(settings, "groups")->text,
                              &experiment.plan));
    if (experiment.plan.parts < 2)
        return MLB_FAIL(
            context, MLB_ERROR_DATA,
            "one row or group is too few to choose from a grid on; give one value, or add rows");
    mlb_status status = mlb_search_grid(&experiment, context, candidates, settings);
    if (status == MLB_ERROR_DATA)
        mlb_prefix_error(context,
                         "choosing from the grid on %d inner folds: ", experiment.plan.parts);
    double least = NAN;
    for (int32_t c = 0; c < candidates->count && status == MLB_OK; c++) {
        int32_t place = find_spec(&experiment.pipelines, candidates->items[c]);
        if (place >= 0 && !(mlb_experiment_loss(&experiment, place, metric) >= least)) {
            least = mlb_experiment_loss(&experiment, place, metric);
            *out = candidates->items[c];
        }
    }
    mlb_experiment_clear(&experiment);
    return status;
}

mlb_status mlb_model_fit(mlb_context *context, const char *spec, const mlb_dataset *data,
                         const char *const *options, mlb_model **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, spec && data && out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_specs candidates = {0};
    const mlb_spec *chosen = NULL;
    mlb_string text = {0};
    mlb_model *self = NULL;
    mlb_shared_search searches = {.references = &data->features};
    MLB_TRY(mlb_options_parse(
        context, options,
        MLB_GROUPS(mlb_selection_options, mlb_group_options, mlb_metric_options, mlb_seed_options),
        &settings));
    MLB_TRY(mlb_specs_expand(&candidates, context, &mlb_algorithms, MLB_CLASSIFIER, spec));
    MLB_TRY(
        mlb_select(context, &candidates, data, &settings, mlb_options_stream(&settings), &chosen));
    MLB_TRY(mlb_spec_format(chosen, context, false, &text));
    MLB_TRY(mlb_model_begin(context, text.bytes, &self));
    MLB_TRY(
        mlb_model_learn(self, context,
                        &(mlb_training){data, mlb_options_stream(&settings), &searches,
                                        .groups = mlb_arguments_get(&settings, "groups")->text}));
cleanup:
    mlb_shared_search_clear(&searches);
    mlb_specs_clear(&candidates);
    free(text.bytes);
    return mlb_model_finish(self, status, out);
}
