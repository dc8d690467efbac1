#ifndef MLB_DATA_CONCATENATE_H
#define MLB_DATA_CONCATENATE_H

#include "data/dataset.h"

/* The rows of `self`, then those of `more`, whose columns are matched by name. Nominal features
 * gain the values that only `more` declares. Groups are dropped, and so are carried cells that
 * are not learned from. */
mlb_status mlb_dataset_concatenate(const mlb_dataset *self, mlb_context *context,
                                   const mlb_dataset *more, mlb_dataset **out);

#endif
