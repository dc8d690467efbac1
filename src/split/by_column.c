#include "split/by_column.h"

#include "core/memory.h"
#include "core/sort.h"
#include "data/dates.h"

enum { MOST_FOLDS = 1000 };

static bool all_are_numbers(const mlb_dataset *data, const mlb_column *column)
{
    double ignored = 0;
    for (int32_t row = 0; row < data->features.rows; row++) {
        mlb_number_text buffer;
        const char *text = mlb_group_text(data, column, row, &buffer);
        if (!mlb_is_missing_date(text) && !mlb_parse_real(text, &ignored))
            return false;
    }
    return true;
}

static mlb_status read_times(const mlb_dataset *data, mlb_context *context, const char *name,
                             double *times)
{
    const mlb_column *column = NULL;
    bool day_first = false;
    int32_t row = 0;
    MLB_CHECK(mlb_find_split_column(data->schema, context, "order", name, &column));
    if (column->role == MLB_FEATURE && column->type == MLB_NOMINAL)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "--order names '%.200s', which is a nominal feature; give that option when "
                        "reading the data too",
                        name);
    bool numbers = all_are_numbers(data, column);
    mlb_status status =
        numbers ? MLB_OK : mlb_dates_find_order(data, context, column, &day_first, &row);
    if (status == MLB_ERROR_DATA)
        mlb_prefix_error(context, "--order needs numbers or dates, but in data row %d ", row + 1);
    MLB_CHECK(status);
    for (row = 0; row < data->features.rows; row++) {
        mlb_number_text buffer;
        const char *text = mlb_group_text(data, column, row, &buffer);
        mlb_date date = {0};
        if (mlb_is_missing_date(text))
            return MLB_FAIL(context, MLB_ERROR_DATA,
                            "data row %d has no '%.200s', so its place in the order is unknown; "
                            "fill it in, or remove the row",
                            row + 1, name);
        if (numbers)
            mlb_parse_real(text, &date.seconds);
        else
            mlb_parse_date(text, day_first, &date);
        times[row] = date.seconds;
    }
    return MLB_OK;
}

/* Fills each run's last value. A run ends at the change of value that is nearest to where its share
 * ends, but has a value of its own, and leaves one for each later run. */
static void choose_ends(double *sorted, int32_t rows, int32_t distinct, const double *fractions,
                        int32_t runs, double *ends)
{
    double wanted = 0;
    for (int32_t run = 0, end = 0; run < runs; run++) {
        wanted += fractions[run] * rows;
        for (bool first = true; distinct > runs - run - 1; first = false, distinct--) {
            int32_t next = (int32_t)mlb_count_at_most(sorted, rows, sorted[end]);
            if (!first && run < runs - 1 && next - wanted > wanted - end)
                break;
            end = next;
        }
        ends[run] = sorted[end - 1];
    }
}

mlb_status mlb_split_by_order(mlb_context *context, const mlb_dataset *data, mlb_split_plan plan,
                              int32_t *part_of)
{
    int32_t rows = data->features.rows, distinct = 0, untested = !plan.shares;
    mlb_status status = MLB_OK;
    double *times = NULL, *sorted = NULL, *fractions = NULL, *ends = NULL;
    plan.parts += untested;
    MLB_TRY(MLB_ALLOCATE(context, times, rows));
    MLB_TRY(MLB_ALLOCATE(context, sorted, rows));
    MLB_TRY(MLB_ALLOCATE(context, fractions, plan.parts));
    MLB_TRY(MLB_ALLOCATE(context, ends, plan.parts));
    MLB_TRY(read_times(data, context, plan.order, times));
    MLB_COPY(sorted, times, rows);
    mlb_sort_reals(sorted, rows);
    for (int32_t row = 0; row < rows; row++)
        distinct += row == 0 || sorted[row] != sorted[row - 1];
    if (distinct < plan.parts)
        MLB_TRY(MLB_FAIL(context, MLB_ERROR_DATA,
                         "'%.200s' has %d different values, and %d are needed to divide the rows "
                         "in its order; ask for fewer folds or parts",
                         plan.order, distinct, plan.parts));
    mlb_split_fractions(plan, fractions);
    choose_ends(sorted, rows, distinct, fractions, plan.parts, ends);
    for (int32_t row = 0; row < rows; row++)
        part_of[row] =
            (int32_t)mlb_count_at_most(ends, plan.parts - 1, nextafter(times[row], -INFINITY)) -
            untested;
cleanup:
    free(times);
    free(sorted);
    free(fractions);
    free(ends);
    return status;
}

/* Numbers come first. */
static bool comes_before(const char *a, const char *b)
{
    double x = 0, y = 0;
    bool a_is_number = mlb_parse_real(a, &x), b_is_number = mlb_parse_real(b, &y);
    return a_is_number != b_is_number ? a_is_number : a_is_number ? x < y : strcmp(a, b) < 0;
}

/* Gives the row's fold as its place among the values so far. */
static mlb_status find_fold(const mlb_dataset *data, mlb_context *context, const mlb_column *column,
                            int32_t row, mlb_names *values, int32_t *out)
{
    mlb_number_text buffer;
    const char *text = mlb_group_text(data, column, row, &buffer);
    double number = 0;
    if (!text || mlb_means_missing(text))
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "data row %d has no '%.200s'; give its fold, or -1 if it is only to be "
                        "trained on",
                        row + 1, column->name);
    if (mlb_parse_real(text, &number)) {
        buffer = mlb_format_real(number + 0.0);
        text = buffer.text;
    }
    *out = mlb_names_find(values, text);
    if (*out >= 0 || number == MLB_NEVER_TESTED)
        return MLB_OK;
    if (values->count == MOST_FOLDS)
        return MLB_FAIL(
            context, MLB_ERROR_DATA,
            "'%.200s' names more than %d folds; if its values are groups, give --groups",
            column->name, MOST_FOLDS);
    *out = values->count;
    return mlb_names_add(values, context, text);
}

mlb_status mlb_split_by_fold_column(mlb_context *context, const mlb_dataset *data, const char *name,
                                    int32_t *part_of, int32_t *parts)
{
    mlb_status status = MLB_OK;
    const mlb_column *column = NULL;
    mlb_names values = {0};
    int32_t number_of[MOST_FOLDS] = {0}, ignored = 0;
    MLB_TRY(mlb_find_split_column(data->schema, context, "fold-column", name, &column));
    for (int32_t row = 0; row < data->features.rows; row++)
        MLB_TRY(find_fold(data, context, column, row, &values, part_of ? &part_of[row] : &ignored));
    *parts = values.count;
    for (int32_t a = 0; part_of && a < values.count; a++)
        for (int32_t b = 0; b < values.count; b++)
            number_of[a] += comes_before(values.items[b], values.items[a]);
    for (int32_t row = 0; part_of && row < data->features.rows; row++)
        part_of[row] = part_of[row] < 0 ? MLB_NEVER_TESTED : number_of[part_of[row]];
    if (part_of && mlb_names_find(&values, "train") >= 0)
        mlb_warn(context,
                 "every value of '%.200s' is tested in turn, 'train' too; to test only once, put "
                 "the test rows in a file of their own",
                 name);
cleanup:
    mlb_names_clear(&values);
    return status;
}
