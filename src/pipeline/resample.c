#include "pipeline/resample.h"

#include "core/memory.h"
#include "pipeline/registry.h"
#include "spec/options.h"

static bool is_unchanged(const mlb_resampling *run)
{
    int32_t rows = run->output->features.rows;
    for (int32_t row = 0; row < rows; row++)
        if (run->origins[row].kind != MLB_KEPT)
            return false;
    return rows == run->input->features.rows;
}

mlb_status mlb_resample(mlb_context *context, const mlb_spec *spec, const mlb_training *input,
                        mlb_resampled *out)
{
    const mlb_dataset *data = input->data;
    *out = (mlb_resampled){0};
    if (!spec) {
        out->data = mlb_dataset_retain(data);
        return MLB_OK;
    }
    const mlb_resampler *resampler = (const mlb_resampler *)spec->descriptor;
    MLB_CHECK(mlb_dataset_begin(context, data->schema, mlb_dataset_is_sparse(data),
                                data->features.rows, &out->data));
    mlb_resampling run = {.context = context,
                          .arguments = &spec->arguments,
                          .input = data,
                          .stream = mlb_stream_child(input->stream, "resample", 0),
                          .searches = input->searches,
                          .output = out->data};
    mlb_status status = resampler->run(&run);
    out->origins = run.origins;
    if (status == MLB_OK && is_unchanged(&run))
        mlb_warn(context, "%s left the data unchanged: %s", spec->descriptor->name,
                 run.why_unchanged);
    return status;
}

void mlb_resampled_clear(mlb_resampled *self)
{
    mlb_dataset_free(self->data);
    free(self->origins);
    *self = (mlb_resampled){0};
}

mlb_status mlb_dataset_resample(const mlb_dataset *self, mlb_context *context, const char *spec,
                                const char *const *options, mlb_dataset **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && spec && out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_spec *parsed = NULL;
    mlb_resampled result = {0};
    MLB_TRY(mlb_options_parse(context, options, MLB_GROUPS(mlb_seed_options), &settings));
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_RESAMPLER, spec, &parsed));
    mlb_training input = {self, mlb_options_stream(&settings), NULL};
    MLB_TRY(mlb_resample(context, parsed, &input, &result));
    *out = mlb_dataset_retain(result.data);
cleanup:
    mlb_resampled_clear(&result);
    mlb_spec_free(parsed);
    return status;
}
