/* Data sets from and to the caller's arrays. */
#include "core/memory.h"
#include "data/dataset.h"

static mlb_status check_row(mlb_context *context, mlb_row values, int32_t row, int32_t features)
{
    for (int32_t e = 0; e < values.count; e++) {
        int32_t column = mlb_row_column(values, e);
        if (values.columns &&
            (column < 0 || column >= features || (e > 0 && column <= values.columns[e - 1])))
            return MLB_FAIL(context, MLB_ERROR_DATA,
                            "row %d has column %d out of place; columns must rise from 0 to %d",
                            row, column, features - 1);
        if (isinf(values.values[e]))
            return MLB_FAIL(
                context, MLB_ERROR_DATA,
                "row %d, column %d is infinite; use a finite number, or NaN for missing", row,
                column);
    }
    return MLB_OK;
}

static mlb_status collect_labels(mlb_context *context, const uint8_t *flags, int32_t label_count,
                                 int32_t row, int32_t *items, int32_t *count)
{
    for (int32_t l = 0; l < label_count; l++) {
        if (flags[l] > 1)
            return MLB_FAIL(context, MLB_ERROR_DATA, "row %d, label %d is %d; use 0 or 1", row, l,
                            flags[l]);
        if (flags[l])
            items[(*count)++] = l;
    }
    return MLB_OK;
}

static mlb_status check_shape(mlb_context *context, const mlb_matrix *source, int32_t label_count)
{
    if (source->rows < 1 || source->columns < 1 || label_count < 1 ||
        (int64_t)source->columns + label_count > MLB_MAX_COLUMNS)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "%d rows, %d features and %d labels do not make a data set; give at least "
                        "one of each, and at most %d columns",
                        source->rows, source->columns, label_count, MLB_MAX_COLUMNS);
    for (int32_t row = 0; source->starts && row < source->rows; row++) {
        int64_t start = source->starts[row], end = source->starts[row + 1];
        if (start < 0 || end < start || end - start > source->columns)
            return MLB_FAIL(context, MLB_ERROR_DATA,
                            "row_starts is wrong at row %d; it must rise by 0 to %d a row", row,
                            source->columns);
    }
    return MLB_OK;
}

static mlb_status copy_arrays(mlb_context *context, const mlb_matrix *source, int32_t label_count,
                              const uint8_t *labels, mlb_dataset **out)
{
    mlb_status status = MLB_OK;
    mlb_schema *schema = NULL;
    mlb_dataset *data = NULL;
    int32_t *items = NULL;
    MLB_TRY(check_shape(context, source, label_count));
    MLB_TRY(MLB_ALLOCATE(context, items, label_count));
    MLB_TRY(mlb_schema_create_numbered(context, source->columns, label_count, &schema));
    schema->unnamed = true;
    MLB_TRY(mlb_dataset_begin(context, schema, source->starts != NULL, source->rows, &data));
    for (int32_t row = 0; row < source->rows; row++) {
        mlb_labelset set = {0, items};
        MLB_TRY(check_row(context, mlb_matrix_row(source, row), row, source->columns));
        if (labels)
            MLB_TRY(collect_labels(context, labels + (int64_t)row * label_count, label_count, row,
                                   items, &set.count));
        MLB_TRY(mlb_dataset_append(data, context, mlb_matrix_row(source, row), set));
    }
cleanup:
    free(items);
    mlb_schema_release(schema);
    return mlb_dataset_finish(data, status, out);
}

mlb_status mlb_dataset_from_dense(mlb_context *context, int32_t rows, int32_t features,
                                  const double *values, int32_t label_count, const uint8_t *labels,
                                  mlb_dataset **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, values && out);
    const mlb_matrix source = {.rows = rows, .columns = features, .values = (double *)values};
    return copy_arrays(context, &source, label_count, labels, out);
}

mlb_status mlb_dataset_from_csr(mlb_context *context, int32_t rows, int32_t features,
                                const int64_t *row_starts, const int32_t *columns,
                                const double *values, int32_t label_count, const uint8_t *labels,
                                mlb_dataset **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, row_starts && columns && values && out);
    const mlb_matrix source = {.rows = rows,
                               .columns = features,
                               .values = (double *)values,
                               .starts = (int64_t *)row_starts,
                               .indices = (int32_t *)columns};
    return copy_arrays(context, &source, label_count, labels, out);
}

int32_t mlb_dataset_rows(const mlb_dataset *self)
{
    return self ? self->features.rows : 0;
}

int32_t mlb_dataset_features(const mlb_dataset *self)
{
    return self ? self->features.columns : 0;
}

int32_t mlb_dataset_labels(const mlb_dataset *self)
{
    return self ? self->targets.positives.count : 0;
}

const char *mlb_dataset_label_name(const mlb_dataset *self, int32_t label)
{
    return self ? mlb_schema_label_name(self->schema, label) : NULL;
}

bool mlb_dataset_copy_row(const mlb_dataset *self, int32_t row, double *features, uint8_t *labels)
{
    if (!self || row < 0 || row >= self->features.rows)
        return false;
    if (features)
        mlb_row_expand(mlb_matrix_row(&self->features, row), self->features.columns, features);
    if (labels)
        mlb_index_list_expand(mlb_labels_row(&self->targets.positives, row),
                              self->targets.positives.count, labels);
    return true;
}

int32_t mlb_dataset_copy_stored(const mlb_dataset *self, int32_t row, int32_t *columns,
                                double *values)
{
    if (!self || row < 0 || row >= self->features.rows)
        return -1;
    mlb_row stored = mlb_matrix_row(&self->features, row);
    for (int32_t e = 0; columns && e < stored.count; e++)
        columns[e] = mlb_row_column(stored, e);
    if (values)
        MLB_COPY(values, stored.values, stored.count);
    return stored.count;
}

const char *mlb_dataset_carried_text(const mlb_dataset *self, int32_t row, int32_t column)
{
    bool exists = self && row >= 0 && row < self->features.rows && column >= 0 &&
                  column < self->schema->counts[MLB_CARRIED];
    return exists ? mlb_dataset_carried(self, row, column) : NULL;
}
