/* Which columns are labels, or list the tags. */
#ifndef MLB_IO_INFER_LABEL_COLUMNS_H
#define MLB_IO_INFER_LABEL_COLUMNS_H

#include "io/infer/named_columns.h"

mlb_status mlb_make_label(const mlb_roles *self, mlb_column *column);
/* They come from the first of: an option, the format, a schema file, a Mulan XML beside the file,
 * MEKA's -C, KEEL's @outputs. */
mlb_status mlb_choose_labels(const mlb_roles *self, const mlb_label_hints *hints);
/* The columns that --label-list or the format names, or else those of the training data. */
mlb_status mlb_find_tags_like(const mlb_roles *self, const mlb_schema *like);

#endif
