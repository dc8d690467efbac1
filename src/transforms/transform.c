#include "transforms/transform.h"

#include "data/serialize.h"

mlb_status mlb_transform_begin_output(mlb_context *context, const mlb_schema *input,
                                      const bool *kept, mlb_schema **output)
{
    /* Labels go first, so that no feature takes a label's name. */
    static const mlb_role roles[] = {MLB_LABEL, MLB_CARRIED, MLB_FEATURE};
    MLB_CHECK(mlb_schema_create(context, output));
    for (const mlb_role *role = roles; role < roles + MLB_COUNT(roles); role++)
        for (int32_t place = 0; place < input->counts[*role]; place++)
            if (*role != MLB_FEATURE || !kept || kept[place])
                MLB_CHECK(
                    mlb_schema_add_copy(*output, context, mlb_schema_column(input, *role, place)));
    return MLB_OK;
}

mlb_status mlb_transform_add_feature(mlb_schema *output, mlb_context *context, const char *column,
                                     const char *part, mlb_column **out)
{
    mlb_string name = {0};
    mlb_status status = MLB_OK;
    if (output->names.count == MLB_MAX_COLUMNS)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "the transforms make more than %d features; lower max_features",
                        MLB_MAX_COLUMNS);
    MLB_TRY(mlb_string_append(&name, context, column, (int64_t)strlen(column)));
    MLB_TRY(mlb_string_append(&name, context, ":", 1));
    MLB_TRY(mlb_string_append(&name, context, part, (int64_t)strlen(part)));
    MLB_TRY(mlb_schema_add_unique(output, context, name.bytes, out));
cleanup:
    free(name.bytes);
    return status;
}

mlb_status mlb_transform_append(mlb_dataset *out, mlb_context *context,
                                const mlb_row_buffer *features, const mlb_dataset *rows,
                                int32_t row)
{
    MLB_CHECK(mlb_dataset_append_derived(out, context, mlb_row_buffer_view(features),
                                         mlb_labels_row(&rows->targets.positives, row), rows, row));
    return mlb_check_budget(context, mlb_dataset_bytes(out), "the transformed rows");
}

mlb_status mlb_transform_require_added(mlb_archive *archive, const mlb_schema *input,
                                       const mlb_schema *output, int64_t added)
{
    bool sound = output->counts[MLB_FEATURE] == input->counts[MLB_FEATURE] + added;
    for (int32_t f = 0; sound && f < output->counts[MLB_FEATURE]; f++)
        sound =
            mlb_schema_column(output, MLB_FEATURE, f)->values.count ==
            (f < input->counts[MLB_FEATURE] ? mlb_schema_column(input, MLB_FEATURE, f)->values.count
                                            : 0);
    return mlb_archive_require(archive, sound, "a transform's features");
}

static mlb_status begin_step(mlb_transforms **out, mlb_context *context, const mlb_spec *spec)
{
    MLB_CHECK(MLB_ALLOCATE(context, *out, 1));
    (*out)->transform = (const mlb_transform *)spec->descriptor;
    (*out)->state = mlb_allocate(context, 1, (*out)->transform->state_size);
    return (*out)->state ? MLB_OK : MLB_ERROR_MEMORY;
}

/* Replaces `*rows` by the step's output, after a failure too. */
static mlb_status apply_step(const mlb_transforms *self, mlb_context *context, mlb_dataset **rows)
{
    mlb_dataset *input = *rows;
    *rows = NULL;
    bool sparse = mlb_dataset_is_sparse(input) || self->transform->sparse_output;
    mlb_status status =
        mlb_dataset_begin(context, self->output, sparse, input->features.rows, rows);
    if (status == MLB_OK)
        status = self->transform->apply(self->state, context, input, *rows);
    mlb_dataset_free(input);
    return status;
}

