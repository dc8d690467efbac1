#include "transforms/transform.h"

#include "data/serialize.h"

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
    mlb_status status = mlb_dataset_begin(context, self->output, mlb_dataset_is_sparse(input),
                                          input->features.rows, rows);
    if (status == MLB_OK)
        status = self->transform->apply(self->state, context, input, *rows);
    mlb_dataset_free(input);
    return status;
}

mlb_status mlb_transforms_fit(mlb_transforms **self, mlb_context *context, const mlb_spec *spec,
                              const mlb_dataset *training, mlb_stream stream, mlb_dataset **out)
{
    mlb_status status = MLB_OK;
    mlb_dataset *rows = mlb_dataset_retain(training);
    for (int64_t index = 0; spec; spec = spec->then, self = &(*self)->then, index++) {
        MLB_TRY(begin_step(self, context, spec));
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
        MLB_CHECK(mlb_archive_require(archive,
                                      output->counts[MLB_LABEL] == input->counts[MLB_LABEL] &&
                                          output->counts[MLB_CARRIED] == input->counts[MLB_CARRIED],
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
    if (self->state)
        self->transform->clear(self->state);
    mlb_transforms_free(self->then);
    mlb_schema_release(self->output);
    free(self->state);
    free(self);
}
