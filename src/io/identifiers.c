#include "io/identifiers.h"

#include "core/memory.h"

enum { FEWEST_ROWS = 20 };

/* -1 for a missing value. */
static int32_t code_at(const mlb_dataset *data, const mlb_column *column, int32_t row)
{
    if (column->role == MLB_CARRIED) {
        const char *text = mlb_dataset_carried(data, row, column->place);
        return text ? mlb_names_find(&column->values, text) : -1;
    }
    double value = mlb_row_value(mlb_matrix_row(&data->features, row), column->place);
    return isnan(value) ? -1 : (int32_t)value;
}

mlb_status mlb_identifiers_recognisable(mlb_context *context, const mlb_dataset *data,
                                        const mlb_column *column, bool *out)
{
    int32_t rows = data->features.rows;
    *out = rows >= FEWEST_ROWS && column->values.count >= rows;
    if (!*out)
        return MLB_OK;
    bool *seen = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, seen, column->values.count));
    for (int32_t row = 0; row < rows && *out; row++) {
        int32_t code = code_at(data, column, row);
        *out = code >= 0 && !seen[code];
        seen[MLB_MAX(code, 0)] = true;
    }
    free(seen);
    return MLB_OK;
}

/* `old_place` holds each column's place before the identifiers changed role. */
static mlb_status append_without_identifiers(mlb_context *context, const mlb_dataset *from,
                                             int32_t row, const int32_t *old_features,
                                             const int32_t *old_place, mlb_row_buffer *buffer,
                                             mlb_dataset *to)
{
    const mlb_schema *schema = to->schema;
    mlb_row values = mlb_matrix_row(&from->features, row);
    buffer->count = 0;
    for (int32_t e = 0; e < values.count; e++) {
        const mlb_column *column = &schema->columns[old_features[mlb_row_column(values, e)]];
        if (!column->identifier)
            mlb_row_buffer_push(buffer, column->place, values.values[e]);
    }
    MLB_CHECK(mlb_dataset_append(to, context, mlb_row_buffer_view(buffer),
                                 mlb_labels_row(&from->labels, row)));
    int64_t old_carried = from->carried.count / from->features.rows;
    for (int32_t c = 0; c < schema->counts[MLB_CARRIED]; c++) {
        const mlb_column *column = mlb_schema_column(schema, MLB_CARRIED, c);
        int32_t place = old_place[schema->by_role[MLB_CARRIED][c]];
        const char *text = column->identifier
                               ? column->values.items[(int32_t)mlb_row_value(values, place)]
                               : mlb_texts_get(&from->carried, row * old_carried + place);
        MLB_CHECK(mlb_dataset_append_carried(to, context, text));
    }
    return MLB_OK;
}

static mlb_status rebuild(mlb_context *context, const mlb_dataset *from, mlb_dataset **out)
{
    mlb_schema *schema = from->schema;
    mlb_status status = MLB_OK;
    mlb_dataset *result = NULL;
    mlb_row_buffer buffer = {0};
    int32_t *old_features = NULL, *old_place = NULL;
    MLB_TRY(mlb_row_buffer_init(&buffer, context, from->features.columns));
    MLB_TRY(MLB_ALLOCATE(context, old_features, from->features.columns));
    MLB_TRY(MLB_ALLOCATE(context, old_place, schema->names.count));
    MLB_COPY(old_features, schema->by_role[MLB_FEATURE], from->features.columns);
    for (int32_t c = 0; c < schema->names.count; c++) {
        old_place[c] = schema->columns[c].place;
        if (schema->columns[c].identifier)
            schema->columns[c].role = MLB_CARRIED;
    }
    MLB_TRY(mlb_schema_index(schema, context));
    MLB_TRY(mlb_dataset_begin(context, schema, mlb_dataset_is_sparse(from), from->features.rows,
                              &result));
    for (int32_t row = 0; row < from->features.rows; row++)
        MLB_TRY(append_without_identifiers(context, from, row, old_features, old_place, &buffer,
                                           result));
cleanup:
    mlb_row_buffer_clear(&buffer);
    free(old_features);
    free(old_place);
    return mlb_dataset_finish(result, status, out);
}

mlb_status mlb_identifiers_set_aside(mlb_context *context, mlb_dataset **data)
{
    mlb_dataset *original = *data;
    bool any = false;
    for (int32_t c = 0; c < original->schema->names.count; c++) {
        mlb_column *column = &original->schema->columns[c];
        if (column->role == MLB_FEATURE && !column->open)
            MLB_CHECK(mlb_identifiers_recognisable(context, original, column, &column->identifier));
        any |= column->identifier;
    }
    if (!any)
        return MLB_OK;
    MLB_CHECK(rebuild(context, original, data));
    mlb_dataset_free(original);
    return MLB_OK;
}
