/* Report tables as CSV files. */
#include <math.h>

#include "core/memory.h"
#include "core/number.h"
#include "io/output.h"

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

static void write_table(mlb_output *output, const mlb_table *table)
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
    }
}

mlb_status mlb_report_write(const mlb_report *self, mlb_context *context, const char *const *tables,
                            const char *folder)
{
    MLB_REQUIRE(context, self && tables && folder);
    int32_t count = 0;
    for (; tables[count]; count++)
        if (!mlb_report_table(self, tables[count]))
            return MLB_FAIL(
                context, MLB_ERROR_USAGE,
                "the report has no table '%.100s'; manylabel.h names each report's tables",
                tables[count]);
    mlb_status status = MLB_OK;
    mlb_output *outputs = NULL;
    mlb_string path = {0};
    MLB_TRY(MLB_ALLOCATE(context, outputs, count));
    for (int32_t i = 0; i < count; i++) {
        path.length = 0;
        MLB_TRY(mlb_string_format(&path, context, "%s/%s.csv", *folder ? folder : ".", tables[i]));
        MLB_TRY(mlb_output_open(&outputs[i], context, path.bytes));
        write_table(&outputs[i], mlb_report_table(self, tables[i]));
    }
    MLB_TRY(mlb_output_commit(outputs, count));
cleanup:
    for (int32_t i = 0; outputs && i < count; i++)
        mlb_output_discard(&outputs[i]);
    free(outputs);
    free(path.bytes);
    return status;
}
