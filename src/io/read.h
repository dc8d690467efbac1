#ifndef MLB_IO_READ_H
#define MLB_IO_READ_H

#include "data/schema.h"

/* The columns and roles that a file has without options, from its header and without warnings. The
 * caller releases `*out`, after a failure too. */
mlb_status mlb_read_schema(mlb_context *context, const char *path, mlb_schema **out);

#endif
