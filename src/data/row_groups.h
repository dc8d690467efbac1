/* Rows that share a value in one column. */
#ifndef MLB_DATA_ROW_GROUPS_H
#define MLB_DATA_ROW_GROUPS_H

#include "core/number.h"
#include "data/dataset.h"
#include "spec/parameter.h"

extern const mlb_parameter mlb_group_options[];

/* The column that an option names. It may not be a label. */
mlb_status mlb_find_split_column(const mlb_schema *schema, mlb_context *context, const char *option,
                                 const char *name, const mlb_column **out);
/* One of its cells; NULL if that is missing. Numbers get one spelling, so that 7 is 7.0. */
const char *mlb_group_text(const mlb_dataset *data, const mlb_column *column, int32_t row,
                           mlb_number_text *buffer);
/* The same rows, whose targets have a group for each value of the named column. With a NULL name,
 * the data set itself. */
mlb_status mlb_dataset_group_by(const mlb_dataset *self, mlb_context *context, const char *name,
                                mlb_dataset **out);

#endif
