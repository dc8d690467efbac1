/* Data as CSV, with names and values kept exactly. */
#ifndef MLB_IO_CSV_WRITE_H
#define MLB_IO_CSV_WRITE_H

#include "data/dataset.h"
#include "io/stream/output.h"

/* Each appends a cell and the delimiter after it; NULL is a missing value. */
mlb_status mlb_csv_add_name(mlb_string *line, mlb_context *context, const char *name,
                            char delimiter);
mlb_status mlb_csv_add_text(mlb_string *line, mlb_context *context, const char *text,
                            char delimiter);
mlb_status mlb_csv_add_number(mlb_string *line, mlb_context *context, double value, char delimiter);
/* For tables that people open: what a spreadsheet would run as a formula gets an apostrophe. */
mlb_status mlb_csv_add_report_text(mlb_string *line, mlb_context *context, const char *text,
                                   char delimiter);

static inline void mlb_csv_end_line(mlb_string *line)
{
    if (line->bytes)
        line->bytes[line->length - 1] = '\n';
}

mlb_status mlb_csv_write(mlb_output *output, const mlb_dataset *data, char delimiter);

#endif
