#include "data/weights.h"

#include "core/memory.h"

bool mlb_weight_accept(double *weight)
{
    if (!(*weight >= 0 && *weight <= 1e12))
        return false;
    *weight = *weight < 1e-12 ? 0 : *weight;
    return true;
}

mlb_status mlb_dataset_set_weights(mlb_dataset *self, mlb_context *context, double *weights)
{
    bool all_one = true, all_zero = true;
    for (int32_t row = 0; row < self->features.rows; row++) {
        all_one &= weights[row] == 1;
        all_zero &= weights[row] == 0;
    }
    if (all_one || all_zero) {
        free(weights);
        weights = NULL;
    }
    self->targets.weights = weights;
    self->targets.weight_capacity = weights ? self->features.rows : 0;
    return all_zero ? MLB_FAIL(context, MLB_ERROR_DATA,
                               "every row's weight is zero; give some row a weight above 0")
                    : MLB_OK;
}

mlb_status mlb_dataset_training_rows(const mlb_dataset *self, mlb_context *context,
                                     mlb_dataset **out)
{
    MLB_CHECK(mlb_schema_require_labels(self->schema, context));
    mlb_status status = MLB_OK;
    int32_t *rows = NULL, count = 0;
    if (self->targets.weights)
        MLB_CHECK(MLB_ALLOCATE(context, rows, self->features.rows));
    for (int32_t row = 0; rows && row < self->features.rows; row++)
        if (self->targets.weights[row] > 0)
            rows[count++] = row;
    if (!rows || count == self->features.rows)
        *out = mlb_dataset_retain(self);
    else if (count == 0)
        status = MLB_FAIL(context, MLB_ERROR_DATA,
                          "every training row's weight is zero; give more rows a weight above 0");
    else
        status = mlb_dataset_take(self, context, (mlb_index_list){count, rows}, out);
    free(rows);
    return status;
}

mlb_status mlb_dataset_with_weights(const mlb_dataset *self, mlb_context *context,
                                    const double *weights, mlb_dataset **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && weights && out);
    mlb_status status = MLB_OK;
    mlb_dataset *view = NULL;
    double *copy = NULL;
    MLB_TRY(MLB_ALLOCATE(context, copy, self->features.rows));
    MLB_COPY(copy, weights, self->features.rows);
    for (int32_t row = 0; row < self->features.rows; row++)
        if (!mlb_weight_accept(&copy[row]))
            MLB_TRY(MLB_FAIL(context, MLB_ERROR_DATA,
                             "the weight of row %d is out of range; " MLB_WEIGHT_RULE, row));
    MLB_TRY(mlb_dataset_view(self, context, &view));
    status = mlb_dataset_set_weights(view, context, copy);
    copy = NULL;
cleanup:
    free(copy);
    return mlb_dataset_finish(view, status, out);
}

double mlb_dataset_weight(const mlb_dataset *self, int32_t row)
{
    bool exists = self && row >= 0 && row < self->features.rows;
    return exists ? mlb_targets_weight(&self->targets, row) : NAN;
}
