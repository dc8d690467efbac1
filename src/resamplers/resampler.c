#include "resamplers/resampler.h"

#include "core/memory.h"

static bool is_unchanged(const mlb_resampling *self)
{
    for (int32_t row = 0; row < self->origins.count; row++)
        if (self->origins.rows[row].kind != MLB_KEPT)
            return false;
    return self->origins.count == self->input->features.rows;
}

/* Fills the output, warning if it equals the input and failing if it has no rows. */
static mlb_status run_step(mlb_resampling *self, const mlb_resampler *resampler)
{
    const mlb_dataset *input = self->input;
    const char *name = resampler->descriptor.name;
    if (mlb_targets_have_unknown(&input->targets) || input->targets.weights)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%s cannot resample rows with %s; leave the resampler out", name,
                        input->targets.weights ? "weights" : "unknown label cells");
    MLB_CHECK(mlb_dataset_begin(self->context, input->schema, mlb_dataset_is_sparse(input),
                                input->features.rows, &self->output));
    MLB_CHECK(resampler->run(self));
    if (self->origins.count == 0)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%s would leave no rows; make it gentler ('manylabel list %s' shows how), "
                        "or use another resampler",
                        name, name);
    if (is_unchanged(self))
        mlb_warn(self->context, "%s left the data unchanged: %s", name,
                 self->no_budget ? "p times the number of rows is below 1; raise p"
                                 : self->why_unchanged);
    return MLB_OK;
}

mlb_status mlb_resampling_then(mlb_resampling *self, const mlb_resampler *resampler,
                               const mlb_arguments *arguments)
{
    mlb_status status = MLB_OK;
    mlb_origins traced = {0};
    mlb_resampling next = {.context = self->context,
                           .arguments = arguments,
                           .input = self->output,
                           .stream = mlb_stream_child(self->stream, "then", 0)};
    MLB_TRY(run_step(&next, resampler));
    MLB_TRY(mlb_origins_compose(&next.origins, self->context, &self->origins, &traced));
    mlb_resampling_clear(self);
    self->output = mlb_dataset_retain(next.output);
    self->origins = traced;
    self->stream = next.stream;
    traced = (mlb_origins){0};
cleanup:
    mlb_origins_clear(&traced);
    mlb_resampling_clear(&next);
    return status;
}

mlb_status mlb_resample(mlb_context *context, const mlb_spec *spec, const mlb_dataset *input,
                        mlb_stream stream, mlb_cache *cache, mlb_resampling *out)
{
    *out = (mlb_resampling){.context = context,
                            .input = input,
                            .stream = mlb_stream_child(stream, "resample", 0),
                            .cache = cache};
    if (!spec) {
        out->output = mlb_dataset_retain(input);
        return MLB_OK;
    }
    out->arguments = &spec->arguments;
    MLB_CHECK(run_step(out, (const mlb_resampler *)spec->descriptor));
    for (const mlb_spec *step = spec->then; step; step = step->then)
        MLB_CHECK(
            mlb_resampling_then(out, (const mlb_resampler *)step->descriptor, &step->arguments));
    return MLB_OK;
}

void mlb_resampling_clear(mlb_resampling *self)
{
    mlb_dataset_free(self->output);
    self->output = NULL;
    mlb_origins_clear(&self->origins);
}

int64_t mlb_resampling_budget(mlb_resampling *self)
{
    /* The factor makes 100 * 0.29 come out as 29, not as 28.999... */
    double share = mlb_arguments_real(self->arguments, "p") * (1 + 0x1p-50);
    int64_t budget = (int64_t)(self->input->features.rows * share);
    self->no_budget = budget == 0;
    return budget;
}

mlb_status mlb_resampling_expect(mlb_resampling *self, int64_t new_rows)
{
    double rows = self->input->features.rows, total = rows + (double)new_rows;
    if (total > MLB_MAX_ROWS)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%.0f rows are more than a data set holds (%d); lower p", total,
                        MLB_MAX_ROWS);
    double row_bytes = mlb_dataset_bytes(self->input) / rows + sizeof(mlb_origin);
    return mlb_check_budget(self->context, row_bytes * total, "the resampled data");
}

mlb_status mlb_resampling_add(mlb_resampling *self, mlb_origin origin, mlb_row features,
                              mlb_labelset labels)
{
    MLB_CHECK(mlb_origins_append(&self->origins, self->context, origin));
    return mlb_dataset_append_derived(self->output, self->context, features, labels, self->input,
                                      origin.parent);
}

mlb_status mlb_resampling_copy(mlb_resampling *self, mlb_row_kind kind, int32_t row)
{
    return mlb_resampling_add(self, (mlb_origin){.kind = kind, .parent = row, .other = -1},
                              mlb_matrix_row(&self->input->features, row),
                              mlb_labels_row(&self->input->targets.positives, row));
}

mlb_status mlb_resampling_keep(mlb_resampling *self, const bool *deleted)
{
    for (int32_t row = 0; row < self->input->features.rows; row++)
        if (!deleted || !deleted[row])
            MLB_CHECK(mlb_resampling_copy(self, MLB_KEPT, row));
    return MLB_OK;
}

mlb_status mlb_resampling_neighbors(mlb_resampling *self, int32_t k, mlb_scaler *scaler,
                                    mlb_neighbors *out)
{
    const mlb_matrix *features = &self->input->features;
    mlb_scale scale = mlb_scale_argument(self->arguments);
    MLB_CHECK(mlb_scaler_fit(scaler, self->context, features, self->input->schema, scale));
    mlb_search search = {scaler, features, NULL, MLB_MIN(k, features->rows - 1), MLB_PATH_AUTO};
    if (search.k > 0)
        return mlb_cached_search_copy(self->cache, self->context, search, scale, out);
    self->why_unchanged = "a single row has no neighbours";
    return mlb_neighbors_allocate(self->context, features->rows, 0, out);
}
