/* Dates in carried columns. */
#ifndef MLB_DATA_DATES_H
#define MLB_DATA_DATES_H

#include <time.h>

#include "data/dataset.h"

#define MLB_DATE_RULE "write it like 2024-03-31 or 2024-03-31 14:05"

typedef struct mlb_date {
    struct tm clock; /* as written, with the days of the week and year filled in */
    double seconds;  /* since 1970 in UTC; a date without a zone is taken to be in UTC */
} mlb_date;

/* A day, perhaps with a time and a zone. `day_first` decides how 03/04/2024 is read. */
bool mlb_parse_date(const char *text, bool day_first, mlb_date *out);
/* Whether a cell holds no date: it is missing, or a mark such as NA or NaT. */
bool mlb_is_missing_date(const char *text);
/* Finds the order of day and month in which every cell of a carried column is a date. `*row` gets
 * the row that an error is about. */
mlb_status mlb_dates_find_order(const mlb_dataset *data, mlb_context *context,
                                const mlb_column *column, bool *day_first, int32_t *row);

#endif
