#include "data/schema.h"

#include <stdio.h>

#include "core/memory.h"

mlb_status mlb_schema_create(mlb_context *context, mlb_schema **out)
{
    MLB_CHECK(MLB_ALLOCATE(context, *out, 1));
    atomic_init(&(*out)->references, 1);
    return MLB_OK;
}

mlb_status mlb_schema_add(mlb_schema *self, mlb_context *context, const char *name,
                          mlb_column **out)
{
    int32_t position = self->names.count;
    MLB_CHECK(MLB_RESERVE(context, self->columns, self->column_capacity, (int64_t)position + 1));
    MLB_CHECK(mlb_names_add(&self->names, context, name));
    *out = &self->columns[position];
    **out = (mlb_column){.name = self->names.items[position]};
    return MLB_OK;
}

static mlb_status add_numbered(mlb_schema *self, mlb_context *context, mlb_role role, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        char name[16];
        snprintf(name, sizeof name, "%c%d", role == MLB_LABEL ? 'y' : 'x', i + 1);
        mlb_column *column = NULL;
        MLB_CHECK(mlb_schema_add(self, context, name, &column));
        column->role = role;
    }
    return MLB_OK;
}

mlb_status mlb_schema_create_numbered(mlb_context *context, int32_t features, int32_t labels,
                                      mlb_schema **out)
{
    MLB_CHECK(mlb_schema_create(context, out));
    MLB_CHECK(add_numbered(*out, context, MLB_FEATURE, features));
    MLB_CHECK(add_numbered(*out, context, MLB_LABEL, labels));
    return mlb_schema_index(*out, context);
}

mlb_status mlb_schema_index(mlb_schema *self, mlb_context *context)
{
    for (int role = 0; role < MLB_ROLE_COUNT; role++) {
        self->counts[role] = 0;
        free(self->by_role[role]);
        MLB_CHECK(MLB_ALLOCATE(context, self->by_role[role], self->names.count));
    }
    for (int32_t c = 0; c < self->names.count; c++) {
        mlb_column *column = &self->columns[c];
        column->place = self->counts[column->role]++;
        self->by_role[column->role][column->place] = c;
    }
    return MLB_OK;
}

mlb_schema *mlb_schema_retain(mlb_schema *self)
{
    atomic_fetch_add(&self->references, 1);
    return self;
}

void mlb_schema_release(mlb_schema *self)
{
    if (!self || atomic_fetch_sub(&self->references, 1) > 1)
        return;
    for (int32_t c = 0; c < self->names.count; c++) {
        mlb_names_clear(&self->columns[c].values);
        free(self->columns[c].date_format);
    }
    for (int role = 0; role < MLB_ROLE_COUNT; role++)
        free(self->by_role[role]);
    mlb_names_clear(&self->names);
    free(self->columns);
    free(self->relation);
    free(self);
}

mlb_column *mlb_schema_find(const mlb_schema *self, const char *name)
{
    int32_t position = mlb_names_find(&self->names, name);
    return position < 0 ? NULL : &self->columns[position];
}

const char *mlb_schema_label_name(const mlb_schema *self, int32_t label)
{
    bool exists = label >= 0 && label < self->counts[MLB_LABEL];
    return exists ? mlb_schema_column(self, MLB_LABEL, label)->name : NULL;
}
