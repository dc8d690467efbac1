/* The adapter as a batched learner, and how its models are stored. */
#include "learners/adapter.h"

#include "data/serialize.h"
#include "learners/adapter_fit.h"
#include "learners/adapter_predict.h"
#include "learners/adapter_state.h"

static mlb_status serialize_model(const mlb_adapted *self, mlb_archive *archive,
                                  const mlb_spec *spec, const mlb_inputs *x,
                                  mlb_adapted_model *model)
{
    int32_t classes = self->members->classes;
    bool ascending = true;
    MLB_CHECK(
        mlb_archive_integer(archive, "class_count", &model->class_count, (int64_t)classes + 1));
    MLB_CHECK(
        mlb_archive_integers(archive, "classes", &model->classes, model->class_count, classes));
    for (int32_t c = 1; c < model->class_count; c++)
        ascending &= model->classes[c - 1] < model->classes[c];
    MLB_CHECK(mlb_archive_require(archive, ascending, "classes are out of order"));
    if (model->class_count < 2)
        return MLB_OK;
    if (archive->loading)
        model->model = mlb_allocate(archive->context, 1, self->learner->model_size);
    if (!model->model)
        return MLB_ERROR_MEMORY;
    MLB_CHECK(mlb_archive_enter(archive, "fit"));
    MLB_CHECK(
        self->learner->serialize(model->model, archive, &spec->arguments, x, model->class_count));
    mlb_archive_leave(archive);
    return MLB_OK;
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_spec *spec,
                            mlb_schema *schema, const mlb_members *members)
{
    mlb_adapted *self = state;
    mlb_status status = MLB_OK;
    mlb_input_buffers buffers = {0};
    if (archive->loading)
        MLB_TRY(mlb_adapted_begin(self, archive->context, spec, members));
    MLB_TRY(mlb_inputs_serialize(&self->inputs, archive, schema, mlb_adapted_chain_length(self)));
    if (self->learner->keeps_rows)
        MLB_TRY(mlb_archive_dataset(archive, "rows", schema, &self->training));
    if (self->learner->keeps_rows && archive->loading)
        MLB_TRY(mlb_adapted_set_rows(self, archive->context));
    if (self->calibrated)
        MLB_TRY(mlb_sigmoids_serialize(archive, NULL, &self->models->sigmoid, sizeof *self->models,
                                       members->models));
    MLB_TRY(mlb_input_buffers_init(&buffers, archive->context, self));
    for (int32_t index = 0; index < members->models; index++) {
        const mlb_member *member = &members->items[index / members->items[0].problems];
        mlb_inputs x = mlb_adapted_inputs(self, member, index - member->first_model, &buffers);
        MLB_TRY(mlb_archive_enter_nth(archive, "model", index));
        MLB_TRY(serialize_model(self, archive, spec, &x, &self->models[index]));
        mlb_archive_leave(archive);
    }
cleanup:
    mlb_input_buffers_clear(&buffers);
    return status;
}

static void clear(void *state)
{
    mlb_adapted *self = state;
    for (int32_t m = 0; self->models && m < self->members->models; m++)
        mlb_adapted_model_clear(&self->models[m], self->learner);
    free(self->models);
    mlb_adapted_drop_rows(self);
    mlb_inputs_clear(&self->inputs);
}

const mlb_batch_learner mlb_adapter = {sizeof(mlb_adapted), mlb_adapter_fit_many,
                                       mlb_adapter_predict_many, serialize, clear};
