/* Whole labelsets, for what cannot leave a cell out. */
#ifndef MLB_DATA_FILL_UNKNOWN_H
#define MLB_DATA_FILL_UNKNOWN_H

#include "data/dataset.h"

/* The same rows, with each unknown cell set to its label's commoner value. The caller frees `*out`,
 * after a failure too. */
mlb_status mlb_dataset_fill_unknown(const mlb_dataset *data, mlb_context *context,
                                    mlb_dataset **out);

#endif
