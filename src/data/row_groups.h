/* Rows that share a value in one column. */
#ifndef MLB_DATA_ROW_GROUPS_H
#define MLB_DATA_ROW_GROUPS_H

#include "data/dataset.h"
#include "spec/parameter.h"

extern const mlb_parameter mlb_group_options[];

/* The same rows, whose targets have a group for each value of the named column. With a NULL name,
 * the data set itself. */
mlb_status mlb_dataset_group_by(const mlb_dataset *self, mlb_context *context, const char *name,
                                mlb_dataset **out);

#endif
