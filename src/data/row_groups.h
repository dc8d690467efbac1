/* Rows that share a value in one column. */
#ifndef MLB_DATA_ROW_GROUPS_H
#define MLB_DATA_ROW_GROUPS_H

#include "data/dataset.h"
#include "spec/parameter.h"

extern const mlb_parameter mlb_group_options[];

/* One group per value of the named column. The caller clears `out`, after a failure too. */
mlb_status mlb_group_rows(const mlb_dataset *data, mlb_context *context, const char *name,
                          mlb_ragged *out);

#endif
