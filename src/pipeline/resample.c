#include "pipeline/resample.h"

#include "pipeline/registry.h"
#include "spec/options.h"

/* A NULL spec gives the input itself, without origins. */
static mlb_status resample(mlb_context *context, const mlb_spec *spec, const mlb_training *input,
                           mlb_resampling *out)
{
    *out = (mlb_resampling){.context = context,
                            .input = input->data,
                            .stream = mlb_stream_child(input->stream, "resample", 0),
                            .searches = input->searches};
    if (!spec) {
        out->output = mlb_dataset_retain(input->data);
        return MLB_OK;
    }
    out->arguments = &spec->arguments;
    MLB_CHECK(mlb_resampling_run(out, (const mlb_resampler *)spec->descriptor));
    for (const mlb_spec *step = spec->then; step; step = step->then)
        MLB_CHECK(
            mlb_resampling_then(out, (const mlb_resampler *)step->descriptor, &step->arguments));
    return MLB_OK;
}

mlb_status mlb_prepare(mlb_context *context, const mlb_spec *spec, const mlb_training *original,
                       mlb_prepared *out)
{
    *out = (mlb_prepared){.training = *original};
    if (!spec)
        return MLB_OK;
    MLB_CHECK(resample(context, spec, original, &out->resampling));
    out->training = (mlb_training){.data = out->resampling.output,
                                   .stream = original->stream,
                                   .original = original->data,
                                   .parents = &out->parents,
                                   .groups = original->groups};
    return mlb_origins_parents(&out->resampling.origins, context, &out->parents);
}

void mlb_prepared_clear(mlb_prepared *self)
{
    mlb_resampling_clear(&self->resampling);
    mlb_ragged_clear(&self->parents);
}

static mlb_status report_provenance(mlb_resampling *run, mlb_report **out)
{
    for (int32_t row = run->origins.count; row < run->output->features.rows; row++) /* for none */
        MLB_CHECK(mlb_origins_append(&run->origins, run->context,
                                     (mlb_origin){.kind = MLB_KEPT, .parent = row, .other = -1}));
    mlb_report_builder report = mlb_report_begin(run->context);
    return mlb_report_finish(&report, mlb_origins_report(&run->origins, &report), out);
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
    mlb_training input = {.data = self, .stream = mlb_options_stream(&settings)};
    MLB_TRY(resample(context, parsed, &input, &run));
    if (provenance)
        MLB_TRY(report_provenance(&run, provenance));
    *out = mlb_dataset_retain(run.output);
cleanup:
    mlb_resampling_clear(&run);
    mlb_spec_free(parsed);
    return status;
}
