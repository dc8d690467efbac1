/* Report tables as CSV files. */
#include <math.h>

#include "core/memory.h"
#include "core/number.h"
#include "io/stream/output.h"

static void write_text(mlb_output *output, const char *text)
{
    bool quoted = text[strcspn(text, ",;\"\r\n\t")] != '\0';
    if (quoted)
        mlb_output_char(output, '"');
    if (text[0] && strchr("=+-@\t\r", text[0])) /* a spreadsheet would run it as a formula */
        mlb_output_char(output, '\'');
    for (; *text; text++) {
        if (*text == '"')
            mlb_output_char(output, '"');
        mlb_output_char(output, *text);
    }
    if (quoted)
        mlb_output_char(output, '"');
}

static mlb_status write_table(mlb_output *output, const mlb_table *table)
{
    int32_t columns = mlb_table_columns(table);
    for (int64_t row = -1; row < mlb_table_rows(table); row++) {
        for (int32_t c = 0; c < columns; c++) {
            const char *text = row < 0 ? mlb_table_name(table, c) : mlb_table_text(table, row, c);
            if (text)
                write_text(output, text);
            else if (!isnan(mlb_table_number(table, row, c)))
                mlb_output_text(output, mlb_format_real(mlb_table_number(table, row, c)).text);
            mlb_output_char(output, c + 1 < columns ? ',' : '\n');
        }
        MLB_CHECK(mlb_output_check(output));
    }
    return mlb_output_close(output);
}

mlb_status mlb_writer_add_table(mlb_writer *self, mlb_context *context, const mlb_table *table,
                                const char *path)
{
    MLB_REQUIRE(context, self && table && path);
    if (!mlb_ends_with(path, ".csv") && !mlb_ends_with(path, ".csv.gz"))
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "%s: a table is written as CSV; end its name in .csv or .csv.gz", path);
    int64_t first = self->count;
    mlb_output *output = NULL;
    mlb_status status = mlb_writer_open(self, context, path, &output);
    return mlb_writer_undo(self, first, status == MLB_OK ? write_table(output, table) : status);
}
