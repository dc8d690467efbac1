/* Resampling a data set on its own. */
#include "pipeline/registry.h"
#include "resamplers/resampler.h"
#include "spec/options.h"

static mlb_status report_provenance(mlb_resampling *run, mlb_report **out)
{
    for (int32_t row = run->origins.count; row < run->output->features.rows; row++) /* for none */
        MLB_CHECK(mlb_origins_append(&run->origins, run->context,
                                     (mlb_origin){.kind = MLB_KEPT, .parent = row, .other = -1}));
    mlb_report_builder report = mlb_report_begin(run->context);
    return mlb_report_finish(&report, mlb_origins_report(&run->origins, &report), out);
}

/* Such a resampler would be blind to the text, and would give new rows their seed's. */
static mlb_status refuse_text(const mlb_schema *schema, mlb_context *context, const mlb_spec *step)
{
    for (; step && schema->has_text; step = step->then)
        if (mlb_arguments_get(&step->arguments, "scale"))
            return MLB_FAIL(context, MLB_ERROR_DATA,
                            "%s measures distances, and text has none until a model turns it into "
                            "features; use it within a model, as in br(resample=%s), or use ml_ros",
                            step->descriptor->name, step->descriptor->name);
    return MLB_OK;
}

mlb_status mlb_dataset_resample(const mlb_dataset *self, mlb_context *context, const char *spec,
                                const char *const *options, mlb_dataset **out,
                                mlb_report **provenance)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_CLEAR_OUTPUT(provenance);
    MLB_REQUIRE(context, self && spec && out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_spec *parsed = NULL;
    mlb_resampling run = {0};
    MLB_TRY(mlb_options_parse(context, options, MLB_GROUPS(mlb_seed_options), &settings));
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_RESAMPLER, spec, &parsed));
    MLB_TRY(mlb_schema_require_labels(self->schema, context));
    MLB_TRY(refuse_text(self->schema, context, parsed));
    MLB_TRY(mlb_resample(context, parsed, self, mlb_options_stream(&settings), NULL, &run));
    if (provenance)
        MLB_TRY(report_provenance(&run, provenance));
    *out = mlb_dataset_retain(run.output);
cleanup:
    mlb_resampling_clear(&run);
    mlb_spec_free(parsed);
    return status;
}
