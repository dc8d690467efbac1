#include "studies/thesis_models.h"

#include "core/memory.h"
#include "pipeline/registry.h"
#include "spec/options.h"

static const char *const thesis_models[] = {"model=mlknn", "model=br",  "model=cc", "model=clr",
                                            "model=ecc",   "model=ebr", NULL};
static const char *const resamplers[] = {"none",  "lp_ros",  "ml_ros",   "mlsmote",
                                         "mlsol", "rhwrsmt", "remedial", "mltl"};

static mlb_status adopt_settings(mlb_spec *model, mlb_context *context, bool leak_free)
{
    mlb_argument *base = (mlb_argument *)mlb_arguments_get(&model->arguments, "base");
    if (mlb_arguments_get(&model->arguments, "resample")->given)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "the study resamples for every model; leave resample out of --model");
    MLB_CHECK(mlb_spec_suggest(model, context, "at_least_one", "true"));
    MLB_CHECK(mlb_spec_suggest(model, context, "scale", "none"));
    if (mlb_arguments_get(&model->arguments, "members")) {
        MLB_CHECK(mlb_spec_suggest(model, context, "rows", "0.75"));
        MLB_CHECK(mlb_spec_suggest(model, context, "features", "0.5"));
    }
    if (!base || leak_free)
        return MLB_OK;
    base->given = true;
    return mlb_spec_suggest(base->spec, context, "calibration", "ungrouped");
}

static mlb_status add_resampled(mlb_specs *out, mlb_context *context, const mlb_spec *model,
                                const char *name, bool median_cut)
{
    mlb_status status = MLB_OK;
    mlb_spec *resampler = NULL, *pipeline = NULL;
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_RESAMPLER, name, &resampler));
    if (resampler) {
        MLB_TRY(mlb_spec_suggest(resampler, context, "rule", "thesis"));
        MLB_TRY(mlb_spec_suggest(resampler, context, "scale", "none"));
        MLB_TRY(median_cut ? mlb_spec_suggest(resampler, context, "cut", "median") : MLB_OK);
    }
    MLB_TRY(mlb_spec_with_spec(model, context, "resample", resampler, &pipeline));
    MLB_TRY(mlb_specs_add(out, context, pipeline));
cleanup:
    mlb_spec_free(resampler);
    return status;
}

static mlb_status add_model(mlb_specs *out, mlb_context *context, mlb_spec *model,
                            const mlb_arguments *settings)
{
    bool leak_free = mlb_arguments_integer(settings, "leak-free");
    mlb_spec *tuned = NULL;
    MLB_CHECK(adopt_settings(model, context, leak_free));
    for (int32_t r = 0; r < MLB_COUNT(resamplers); r++)
        MLB_CHECK(add_resampled(out, context, model, resamplers[r],
                                mlb_arguments_integer(settings, "cut")));
    if (!leak_free)
        return MLB_OK;
    MLB_CHECK(mlb_spec_with(model, context, &mlb_algorithms, "threshold", "f1", &tuned));
    return mlb_specs_add(out, context, tuned);
}

mlb_status mlb_thesis_pipelines(mlb_thesis_design *self, mlb_context *context,
                                const char *const *options, const mlb_arguments *settings,
                                mlb_specs *out)
{
    mlb_status status = MLB_OK;
    mlb_specs models = {0};
    mlb_string name = {0};
    out->keeps_repeats = true;
    MLB_TRY(mlb_specs_expand_option(
        &models, context, &mlb_algorithms, MLB_CLASSIFIER,
        mlb_options_repeated(options, "model", 0) ? options : thesis_models, "model"));
    for (int32_t r = 0; r < MLB_COUNT(resamplers); r++)
        MLB_TRY(mlb_texts_append(&self->treatments, context, resamplers[r]));
    if (mlb_arguments_integer(settings, "leak-free"))
        MLB_TRY(mlb_texts_append(&self->treatments, context, "tuned_thresholds"));
    for (int32_t m = 0; m < models.count; m++) {
        name.length = 0;
        MLB_TRY(mlb_spec_format(models.items[m], context, false, &name));
        MLB_TRY(mlb_texts_append(&self->models, context, name.bytes));
        MLB_TRY(add_model(out, context, models.items[m], settings));
    }
cleanup:
    mlb_specs_clear(&models);
    free(name.bytes);
    return status;
}
