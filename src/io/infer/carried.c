#include "io/infer/carried.h"

#include "core/memory.h"
#include "core/number.h"
#include "data/dates.h"
#include "data/weights.h"
#include "io/infer/cell_text.h"

typedef enum { OTHER, PROSE, DATES } contents;

/* By the first cells. Prose has blanks or, in scripts that write none, several wide characters. */
static contents contents_of(const mlb_dataset *data, const mlb_column *column)
{
    const int32_t most_cells = 1000, wide_bytes_of_prose = 12;
    int64_t cells = 0, dates = 0, phrases = 0;
    for (int32_t row = 0; row < data->features.rows && cells < most_cells; row++) {
        const char *text = mlb_dataset_carried(data, row, column->place);
        int64_t wide = 0;
        mlb_date date;
        if (mlb_is_missing_date(text))
            continue;
        for (const char *at = text; *at; at++)
            wide += (unsigned char)*at >= 0x80;
        cells++;
        dates += mlb_parse_date(text, false, &date) || mlb_parse_date(text, true, &date);
        phrases += strpbrk(text, " \t\n") || wide >= wide_bytes_of_prose;
    }
    if (column->use != MLB_UNUSED || cells == 0)
        return OTHER;
    return 2 * dates > cells ? DATES : 4 * phrases >= cells ? PROSE : OTHER;
}

static mlb_status take_weights(const mlb_reader *reader, mlb_dataset *data,
                               const mlb_column *column)
{
    mlb_context *context = reader->source.context;
    double *weights = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, weights, data->features.rows));
    for (int32_t row = 0; row < data->features.rows; row++) {
        const char *text = mlb_dataset_carried(data, row, column->place);
        if (text && mlb_parse_real(text, &weights[row]) && mlb_weight_accept(&weights[row]))
            continue;
        free(weights);
        return MLB_SOURCE_FAIL_AT(&reader->source, reader->lines.items[row],
                                  "the weight in '%.200s' is '%.40s'; " MLB_WEIGHT_RULE,
                                  column->name, text ? text : "");
    }
    mlb_status status = mlb_dataset_set_weights(data, context, weights);
    if (status != MLB_OK)
        mlb_prefix_error(context, "%s: ", reader->source.path);
    return status;
}

static mlb_status check_dates(const mlb_reader *reader, const mlb_dataset *data, mlb_column *column)
{
    mlb_context *context = reader->source.context;
    int32_t row = 0;
    if (!reader->like) {
        mlb_status status = mlb_dates_find_order(data, context, column, &column->day_first, &row);
        if (status == MLB_ERROR_DATA)
            mlb_prefix_error(context, "%s:%lld: ", reader->source.path,
                             (long long)reader->lines.items[row]);
        return status;
    }
    column->day_first = mlb_schema_find(reader->like, column->name)->day_first;
    for (; row < data->features.rows; row++) {
        const char *text = mlb_dataset_carried(data, row, column->place);
        mlb_date date;
        if (!mlb_is_missing_date(text) && !mlb_parse_date(text, column->day_first, &date))
            return MLB_SOURCE_FAIL_AT(&reader->source, reader->lines.items[row],
                                      "'%.200s' is '%.40s', which is not a date like those of the "
                                      "training data; " MLB_DATE_RULE,
                                      column->name, text);
    }
    return MLB_OK;
}

mlb_status mlb_carried_interpret(const mlb_reader *reader, mlb_dataset *data)
{
    mlb_schema *schema = data->schema;
    bool featureless = !reader->like && schema->counts[MLB_FEATURE] == 0 && !schema->has_text &&
                       mlb_schema_count_use(schema, MLB_DATE_INPUT) == 0;
    for (int32_t c = 0; c < schema->counts[MLB_CARRIED]; c++) {
        mlb_column *column = &schema->columns[schema->by_role[MLB_CARRIED][c]];
        if (column->use == MLB_ROW_WEIGHTS) {
            MLB_CHECK(take_weights(reader, data, column));
        } else if (column->use == MLB_DATE_INPUT) {
            MLB_CHECK(check_dates(reader, data, column));
        } else if (featureless && contents_of(data, column) == PROSE) {
            column->use = MLB_TEXT_INPUT;
            schema->has_text = true;
        }
    }
    return MLB_OK;
}

void mlb_carried_announce(const mlb_reader *reader, const mlb_dataset *data)
{
    mlb_context *context = reader->source.context;
    mlb_name_list names = {0};
    bool has[DATES + 1] = {false};
    for (int32_t c = 0; c < data->schema->counts[MLB_CARRIED]; c++) {
        const mlb_column *column = mlb_schema_column(data->schema, MLB_CARRIED, c);
        if ((column->use != MLB_UNUSED && column->use != MLB_SET_ASIDE) ||
            (reader->like && mlb_schema_find(reader->like, column->name)))
            continue;
        mlb_name_list_add(&names, column->name);
        has[reader->like ? OTHER : contents_of(data, column)] = true;
    }
    const char *advice = has[PROSE] && has[DATES]
                             ? "; to learn from text or dates, name them in --text or --dates"
                         : has[PROSE] ? "; to learn from text, name it in --text"
                         : has[DATES] ? "; to learn from dates, name them in --dates"
                                      : "";
    if (names.count > 0)
        mlb_warn(context, "%s: not used as features (%s): %s%s", reader->source.path,
                 reader->like ? "the training data lacks them"
                              : "identifiers, text, dates, groups or ignored",
                 names.text, mlb_phrase(context, advice).text);
}
