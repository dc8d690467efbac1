/* Features for each column of dates, beside those that are there. A place in a cycle is a point on
 * a circle, so that its end is next to its start. */
#include "data/dates.h"

#include "core/memory.h"
#include "transforms/transform.h"

enum { SECONDS_A_DAY = 86400 };

static const char *const parts[] = {"days",     "year_sin", "year_cos", "day_of_month", "week_sin",
                                    "week_cos", "weekend",  "hour_sin", "hour_cos"};
enum { PARTS = MLB_COUNT(parts) };

static void describe(const mlb_date *date, double *out)
{
    const struct tm *clock = &date->clock;
    double year = 2 * M_PI * clock->tm_yday / 365.25, week = 2 * M_PI * clock->tm_wday / 7,
           day = 2 * M_PI * (clock->tm_hour + clock->tm_min / 60.0) / 24;
    const double values[PARTS] = {
        date->seconds / SECONDS_A_DAY, sin(year), cos(year), clock->tm_mday, sin(week), cos(week),
        clock->tm_wday % 6 == 0,       sin(day),  cos(day)};
    /* sin(pi) is not quite 0, and a scaler would blow the difference up. */
    for (int32_t p = 0; p < PARTS; p++)
        out[p] = fabs(values[p]) < 1e-12 ? 0 : values[p];
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_dataset *training, mlb_stream stream, mlb_schema **output)
{
    (void)state, (void)arguments, (void)stream;
    const mlb_schema *input = training->schema;
    MLB_CHECK(mlb_transform_begin_output(context, input, NULL, output));
    for (int32_t c = 0; c < input->counts[MLB_CARRIED]; c++) {
        const mlb_column *column = mlb_schema_column(input, MLB_CARRIED, c);
        mlb_column *feature = NULL;
        for (int32_t p = 0; column->use == MLB_DATE_INPUT && p < PARTS; p++)
            MLB_CHECK(
                mlb_transform_add_feature(*output, context, column->name, parts[p], &feature));
    }
    return mlb_schema_index(*output, context);
}

static mlb_status add_date(mlb_context *context, const mlb_column *column, const char *text,
                           int32_t first_column, mlb_row_buffer *row)
{
    mlb_date date;
    double values[PARTS];
    bool missing = mlb_is_missing_date(text);
    if (!missing && !mlb_parse_date(text, column->day_first, &date))
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "'%.200s' is '%.40s', which is not a date as the training data writes "
                        "them; " MLB_DATE_RULE,
                        column->name, text);
    if (!missing)
        describe(&date, values);
    for (int32_t p = 0; p < PARTS; p++)
        mlb_row_buffer_push(row, first_column + p, missing ? NAN : values[p]);
    return MLB_OK;
}

static mlb_status apply(const void *state, mlb_context *context, const mlb_dataset *rows,
                        mlb_dataset *out)
{
    (void)state;
    mlb_status status = MLB_OK;
    mlb_row_buffer row = {0};
    MLB_TRY(mlb_row_buffer_init(&row, context, out->features.columns));
    for (int32_t r = 0; r < rows->features.rows; r++) {
        mlb_row_buffer_copy(&row, mlb_matrix_row(&rows->features, r));
        for (int32_t c = 0, first = rows->features.columns; c < rows->schema->counts[MLB_CARRIED];
             c++) {
            const mlb_column *column = mlb_schema_column(rows->schema, MLB_CARRIED, c);
            if (column->use != MLB_DATE_INPUT)
                continue;
            MLB_TRY(add_date(context, column, mlb_dataset_carried(rows, r, c), first, &row));
            first += PARTS;
        }
        MLB_TRY(mlb_transform_append(out, context, &row, rows, r));
    }
cleanup:
    mlb_row_buffer_clear(&row);
    return status;
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_arguments *arguments,
                            const mlb_schema *input, const mlb_schema *output)
{
    (void)state, (void)arguments;
    return mlb_transform_require_added(
        archive, input, output, (int64_t)PARTS * mlb_schema_count_use(input, MLB_DATE_INPUT));
}

const mlb_transform mlb_dates = {
    .descriptor = {.name = "dates",
                   .kind = MLB_TRANSFORM,
                   .revision = 1,
                   .summary = "turns dates into days, and places in the year, month, week and day",
                   .citation = "Hyndman and Athanasopoulos (2021), Forecasting: Principles and "
                               "practice, section 7.4"},
    .state_size = 1,
    .fit = fit,
    .apply = apply,
    .serialize = serialize,
    .reads = MLB_DATE_INPUT,
};
