/* Which columns are labels, which are features and which are only carried along. */
#ifndef MLB_IO_INFER_ROLES_H
#define MLB_IO_INFER_ROLES_H

#include "data/dataset.h"
#include "io/stream/source.h"
#include "spec/parameter.h"

extern const mlb_parameter mlb_read_options[];

/* What a file, or the schema file beside it, says of its columns. Starts zeroed. */
typedef struct mlb_label_hints {
    int64_t meka_count, meka_line; /* count 0 if there is no -C */
    mlb_names inputs, outputs;     /* KEEL's */
    bool described, sparse;        /* by a schema file */
    int32_t first_index;           /* likewise */
    bool *two_valued;              /* NULL, or per column whether its cells could be a label's */
    const char *likely_tags;       /* a column, or NULL */
} mlb_label_hints;

struct mlb_reader;

/* Labels come from the first of: the training data, an option, a schema file, a Mulan XML beside
 * the file, MEKA's -C, KEEL's @outputs. Leaves the schema indexed. */
mlb_status mlb_roles_assign(struct mlb_reader *reader);
void mlb_label_hints_clear(mlb_label_hints *self);

#endif
