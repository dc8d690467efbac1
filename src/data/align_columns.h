/* Expressing a data set in the columns of a training set. */
#ifndef MLB_DATA_ALIGN_COLUMNS_H
#define MLB_DATA_ALIGN_COLUMNS_H

#include "data/dataset.h"

/* Matches columns by name and nominal values by text. A value that training never declared gets
 * the code after the last, so it mismatches them all. Of the carried cells, only text and dates to
 * learn from are kept. Without `with_labels` the result's labels are not to be used. */
mlb_status mlb_dataset_align_columns(const mlb_dataset *self, mlb_context *context,
                                     mlb_schema *training, bool with_labels, mlb_dataset **out);

#endif
