#include "learners/adapter_state.h"

#include "learners/calibration_cv.h"

mlb_status mlb_adapted_begin(mlb_adapted *self, mlb_context *context, const mlb_spec *spec,
                             const mlb_members *members)
{
    self->learner = mlb_spec_learner(spec);
    self->members = members;
    self->calibrated =
        members->classes == 2 && mlb_calibration_of(&spec->arguments) != MLB_UNCALIBRATED;
    return MLB_ALLOCATE(context, self->models, members->models);
}

int32_t mlb_adapted_chain_length(const mlb_adapted *self)
{
    return mlb_members_chained(self->members) ? self->members->items[0].problems : 0;
}

mlb_status mlb_append_label_columns(const mlb_matrix *rows, mlb_context *context, int32_t first,
                                    int32_t end, int32_t count, const mlb_labels *labels,
                                    mlb_matrix *out)
{
    mlb_status status = MLB_OK;
    mlb_row_buffer joined = {0};
    MLB_TRY(mlb_row_buffer_init(&joined, context, rows->columns + count));
    MLB_TRY(
        mlb_matrix_begin(out, context, rows->columns + count, rows->starts != NULL, end - first));
    for (int32_t r = first; r < end; r++) {
        mlb_row row = mlb_matrix_row(rows, r);
        mlb_labelset on = labels ? mlb_labels_row(labels, r) : (mlb_labelset){0};
        joined.count = 0;
        for (int32_t e = 0; e < row.count; e++)
            mlb_row_buffer_push(&joined, mlb_row_column(row, e), row.values[e]);
        for (int32_t i = 0; i < (labels ? on.count : count); i++)
            mlb_row_buffer_push(&joined, rows->columns + (labels ? on.items[i] : i), 1);
        MLB_TRY(mlb_matrix_append(out, context, mlb_row_buffer_view(&joined)));
    }
cleanup:
    mlb_row_buffer_clear(&joined);
    return status;
}

mlb_status mlb_adapted_set_rows(mlb_adapted *self, mlb_context *context)
{
    const mlb_dataset *data = self->training;
    int32_t labels = mlb_adapted_chain_length(self);
    self->inputs.rows = labels > 0 ? &self->chain_rows : &data->features;
    if (labels == 0)
        return MLB_OK;
    double label_bytes = data->features.starts ? 0 : 8.0 * labels * data->features.rows;
    MLB_CHECK(
        mlb_check_budget(context, 2 * mlb_dataset_bytes(data) + label_bytes, "a chain's inputs"));
    return mlb_append_label_columns(&data->features, context, 0, data->features.rows, labels,
                                    &data->targets.positives, &self->chain_rows);
}

void mlb_adapted_drop_rows(mlb_adapted *self)
{
    mlb_dataset_free(self->training);
    mlb_matrix_clear(&self->chain_rows);
    self->training = NULL;
    self->inputs.rows = NULL;
}

mlb_status mlb_input_buffers_init(mlb_input_buffers *self, mlb_context *context,
                                  const mlb_adapted *adapted)
{
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->divisors, adapted->inputs.scaler.columns));
    return mlb_row_buffer_init(&self->cells, context, adapted->inputs.scaler.columns);
}

void mlb_input_buffers_clear(mlb_input_buffers *self)
{
    free(self->divisors);
    mlb_row_buffer_clear(&self->cells);
}

mlb_inputs mlb_adapted_inputs(const mlb_adapted *self, const mlb_member *member, int32_t problem,
                              mlb_input_buffers *buffers)
{
    double *divisors = buffers->divisors;
    mlb_inputs x = self->inputs;
    x.cells = &buffers->cells;
    if (!member->columns && !member->chain)
        return x;
    int32_t features = x.scaler.columns - mlb_adapted_chain_length(self);
    for (int32_t f = 0; f < features; f++)
        divisors[f] = !member->columns || member->columns[f] ? x.scaler.divisor[f] : INFINITY;
    for (int32_t place = 0; member->chain && place < member->problems; place++)
        divisors[features + member->chain[place]] = place < problem ? 1 : INFINITY;
    x.scaler.divisor = divisors;
    return x;
}

mlb_status mlb_adapted_predict(const mlb_adapted *self, mlb_context *context,
                               const mlb_adapted_model *model, const mlb_inputs *x,
                               const mlb_matrix *queries, double *out)
{
    int64_t classes = self->members->classes, occurring = model->class_count;
    if (model->model)
        MLB_CHECK(self->learner->predict_proba(model->model, context, x, queries, out));
    if (occurring == classes)
        return MLB_OK;
    /* Spreads the learner's columns out in place, from the last cell to the first. */
    for (int64_t q = queries->rows - 1; q >= 0; q--) {
        for (int64_t c = classes - 1, own = occurring - 1; c >= 0; c--) {
            double value = occurring == 0 ? 1.0 / (double)classes : 0;
            if (own >= 0 && model->classes[own] == c) {
                value = model->model ? out[q * occurring + own] : 1;
                own--;
            }
            out[q * classes + c] = value;
        }
    }
    return MLB_OK;
}

void mlb_adapted_model_clear(mlb_adapted_model *self, const mlb_learner *learner)
{
    if (self->model)
        learner->clear(self->model);
    free(self->model);
    free(self->classes);
    *self = (mlb_adapted_model){0};
}
