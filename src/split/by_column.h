/* Parts that a column decides: runs of rows in its order, or the folds that it names. */
#ifndef MLB_SPLIT_BY_COLUMN_H
#define MLB_SPLIT_BY_COLUMN_H

#include "split/plan.h"

/* Rows with the same value stay together. Without shares there is one more run than parts, and the
 * earliest is never tested. */
mlb_status mlb_split_by_order(mlb_context *context, const mlb_dataset *data, mlb_split_plan plan,
                              int32_t *part_of);
/* Folds are numbered in the order of their values, numbers by size. `part_of` may be NULL. */
mlb_status mlb_split_by_fold_column(mlb_context *context, const mlb_dataset *data, const char *name,
                                    int32_t *part_of, int32_t *parts);

#endif
