/* A nominal column that differs in every one of 20 or more rows is an identifier, not a feature. */
#ifndef MLB_IO_INFER_IDENTIFIERS_H
#define MLB_IO_INFER_IDENTIFIERS_H

#include "data/dataset.h"

enum { MLB_FEWEST_IDENTIFIERS = 20 };

mlb_status mlb_identifiers_recognisable(mlb_context *context, const mlb_dataset *data,
                                        const mlb_column *column, bool *out);
/* Turns them into carried columns, and with them any feature whose type has been changed to string.
 * The data set must still be being built. */
mlb_status mlb_identifiers_set_aside(mlb_context *context, mlb_dataset *data);

#endif
