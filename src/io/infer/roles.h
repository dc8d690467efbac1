/* Which columns are labels, which are features and which are only carried along. */
#ifndef MLB_IO_INFER_ROLES_H
#define MLB_IO_INFER_ROLES_H

#include "io/infer/format.h"

/* Labels come from the first of: the training data, an option, a schema file, a Mulan XML beside
 * the file, MEKA's -C, KEEL's @outputs. Leaves the schema indexed. */
mlb_status mlb_roles_assign(mlb_reader *reader);

#endif
