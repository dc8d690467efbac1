/* Report tables as CSV files. */
#include "core/memory.h"
#include "io/csv/write.h"

static mlb_status write_table(mlb_output *output, const mlb_table *table)
{
    mlb_context *context = output->context;
    mlb_status status = MLB_OK;
    mlb_string line = {0};
    for (int64_t row = -1; row < mlb_table_rows(table); row++) {
        line.length = 0;
        for (int32_t c = 0; c < mlb_table_columns(table); c++) {
            const char *text = row < 0 ? mlb_table_name(table, c) : mlb_table_text(table, row, c);
            MLB_TRY(text
                        ? mlb_csv_add_report_text(&line, context, text, ',')
                        : mlb_csv_add_number(&line, context, mlb_table_number(table, row, c), ','));
        }
        mlb_csv_end_line(&line);
        mlb_output_bytes(output, line.bytes, line.length);
        MLB_TRY(mlb_output_check(output));
    }
    status = mlb_output_close(output);
cleanup:
    free(line.bytes);
    return status;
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
