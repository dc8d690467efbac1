/* Which column of a table may list the tags, for the advice to a user who has named none. */
#ifndef MLB_IO_CSV_LIKELY_TAGS_H
#define MLB_IO_CSV_LIKELY_TAGS_H

#include "io/csv/csv.h"

/* Its name, or NULL. */
const char *mlb_csv_likely_tags(const mlb_csv *table);

#endif
