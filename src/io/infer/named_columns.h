/* Giving a role to the columns that an option or a file names. */
#ifndef MLB_IO_INFER_NAMED_COLUMNS_H
#define MLB_IO_INFER_NAMED_COLUMNS_H

#include "io/infer/format.h"

typedef struct mlb_roles {
    mlb_source *source;
    mlb_context *context;
    mlb_schema *schema;
    mlb_reader *reader;
} mlb_roles;

typedef mlb_status (*mlb_column_action)(const mlb_roles *self, mlb_column *column);

/* NULL if it was not given. */
const char *mlb_roles_option(const mlb_roles *self, const char *name);
/* `origin` is whoever gave the name. */
mlb_status mlb_roles_for_name(const mlb_roles *self, const char *origin, const char *name,
                              mlb_column_action action);
/* Names with commas between them, or NULL. */
mlb_status mlb_roles_for_list(const mlb_roles *self, const char *origin, const char *list,
                              mlb_column_action action);
/* For a flag, such as "--ignore", that holds such a list; for one that holds one name. */
mlb_status mlb_roles_for_option(const mlb_roles *self, const char *flag, mlb_column_action action);
mlb_status mlb_roles_for_single(const mlb_roles *self, const char *flag, mlb_column_action action);

#endif
