#include "io/infer/named_columns.h"

#include "core/memory.h"

mlb_status mlb_roles_for_name(const mlb_roles *self, const char *origin, const char *name,
                              mlb_column_action action)
{
    mlb_column *column = mlb_schema_find(self->schema, name);
    if (column)
        return action(self, column);
    mlb_suggestion suggestion = {.wrong = name};
    for (int32_t c = 0; c < self->schema->names.count; c++)
        mlb_suggestion_offer(&suggestion, self->schema->names.items[c]);
    return MLB_FAIL(self->context, MLB_ERROR_DATA,
                    "%s: there is no column '%.200s', which %s names; %s", self->source->path, name,
                    origin, mlb_suggestion_advice(&suggestion));
}

/* The next item of a list, with as many more as it takes to name a column that has commas. */
static const char *next_name(const mlb_roles *self, char **rest)
{
    char *name = *rest + strspn(*rest, " \t");
    for (char *at = name, *end = name;; at++) {
        end = at > name && !mlb_is_blank(at[-1]) ? at : end;
        if (*at != ',' && *at != '\0')
            continue;
        char kept = *end, *next = *at ? at + 1 : NULL;
        *end = '\0';
        if (mlb_schema_find(self->schema, name)) {
            *rest = next;
            return name;
        }
        *end = kept;
        if (!next)
            return mlb_next_item(rest, ',');
    }
}

mlb_status mlb_roles_for_list(const mlb_roles *self, const char *origin, const char *list,
                              mlb_column_action action)
{
    if (!list)
        return MLB_OK;
    if (mlb_schema_find(self->schema, list)) /* one name, perhaps with a comma in it */
        return mlb_roles_for_name(self, origin, list, action);
    mlb_status status = MLB_OK;
    char *copy = NULL;
    MLB_TRY(mlb_copy_text(self->context, list, &copy));
    for (char *rest = copy; rest;)
        MLB_TRY(mlb_roles_for_name(self, origin, next_name(self, &rest), action));
cleanup:
    free(copy);
    return status;
}

const char *mlb_roles_option(const mlb_roles *self, const char *name)
{
    return mlb_arguments_get(&self->reader->settings, name)->text;
}

mlb_status mlb_roles_for_option(const mlb_roles *self, const char *flag, mlb_column_action action)
{
    return mlb_roles_for_list(self, mlb_phrase(self->context, flag).text,
                              mlb_roles_option(self, flag + strlen("--")), action);
}

mlb_status mlb_roles_for_single(const mlb_roles *self, const char *flag, mlb_column_action action)
{
    const char *name = mlb_roles_option(self, flag + strlen("--"));
    return name ? mlb_roles_for_name(self, mlb_phrase(self->context, flag).text, name, action)
                : MLB_OK;
}
