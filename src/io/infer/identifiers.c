#include "io/infer/identifiers.h"

#include "core/memory.h"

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
    *out = rows >= MLB_FEWEST_IDENTIFIERS && column->values.count >= rows;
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

static bool is_marked(const mlb_column *column)
{
    return column->role == MLB_FEATURE && (column->identifier || column->type == MLB_STRING);
}

static mlb_status gather_carried(mlb_context *context, const mlb_dataset *data, mlb_texts *out)
{
    const mlb_schema *schema = data->schema;
    const mlb_column **columns = NULL;
    int32_t count = 0;
    MLB_CHECK(MLB_ALLOCATE(context, columns, schema->names.count));
    for (int32_t c = 0; c < schema->names.count; c++)
        if (schema->columns[c].role == MLB_CARRIED || is_marked(&schema->columns[c]))
            columns[count++] = &schema->columns[c];
    mlb_status status = MLB_OK;
    for (int64_t cell = 0; cell < (int64_t)data->features.rows * count && status == MLB_OK;
         cell++) {
        const mlb_column *column = columns[cell % count];
        int32_t row = (int32_t)(cell / count),
                code = column->role == MLB_FEATURE ? code_at(data, column, row) : -1;
        const char *text = column->role == MLB_CARRIED
                               ? mlb_dataset_carried(data, row, column->place)
                           : code < 0 ? NULL
                                      : column->values.items[code];
        status = mlb_texts_append(out, context, text);
    }
    free(columns);
    return status;
}

static mlb_status carry_marked_columns(mlb_context *context, mlb_dataset *data)
{
    mlb_schema *schema = data->schema;
    mlb_status status = MLB_OK;
    mlb_texts carried = {0};
    int32_t *place_of = NULL, kept = 0;
    MLB_TRY(MLB_ALLOCATE(context, place_of, data->features.columns));
    for (int32_t f = 0; f < data->features.columns; f++)
        place_of[f] = is_marked(mlb_schema_column(schema, MLB_FEATURE, f)) ? -1 : kept++;
    if (kept == data->features.columns)
        goto cleanup;
    MLB_TRY(gather_carried(context, data, &carried));
    mlb_texts before = data->carried;
    data->carried = carried;
    carried = before;
    mlb_matrix_keep_columns(&data->features, place_of, kept);
    for (mlb_column *column = schema->columns; column < schema->columns + schema->names.count;
         column++) {
        if (is_marked(column) && !column->identifier)
            mlb_names_clear(&column->values);
        column->role = is_marked(column) ? MLB_CARRIED : column->role;
    }
    MLB_TRY(mlb_schema_index(schema, context));
cleanup:
    mlb_texts_clear(&carried);
    free(place_of);
    return status;
}

mlb_status mlb_identifiers_set_aside(mlb_context *context, mlb_dataset *data)
{
    for (int32_t c = 0; c < data->schema->names.count; c++) {
        mlb_column *column = &data->schema->columns[c];
        if (column->role == MLB_FEATURE && column->type == MLB_NOMINAL && !column->open)
            MLB_CHECK(mlb_identifiers_recognisable(context, data, column, &column->identifier));
    }
    return carry_marked_columns(context, data);
}
