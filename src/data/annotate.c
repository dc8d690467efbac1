/* Names, nominal values and groups for rows that came from arrays. */
#include <stdio.h>

#include "core/memory.h"
#include "data/dataset.h"

static mlb_status add_column(mlb_schema *schema, mlb_context *context, const char *name,
                             bool made_up, mlb_role role, mlb_column **out)
{
    mlb_string unique = {0};
    if (!name || (!made_up && mlb_schema_find(schema, name)))
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "the column name '%.200s' is given twice or missing; give each feature and "
                        "label its own",
                        name ? name : "");
    mlb_status status = mlb_string_format(&unique, context, "%s", name);
    while (status == MLB_OK && mlb_schema_find(schema, unique.bytes))
        status = mlb_string_format(&unique, context, "_");
    if (status == MLB_OK)
        status = mlb_schema_add(schema, context, unique.bytes, out);
    if (status == MLB_OK)
        (*out)->role = role;
    free(unique.bytes);
    return status;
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

static mlb_status carry_groups(mlb_dataset *self, mlb_context *context, const int32_t *group_of)
{
    for (int32_t row = 0; row < self->features.rows; row++) {
        char text[16];
        snprintf(text, sizeof text, "%d", group_of[row]);
        MLB_CHECK(mlb_dataset_append_carried(self, context, text));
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
    MLB_CHECK(mlb_dataset_view(self, context, &view));
    MLB_TRY(mlb_schema_create(context, &view->schema));
    view->schema->unnamed = self->schema->unnamed && !feature_names;
    MLB_TRY(
        add_role(view->schema, context, self->schema, MLB_FEATURE, feature_names, feature_values));
    MLB_TRY(add_role(view->schema, context, self->schema, MLB_LABEL, label_names, NULL));
    if (group_of) {
        MLB_TRY(add_column(view->schema, context, group_column, false, MLB_CARRIED, &groups));
        MLB_TRY(carry_groups(view, context, group_of));
    }
    MLB_TRY(mlb_schema_index(view->schema, context));
    MLB_TRY(feature_values ? check_codes(view, context) : MLB_OK);
cleanup:
    return mlb_dataset_finish(view, status, out);
}
