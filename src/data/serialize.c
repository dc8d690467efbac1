#include "data/serialize.h"

static mlb_status archive_values(mlb_archive *self, mlb_names *values)
{
    int32_t count = values->count;
    MLB_CHECK(mlb_archive_integers(self, &count, 1, INT32_MAX));
    mlb_status status = MLB_OK;
    for (int32_t v = 0; v < count && status == MLB_OK; v++) {
        char *text = NULL;
        status = mlb_archive_text(self, self->loading ? &text : &values->items[v]);
        if (status == MLB_OK && text)
            status = mlb_archive_require(self, mlb_names_find(values, text) < 0,
                                         "a nominal value repeats");
        if (status == MLB_OK && text)
            status = mlb_names_add(values, self->context, text);
        free(text);
    }
    return status;
}

static mlb_status add_column(mlb_archive *self, mlb_schema *schema)
{
    mlb_status status = MLB_OK;
    mlb_column *column = NULL;
    char *name = NULL;
    MLB_TRY(mlb_archive_text(self, &name));
    MLB_TRY(mlb_archive_require(self, !mlb_schema_find(schema, name), "a column's name repeats"));
    MLB_TRY(mlb_schema_add(schema, self->context, name, &column));
cleanup:
    free(name);
    return status;
}

/* Only a feature keeps its values: those of an identifier would be the training rows' names. */
static mlb_status archive_column(mlb_archive *self, mlb_schema *schema, int32_t index)
{
    MLB_CHECK(self->loading ? add_column(self, schema)
                            : mlb_archive_text(self, &schema->names.items[index]));
    mlb_column *column = &schema->columns[index];
    bool feature = column->role == MLB_FEATURE;
    int32_t role = (int32_t)column->role, place = column->place,
            nominal = feature && column->type == MLB_NOMINAL;
    int32_t gathered = feature && column->open ? 1 + (int32_t)column->declared : 0;
    MLB_CHECK(mlb_archive_integers(self, &role, 1, MLB_ROLE_COUNT));
    MLB_CHECK(mlb_archive_integers(self, &place, 1, MLB_MAX_COLUMNS));
    MLB_CHECK(mlb_archive_integers(self, &nominal, 1, role == MLB_FEATURE ? 2 : 1));
    MLB_CHECK(mlb_archive_integers(self, &gathered, 1, nominal ? 2 + MLB_DATE : 1));
    if (self->loading)
        *column = (mlb_column){.name = column->name,
                               .role = (mlb_role)role,
                               .place = place,
                               .type = nominal               ? MLB_NOMINAL
                                       : role == MLB_CARRIED ? MLB_STRING
                                                             : MLB_NUMERIC,
                               .open = gathered > 0,
                               .declared = (mlb_column_type)MLB_MAX(0, gathered - 1)};
    if (!nominal)
        return MLB_OK;
    MLB_CHECK(archive_values(self, &column->values));
    return mlb_archive_require(self, column->values.count > 0, "a nominal column has no values");
}

/* Places need not follow the columns' order, so they are stored, and checked here. */
static mlb_status index_places(mlb_archive *self, mlb_schema *schema)
{
    for (int32_t c = 0; c < schema->names.count; c++)
        schema->counts[schema->columns[c].role]++;
    for (int role = 0; role < MLB_ROLE_COUNT; role++) {
        MLB_CHECK(MLB_ALLOCATE(self->context, schema->by_role[role], schema->names.count));
        for (int32_t place = 0; place < schema->counts[role]; place++)
            schema->by_role[role][place] = -1;
    }
    for (int32_t c = 0; c < schema->names.count; c++) {
        const mlb_column *column = &schema->columns[c];
        int32_t *slots = schema->by_role[column->role];
        MLB_CHECK(mlb_archive_require(
            self, column->place < schema->counts[column->role] && slots[column->place] < 0,
            "a column is out of place"));
        slots[column->place] = c;
    }
    return mlb_archive_require(self,
                               schema->counts[MLB_FEATURE] > 0 && schema->counts[MLB_LABEL] > 0,
                               "features or labels are missing");
}

static mlb_status archive_origin(mlb_archive *self, mlb_schema *schema)
{
    bool tagged = schema->tags.column != NULL;
    int32_t separator = (unsigned char)schema->tags.separator;
    MLB_CHECK(mlb_archive_flags(self, &schema->unnamed, 1));
    MLB_CHECK(mlb_archive_flags(self, &schema->libsvm.numbered, 1));

    MLB_CHECK(mlb_archive_integers(self, &schema->libsvm.first_index, 1, 2));
    MLB_CHECK(mlb_archive_flags(self, &tagged, 1));
    if (!tagged)
        return MLB_OK;
    MLB_CHECK(mlb_archive_text(self, &schema->tags.column));
    MLB_CHECK(mlb_archive_integers(self, &schema->tags.position, 1, MLB_MAX_COLUMNS));
    MLB_CHECK(mlb_archive_integers(self, &separator, 1, 256));
    if (self->loading)
        schema->tags.separator = (char)separator;
    return MLB_OK;
}

