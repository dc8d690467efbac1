/* A nominal column that differs in every one of 20 or more rows names rows; it describes none. */
#ifndef MLB_IO_IDENTIFIERS_H
#define MLB_IO_IDENTIFIERS_H

#include "data/dataset.h"

/* Turns such features into carried columns, in a data set that nobody shares yet. */
mlb_status mlb_identifiers_set_aside(mlb_context *context, mlb_dataset **data);
/* Whether a carried nominal column would be recognised as an identifier if it were read again. */
mlb_status mlb_identifiers_recognisable(mlb_context *context, const mlb_dataset *data,
                                        const mlb_column *column, bool *out);

#endif
