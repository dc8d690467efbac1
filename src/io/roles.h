/* Which columns are labels, which are features and which are only carried along. */
#ifndef MLB_IO_ROLES_H
#define MLB_IO_ROLES_H

#include "data/dataset.h"
#include "io/source.h"
#include "spec/parameter.h"

extern const mlb_parameter mlb_read_options[];

/* What a file's header says. Starts zeroed. */
typedef struct mlb_label_hints {
    int64_t meka_count, meka_line; /* count 0 if there is no -C */
    mlb_names inputs, outputs;     /* KEEL's */
} mlb_label_hints;

/* Labels come from the first of: `like`, the labels option, a Mulan XML beside the file, MEKA's -C,
 * KEEL's @outputs. Leaves the schema indexed. */
mlb_status mlb_roles_assign(mlb_source *source, mlb_schema *schema, const mlb_label_hints *hints,
                            const mlb_schema *like, const mlb_arguments *settings);

#endif
