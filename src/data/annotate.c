/* Names, nominal values, groups and columns of text for rows that came from arrays. */
#include <stdio.h>

#include "core/memory.h"
#include "data/dates.h"

static mlb_status add_column(mlb_schema *schema, mlb_context *context, const char *name,
                             bool made_up, mlb_role role, mlb_column **out)
{
    if (!name || (!made_up && mlb_schema_find(schema, name)))
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "the column name '%.200s' is given twice or missing; give each feature and "
                        "label its own",
                        name ? name : "");
    MLB_CHECK(mlb_schema_add_unique(schema, context, name, out));
    (*out)->role = role;
    return MLB_OK;
}

static mlb_status declare_values(mlb_column *column, mlb_context *context,
                                 const char *const *values)
{
    column->type = MLB_NOMINAL;
    if (!*values)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "the nominal feature '%.200s' has no values; give it some, or leave it out",
                        column->name);
    for (; *values; values++) {
        if (mlb_names_find(&column->values, *values) >= 0)
            return MLB_FAIL(
                context, MLB_ERROR_DATA,
                "feature '%.200s' has the value '%.200s' twice; make them differ as text",
                column->name, *values);
        MLB_CHECK(mlb_names_add(&column->values, context, *values));
    }
    return MLB_OK;
}

static mlb_status add_role(mlb_schema *schema, mlb_context *context, const mlb_schema *old,
                           mlb_role role, const char *const *names,
                           const char *const *const *values)
{
    for (int32_t place = 0; place < old->counts[role]; place++) {
        mlb_column *column = NULL;
        MLB_CHECK(add_column(schema, context,
                             names ? names[place] : mlb_schema_column(old, role, place)->name,
                             !names, role, &column));
        if (values && values[place])
            MLB_CHECK(declare_values(column, context, values[place]));
    }
    return MLB_OK;
}

static mlb_status check_codes(const mlb_dataset *self, mlb_context *context)
{
    for (int32_t r = 0; r < self->features.rows; r++) {
        mlb_row row = mlb_matrix_row(&self->features, r);
        for (int32_t e = 0; e < row.count; e++)
            MLB_CHECK(mlb_column_check_code(
                mlb_schema_column(self->schema, MLB_FEATURE, mlb_row_column(row, e)), context,
                row.values[e]));
    }
    return MLB_OK;
}

/* The cells of the lender's columns that are learned from, and then the row's group. */
static mlb_status carry_inputs(mlb_dataset *view, mlb_context *context, const int32_t *group_of)
{
    const mlb_schema *old = view->lender->schema;
    for (int32_t row = 0; row < view->features.rows; row++) {
        for (int32_t c = 0; c < old->counts[MLB_CARRIED]; c++)
            if (mlb_column_is_input(mlb_schema_column(old, MLB_CARRIED, c)))
                MLB_CHECK(mlb_dataset_append_carried(view, context,
                                                     mlb_dataset_carried(view->lender, row, c)));
        if (!group_of)
            continue;
        char text[16];
        snprintf(text, sizeof text, "%d", group_of[row]);
        MLB_CHECK(mlb_dataset_append_carried(view, context, text));
    }
    return MLB_OK;
}

mlb_status mlb_dataset_annotate(const mlb_dataset *self, mlb_context *context,
                                const char *const *feature_names,
                                const char *const *const *feature_values,
                                const char *const *label_names, const char *group_column,
                                const int32_t *group_of, mlb_dataset **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && out && !group_column == !group_of);
    mlb_status status = MLB_OK;
    mlb_dataset *view = NULL;
    mlb_column *groups = NULL;
    MLB_CHECK(mlb_dataset_view_bare(self, context, &view));
    MLB_TRY(mlb_schema_create(context, &view->schema));
    view->schema->unnamed = self->schema->unnamed && !feature_names;
    view->schema->unlabelled = self->schema->unlabelled;
    MLB_TRY(
        add_role(view->schema, context, self->schema, MLB_FEATURE, feature_names, feature_values));
    MLB_TRY(add_role(view->schema, context, self->schema, MLB_LABEL, label_names, NULL));
    for (int32_t c = 0; c < self->schema->names.count; c++)
        if (mlb_column_is_input(&self->schema->columns[c]))
            MLB_TRY(mlb_schema_add_copy(view->schema, context, &self->schema->columns[c]));
    if (group_of)
        MLB_TRY(add_column(view->schema, context, group_column, false, MLB_CARRIED, &groups));
    MLB_TRY(carry_inputs(view, context, group_of));
    MLB_TRY(mlb_schema_index(view->schema, context));
    MLB_TRY(feature_values ? check_codes(view, context) : MLB_OK);
cleanup:
    return mlb_dataset_finish(view, status, out);
}

static mlb_status carry_with(mlb_dataset *view, mlb_context *context, const char *const *cells)
{
    for (int32_t row = 0; row < view->features.rows; row++) {
        int64_t length = cells[row] ? (int64_t)strlen(cells[row]) : 0;
        if (cells[row] && mlb_utf8_span(cells[row], length) < length)
            return MLB_FAIL(context, MLB_ERROR_DATA,
                            "the text of row %d is not UTF-8; convert it first", row);
        for (int32_t c = 0; c < view->lender->schema->counts[MLB_CARRIED]; c++)
            MLB_CHECK(mlb_dataset_append_carried(view, context,
                                                 mlb_dataset_carried(view->lender, row, c)));
        MLB_CHECK(mlb_dataset_append_carried(view, context, cells[row]));
    }
    return MLB_OK;
}

mlb_status mlb_dataset_with_column(const mlb_dataset *self, mlb_context *context, const char *name,
                                   mlb_column_kind kind, const char *const *cells,
                                   mlb_dataset **out)
{
    static const mlb_use uses[] = {[MLB_COLUMN_CARRIED] = MLB_UNUSED,
                                   [MLB_COLUMN_TEXT] = MLB_TEXT_INPUT,
                                   [MLB_COLUMN_DATES] = MLB_DATE_INPUT};
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && name && cells && out);
    if ((unsigned)kind > MLB_COLUMN_DATES)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "%d is no kind of column; give one of mlb_column_kind", (int)kind);
    mlb_status status = MLB_OK;
    mlb_dataset *view = NULL;
    mlb_column *added = NULL;
    int32_t row = 0;
    MLB_CHECK(mlb_dataset_view_bare(self, context, &view));
    MLB_TRY(mlb_schema_create_like(context, self->schema, &view->schema));
    for (int32_t c = 0; c < self->schema->names.count; c++)
        MLB_TRY(mlb_schema_add_copy(view->schema, context, &self->schema->columns[c]));
    MLB_TRY(add_column(view->schema, context, name, false, MLB_CARRIED, &added));
    added->type = MLB_STRING;
    added->use = uses[kind];
    MLB_TRY(mlb_schema_index_like(view->schema, context, self->schema));
    MLB_TRY(carry_with(view, context, cells));
    if (kind == MLB_COLUMN_DATES)
        status = mlb_dates_find_order(view, context, added, &added->day_first, &row);
    if (status == MLB_ERROR_DATA)
        mlb_prefix_error(context, "row %d: ", row);
cleanup:
    return mlb_dataset_finish(view, status, out);
}
