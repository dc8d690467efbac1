/* Training: choose a point of the grid, then fit it on all rows. */
#include "core/memory.h"
#include "pipeline/model.h"
#include "pipeline/registry.h"
#include "spec/options.h"
#include "validation/grid_search.h"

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
