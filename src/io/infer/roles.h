/* Which columns are labels, which are features and which are only carried along. */
#ifndef MLB_IO_INFER_ROLES_H
#define MLB_IO_INFER_ROLES_H

#include "io/infer/format.h"

/* As in the training data, if there is any. Leaves the schema indexed. */
mlb_status mlb_roles_assign(mlb_reader *reader);

#endif