mlb_status mlb_archive_schema(mlb_archive *self, mlb_schema **schema)
{
    if (self->loading)
        MLB_CHECK(mlb_schema_create(self->context, schema));
    int32_t columns = (*schema)->names.count;
    MLB_CHECK(archive_origin(self, *schema));
    MLB_CHECK(mlb_archive_integers(self, &columns, 1, MLB_MAX_COLUMNS + 1));
    for (int32_t c = 0; c < columns; c++)
        MLB_CHECK(archive_column(self, *schema, c));
    return self->loading ? index_places(self, *schema) : MLB_OK;
}

mlb_status mlb_archive_labels(mlb_archive *self, mlb_labels *labels, int32_t rows, int32_t count)
{
    if (self->loading)
        *labels = (mlb_labels){.rows = rows, .count = count};
    return mlb_archive_lists(self, rows, count, &labels->starts, &labels->items);
}

static bool fits_column(const mlb_schema *schema, int32_t feature, double value)
{
    int32_t values = schema ? mlb_schema_column(schema, MLB_FEATURE, feature)->values.count : 0;
    return values == 0 || (value >= 0 && value < values && value == floor(value));
}

static mlb_status archive_features(mlb_archive *self, const mlb_schema *schema, mlb_matrix *matrix)
{
    bool sparse = matrix->starts != NULL, sound = true;
    MLB_CHECK(mlb_archive_flags(self, &sparse, 1));
    if (sparse)
        MLB_CHECK(mlb_archive_lists(self, matrix->rows, matrix->columns, &matrix->starts,
                                    &matrix->indices));
    MLB_CHECK(MLB_ARCHIVE_ROOM(self, matrix->values, mlb_matrix_stored(matrix)));
    MLB_CHECK(mlb_archive_reals(self, matrix->values, mlb_matrix_stored(matrix),
                                (mlb_bounds){-DBL_MAX, DBL_MAX, .nan = true}));
    for (int32_t r = 0; self->loading && r < matrix->rows; r++) {
        mlb_row row = mlb_matrix_row(matrix, r);
        for (int32_t e = 0; e < row.count; e++)
            sound &=
                isnan(row.values[e]) || fits_column(schema, mlb_row_column(row, e), row.values[e]);
    }
    return mlb_archive_require(self, sound, "a nominal cell has no such value");
}

mlb_status mlb_archive_dataset(mlb_archive *self, mlb_schema *schema, mlb_dataset **data)
{
    int32_t rows = self->loading ? 0 : (*data)->targets.positives.rows;
    MLB_CHECK(mlb_archive_integers(self, &rows, 1, (int64_t)MLB_MAX_ROWS + 1));
    MLB_CHECK(mlb_archive_require(self, rows > 0, "there are no rows"));
    if (self->loading) {
        MLB_CHECK(mlb_dataset_begin(self->context, schema, false, 0, data));
        mlb_matrix_clear(&(*data)->features);
        mlb_labels_clear(&(*data)->targets.positives);
        (*data)->features = (mlb_matrix){.rows = rows, .columns = schema->counts[MLB_FEATURE]};
    }
    MLB_CHECK(
        mlb_archive_labels(self, &(*data)->targets.positives, rows, schema->counts[MLB_LABEL]));
    MLB_CHECK(archive_features(self, schema, &(*data)->features));
    int64_t carried = self->loading ? (int64_t)rows * schema->counts[MLB_CARRIED] : 0;
    MLB_CHECK(mlb_check_budget(self->context, 12 * (double)carried, "the model's rows"));
    for (int64_t cell = 0; cell < carried; cell++)
        MLB_CHECK(mlb_dataset_append_carried(*data, self->context, NULL));
    return MLB_OK;
}

mlb_status mlb_archive_scaler(mlb_archive *self, const mlb_schema *schema, int32_t columns,
                              mlb_scaler *scaler)
{
    MLB_CHECK(MLB_ARCHIVE_ROOM(self, scaler->divisor, columns));
    MLB_CHECK(MLB_ARCHIVE_ROOM(self, scaler->fill, columns));
    MLB_CHECK(mlb_archive_reals(self, scaler->divisor, columns,
                                (mlb_bounds){DBL_TRUE_MIN, INFINITY, false}));
    MLB_CHECK(mlb_archive_reals(self, scaler->fill, columns, MLB_FINITE));
    if (!self->loading)
        return MLB_OK;
    scaler->columns = columns;
    MLB_CHECK(MLB_ALLOCATE(self->context, scaler->ceiling, columns));
    for (int32_t c = 0; c < columns; c++) {
        bool nominal = schema && mlb_schema_column(schema, MLB_FEATURE, c)->values.count > 0;
        scaler->ceiling[c] = nominal ? 1 : INFINITY;
        bool unscaled = scaler->divisor[c] == 1 || mlb_scaler_is_constant(scaler, c);
        MLB_CHECK(mlb_archive_require(
            self, !nominal || (unscaled && fits_column(schema, c, scaler->fill[c])),
            "a nominal column's scaling"));
    }
    return MLB_OK;
}
