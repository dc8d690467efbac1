#include "data/dataset.h"

#include "core/memory.h"

mlb_status mlb_dataset_begin(mlb_context *context, mlb_schema *schema, bool sparse,
                             int32_t expected_rows, mlb_dataset **out)
{
    MLB_CHECK(MLB_ALLOCATE(context, *out, 1));
    mlb_dataset *self = *out;
    atomic_init(&self->references, 1);
    self->schema = mlb_schema_retain(schema);
    MLB_CHECK(mlb_matrix_begin(&self->features, context, schema->counts[MLB_FEATURE], sparse,
                               expected_rows));
    return mlb_labels_begin(&self->targets.positives, context, schema->counts[MLB_LABEL]);
}

mlb_status mlb_dataset_append_targets(mlb_dataset *self, mlb_context *context, mlb_row features,
                                      mlb_target_row targets)
{
    if (self->features.rows == MLB_MAX_ROWS)
        return MLB_FAIL(context, MLB_ERROR_DATA, "a data set holds at most %d rows; use fewer",
                        MLB_MAX_ROWS);
    /* Every loop that makes rows passes through here, so none needs a check of its own. */
    MLB_CHECK(mlb_check_cancelled(context));
    MLB_CHECK(mlb_matrix_append(&self->features, context, features));
    return mlb_targets_append(&self->targets, context, targets);
}

mlb_status mlb_dataset_append(mlb_dataset *self, mlb_context *context, mlb_row features,
                              mlb_labelset labels)
{
    return mlb_dataset_append_targets(self, context, features, mlb_plain_targets(labels));
}

mlb_status mlb_dataset_append_carried(mlb_dataset *self, mlb_context *context, const char *text)
{
    return mlb_texts_append(&self->carried, context, text);
}

mlb_status mlb_dataset_append_derived(mlb_dataset *self, mlb_context *context, mlb_row features,
                                      mlb_labelset labels, const mlb_dataset *source, int32_t row)
{
    mlb_target_row targets = mlb_targets_row(&source->targets, row);
    targets.positives = labels;
    MLB_CHECK(mlb_dataset_append_targets(self, context, features, targets));
    for (int32_t c = 0; c < self->schema->counts[MLB_CARRIED]; c++)
        MLB_CHECK(mlb_dataset_append_carried(self, context, mlb_dataset_carried(source, row, c)));
    return MLB_OK;
}

mlb_status mlb_dataset_take(const mlb_dataset *self, mlb_context *context, mlb_index_list rows,
                            mlb_dataset **out)
{
    mlb_status status = MLB_OK;
    mlb_dataset *taken = NULL;
    MLB_TRY(
        mlb_dataset_begin(context, self->schema, mlb_dataset_is_sparse(self), rows.count, &taken));
    for (const int32_t *row = rows.items; row < rows.items + rows.count; row++)
        MLB_TRY(mlb_dataset_append_derived(taken, context, mlb_matrix_row(&self->features, *row),
                                           mlb_labels_row(&self->targets.positives, *row), self,
                                           *row));
cleanup:
    return mlb_dataset_finish(taken, status, out);
}

bool mlb_dataset_is_sparse(const mlb_dataset *self)
{
    return self && self->features.starts;
}

const char *mlb_dataset_carried(const mlb_dataset *self, int32_t row, int32_t place)
{
    return mlb_texts_get(&self->carried, (int64_t)row * self->schema->counts[MLB_CARRIED] + place);
}

double mlb_dataset_bytes(const mlb_dataset *self)
{
    double rows = self->features.rows;
    double stored = (double)mlb_matrix_stored(&self->features);
    double features = mlb_dataset_is_sparse(self) ? 12 * stored + 8 * rows : 8 * stored;
    return features + mlb_targets_bytes(&self->targets) +
           (double)(self->carried.pool.length + 8 * self->carried.count);
}

mlb_status mlb_dataset_select(const mlb_dataset *self, mlb_context *context, const int32_t *part_of,
                              int32_t part, bool inside, mlb_dataset **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && part_of && out);
    int32_t *rows = NULL, count = 0;
    MLB_CHECK(MLB_ALLOCATE(context, rows, self->features.rows));
    for (int32_t row = 0; row < self->features.rows; row++)
        if ((part_of[row] == part) == inside)
            rows[count++] = row;
    mlb_status status =
        count > 0 ? mlb_dataset_take(self, context, (mlb_index_list){count, rows}, out)
                  : MLB_FAIL(context, MLB_ERROR_DATA, "no row is %s part %d; choose another part",
                             inside ? "in" : "outside", part);
    free(rows);
    return status;
}

mlb_status mlb_dataset_finish(mlb_dataset *data, mlb_status status, mlb_dataset **out)
{
    if (status == MLB_OK)
        *out = data;
    else
        mlb_dataset_free(data);
    return status;
}

mlb_status mlb_dataset_view(const mlb_dataset *self, mlb_context *context, mlb_dataset **out)
{
    MLB_CHECK(MLB_ALLOCATE(context, *out, 1));
    atomic_init(&(*out)->references, 1);
    (*out)->lender = mlb_dataset_retain(self);
    (*out)->features = self->features;
    (*out)->targets = self->targets;
    return MLB_OK;
}

mlb_dataset *mlb_dataset_retain(const mlb_dataset *self)
{
    mlb_dataset *shared = (mlb_dataset *)self; /* only the count changes */
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void mlb_dataset_free(mlb_dataset *self)
{
    if (!self || atomic_fetch_sub(&self->references, 1) > 1)
        return;
    mlb_schema_release(self->schema);
    const mlb_dataset *lender = self->lender;
    if (!lender) {
        mlb_matrix_clear(&self->features);
        mlb_targets_clear(&self->targets);
    } else if (self->targets.groups != lender->targets.groups) {
        free(self->targets.groups);
    }
    if (!lender || self->carried.offsets != lender->carried.offsets)
        mlb_texts_clear(&self->carried);
    mlb_dataset_free(self->lender);
    free(self);
}