static mlb_status check_inputs(const mlb_transform *transform, mlb_context *context,
                               const mlb_schema *schema)
{
    const char *name = transform->descriptor.name;
    if (transform->reads == MLB_UNUSED || mlb_schema_count_use(schema, transform->reads) > 0)
        return MLB_OK;
    const char *option = transform->reads == MLB_TEXT_INPUT ? "text" : "dates";
    return MLB_FAIL(context, MLB_ERROR_DATA, "%s finds no column of %s; name one in --%s", name,
                    option, option);
}

mlb_status mlb_transforms_fit(mlb_transforms **self, mlb_context *context, const mlb_spec *spec,
                              const mlb_dataset *training, mlb_stream stream, mlb_dataset **out)
{
    mlb_status status = MLB_OK;
    mlb_dataset *rows = mlb_dataset_retain(training);
    for (int64_t index = 0; spec; spec = spec->then, self = &(*self)->then, index++) {
        MLB_TRY(begin_step(self, context, spec));
        MLB_TRY(check_inputs((*self)->transform, context, rows->schema));
        MLB_TRY((*self)->transform->fit((*self)->state, context, &spec->arguments, rows,
                                        mlb_stream_child(stream, "transform", index),
                                        &(*self)->output));
        MLB_TRY(apply_step(*self, context, &rows));
    }
cleanup:
    return mlb_dataset_finish(rows, status, out);
}

mlb_status mlb_transforms_apply(const mlb_transforms *self, mlb_context *context,
                                const mlb_dataset *rows, mlb_dataset **out)
{
    mlb_status status = MLB_OK;
    mlb_dataset *result = mlb_dataset_retain(rows);
    for (; self && status == MLB_OK; self = self->then)
        status = apply_step(self, context, &result);
    return mlb_dataset_finish(result, status, out);
}

bool mlb_transforms_use_labels(const mlb_transforms *self)
{
    return self && (self->transform->uses_labels || mlb_transforms_use_labels(self->then));
}

mlb_schema *mlb_transforms_output(const mlb_transforms *self, mlb_schema *input)
{
    return self ? mlb_transforms_output(self->then, self->output) : input;
}

static bool changes_only_features(const mlb_schema *input, const mlb_schema *output)
{
    bool same = output->counts[MLB_LABEL] == input->counts[MLB_LABEL] &&
                output->counts[MLB_CARRIED] == input->counts[MLB_CARRIED];
    for (int32_t c = 0; same && c < input->counts[MLB_CARRIED]; c++) {
        const mlb_column *before = mlb_schema_column(input, MLB_CARRIED, c);
        same = !mlb_column_is_input(before)
                   ? !mlb_column_is_input(mlb_schema_column(output, MLB_CARRIED, c))
                   : before->use == mlb_schema_column(output, MLB_CARRIED, c)->use;
    }
    return same;
}

mlb_status mlb_transforms_serialize(mlb_transforms **self, mlb_archive *archive,
                                    const mlb_spec *spec, const mlb_schema *input)
{
    for (int32_t index = 0; spec; spec = spec->then, self = &(*self)->then, index++) {
        if (archive->loading)
            MLB_CHECK(begin_step(self, archive->context, spec));
        MLB_CHECK(mlb_archive_enter_nth(archive, "transform", index));
        MLB_CHECK(
            mlb_archive_algorithm(archive, spec->descriptor->name, spec->descriptor->revision));
        MLB_CHECK(mlb_archive_schema(archive, "output", &(*self)->output));
        const mlb_schema *output = (*self)->output;
        MLB_CHECK(mlb_archive_require(archive, changes_only_features(input, output),
                                      "a transform changes more than the features"));
        MLB_CHECK((*self)->transform->serialize((*self)->state, archive, &spec->arguments, input,
                                                output));
        mlb_archive_leave(archive);
        input = output;
    }
    return MLB_OK;
}

void mlb_transforms_free(mlb_transforms *self)
{
    if (!self)
        return;
    if (self->state && self->transform->clear)
        self->transform->clear(self->state);
    mlb_transforms_free(self->then);
    mlb_schema_release(self->output);
    free(self->state);
    free(self);
}
