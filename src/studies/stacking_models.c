#include "studies/stacking_models.h"

#include "core/memory.h"
#include "pipeline/registry.h"
#include "spec/options.h"

#define SIZES "4..26:2"
/* With Mulan's ridge a separable label has no optimum within reach, so more steps change little. */
#define IBLR_GRID \
    { \
        {"k", SIZES}, {"ridge", "1e-8"}, \
        { \
            "iterations", "12" \
        } \
    }

static const struct {
    const char *heading, *spec;
    const char *grid[3][2]; /* parameters, and their values unless the user gives others */
} models[] = {
    [MLB_STACKED] = {"Stacked-MLkNN", "stacked_mlknn", {{"k1", SIZES}, {"k2", SIZES}}},
    [MLB_IBLR_PLUS] = {"IBLR-ML+", "iblr_plus", IBLR_GRID},
    [MLB_IBLR] = {"IBLR-ML", "iblr", IBLR_GRID},
    [MLB_MLKNN] = {"MLkNN", "mlknn", {{"k", SIZES}}},
    [MLB_BRKNN] = {"BRkNN", "brknn", {{"k", SIZES}}},
    [MLB_DMLKNN] = {"DMLkNN", "dmlknn", {{"k", SIZES}, {"delta", "0..16:2"}}},
    [MLB_STACKED_LOO] = {"Stacked-MLkNN-LOO",
                         "stacked_mlknn(layer2=loo)",
                         {{"k1", SIZES}, {"k2", SIZES}}},
};

const char *mlb_stacking_heading(mlb_stacking_model model)
{
    return models[model].heading;
}

mlb_stacking_model mlb_stacking_model_of(const mlb_spec *spec)
{
    mlb_stacking_model model = MLB_STACKED;
    while (model < MLB_STACKING_MODEL_COUNT &&
           strcmp(models[model].spec, spec->descriptor->name) != 0)
        model++;
    if (model == MLB_STACKED && mlb_arguments_integer(&spec->arguments, "layer2"))
        return MLB_STACKED_LOO;
    if (model == MLB_IBLR || model == MLB_IBLR_PLUS)
        return mlb_arguments_integer(&spec->arguments, "features") ? MLB_IBLR_PLUS : MLB_IBLR;
    return model;
}

/* Writes the spec with the study's grids for the parameters that it leaves open. */
static mlb_status complete(const mlb_spec *spec, mlb_context *context, mlb_string *out)
{
    mlb_stacking_model model = mlb_stacking_model_of(spec);
    if (model == MLB_STACKING_MODEL_COUNT)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "the stacking study has no %s; use stacked_mlknn, iblr_plus, iblr, mlknn, "
                        "brknn or dmlknn",
                        spec->descriptor->name);
    out->length = 0;
    MLB_CHECK(mlb_spec_format(spec, context, false, out));
    bool has_arguments = out->bytes[out->length - 1] == ')';
    out->length -= has_arguments;
    MLB_CHECK(mlb_string_format(out, context, has_arguments ? "," : "("));
    for (int g = 0; g < MLB_COUNT(models[model].grid) && models[model].grid[g][0]; g++)
        if (!mlb_arguments_get(&spec->arguments, models[model].grid[g][0])->given)
            MLB_CHECK(mlb_string_format(out, context, "%s=%s,", models[model].grid[g][0],
                                        models[model].grid[g][1]));
    return mlb_string_format(out, context, ")");
}

mlb_status mlb_stacking_pipelines(mlb_context *context, const char *const *options, mlb_specs *out)
{
    mlb_status status = MLB_OK;
    mlb_specs named = {0};
    mlb_string grid = {0};
    const char *text = NULL;
    for (int32_t i = 0; (text = mlb_options_repeated(options, "model", i)); i++) {
        for (int32_t m = 0; m < MLB_COUNT(models); m++)
            text = mlb_equal_ignoring_case(text, models[m].heading) ? models[m].spec : text;
        MLB_TRY(mlb_specs_expand(&named, context, &mlb_algorithms, MLB_CLASSIFIER, text));
    }
    for (int32_t m = 0; !mlb_options_repeated(options, "model", 0) && m < MLB_COUNT(models); m++)
        MLB_TRY(mlb_specs_expand(&named, context, &mlb_algorithms, MLB_CLASSIFIER, models[m].spec));
    for (int32_t n = 0; n < named.count; n++) {
        MLB_TRY(complete(named.items[n], context, &grid));
        MLB_TRY(mlb_specs_expand(out, context, &mlb_algorithms, MLB_CLASSIFIER, grid.bytes));
    }
cleanup:
    mlb_specs_clear(&named);
    free(grid.bytes);
    return status;
}
