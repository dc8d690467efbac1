#include <stdio.h>
#include <string.h>

#include "io/libsvm/libsvm.h"

int32_t mlb_libsvm_first_index(const mlb_schema *schema, int32_t default_value)
{
    int32_t first = mlb_schema_find(schema, "f0") ? 0 : 1, next = first;
    for (const mlb_column *column = schema->columns; column < schema->columns + schema->names.count;
         column++) {
        char name[16];
        if (column->role != MLB_FEATURE)
            continue;
        snprintf(name, sizeof name, "f%d", next++);
        if (strcmp(column->name, name) != 0)
            return default_value;
    }
    return first;
}

bool mlb_is_label_number(const char *name)
{
    size_t digits = strspn(name, "0123456789");
    return digits > 0 && digits < 10 && !name[digits] && (digits == 1 || name[0] != '0');
}

bool mlb_libsvm_labels_by_name(const mlb_schema *schema)
{
    for (int32_t l = 0; l < schema->counts[MLB_LABEL]; l++)
        if (!mlb_is_label_number(mlb_schema_label_name(schema, l)))
            return false;
    return true;
}
