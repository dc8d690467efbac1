#include "data/concatenate.h"

#include "core/memory.h"
#include "data/align_columns.h"

static mlb_status add_values(mlb_names *to, mlb_context *context, const mlb_column *from)
{
    for (int32_t v = 0; from && from->role == MLB_FEATURE && v < from->values.count; v++)
        if (mlb_names_find(to, from->values.items[v]) < 0)
            MLB_CHECK(mlb_names_add(to, context, from->values.items[v]));
    return MLB_OK;
}

/* NULL if the second schema has no such feature. */
static const mlb_column *counterpart(const mlb_schema *first, const mlb_column *feature,
                                     const mlb_schema *second)
{
    if (!first->unnamed && !second->unnamed)
        return mlb_schema_find(second, feature->name);
    return feature->place < second->counts[MLB_FEATURE]
               ? mlb_schema_column(second, MLB_FEATURE, feature->place)
               : NULL;
}

static mlb_status merge_schemas(const mlb_schema *first, mlb_context *context,
                                const mlb_schema *second, mlb_schema **out)
{
    MLB_CHECK(mlb_schema_create_like(context, first, out));
    for (int32_t c = 0; c < first->names.count; c++) {
        const mlb_column *from = &first->columns[c];
        MLB_CHECK(mlb_schema_add_copy(*out, context, from));
        if ((*out)->columns[c].type == MLB_NOMINAL)
            MLB_CHECK(
                add_values(&(*out)->columns[c].values, context, counterpart(first, from, second)));
    }
    return mlb_schema_index_like(*out, context, first);
}

static mlb_status append_all(mlb_dataset *self, mlb_context *context, const mlb_dataset *from)
{
    for (int32_t row = 0; row < from->targets.positives.rows; row++) {
        mlb_target_row targets = mlb_targets_row(&from->targets, row);
        targets.group = MLB_NO_GROUP;
        MLB_CHECK(mlb_dataset_append_targets(self, context, mlb_matrix_row(&from->features, row),
                                             targets));
        for (int32_t c = 0; c < self->schema->counts[MLB_CARRIED]; c++) {
            bool input = mlb_column_is_input(mlb_schema_column(self->schema, MLB_CARRIED, c));
            MLB_CHECK(mlb_dataset_append_carried(self, context,
                                                 input ? mlb_dataset_carried(from, row, c) : NULL));
        }
    }
    return MLB_OK;
}

mlb_status mlb_dataset_concatenate(const mlb_dataset *self, mlb_context *context,
                                   const mlb_dataset *more, mlb_dataset **out)
{
    mlb_status status = MLB_OK;
    mlb_schema *schema = NULL;
    mlb_dataset *matched = NULL, *all = NULL;
    MLB_TRY(mlb_check_budget(context, 2 * (mlb_dataset_bytes(self) + mlb_dataset_bytes(more)),
                             "joining the rows"));
    MLB_TRY(merge_schemas(self->schema, context, more->schema, &schema));
    MLB_TRY(mlb_dataset_align_columns(more, context, schema, true, &matched));
    int64_t rows = (int64_t)self->targets.positives.rows + more->targets.positives.rows;
    MLB_TRY(mlb_dataset_begin(context, schema,
                              mlb_dataset_is_sparse(self) || mlb_dataset_is_sparse(more),
                              (int32_t)MLB_MIN(rows, MLB_MAX_ROWS), &all));
    MLB_TRY(append_all(all, context, self));
    MLB_TRY(append_all(all, context, matched));
cleanup:
    mlb_dataset_free(matched);
    mlb_schema_release(schema);
    return mlb_dataset_finish(all, status, out);
}
