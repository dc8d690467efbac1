#include <limits.h>
#include <string.h>

#include "datasets.h"
#include "files.h"
#include "flags.h"
#include "json.h"
#include "table.h"

static void print_ranking(const mlb_table *plan, const mlb_table *summary, int64_t first,
                          int64_t end)
{
    const char *metric = text_at(plan, 0, "metric");
    printed_column columns[9] = {{summary, "rank", NULL},
                                 {summary, "pipeline", NULL},
                                 {summary, metric, NULL},
                                 {summary, "metric_sd", "sd"}};
    int count = 4;
    for (const char *const *other = LIST("macro_f1", "micro_f1", "macro_auprc", "hamming_loss");
         *other; other++)
        if (strcmp(*other, metric) != 0)
            columns[count++] = (printed_column){summary, *other, NULL};
    print_safely(text_at(summary, first, "dataset"), stdout);
    printf(": mean of %.0f x %.0f %s folds, ranked by %s\n\n", number_at(plan, 0, "repeats"),
           number_at(plan, 0, "folds"), text_at(plan, 0, "split"), metric);
    print_columns(columns, count, first, end);
    double absent = 0;
    for (int64_t row = first; row < end; row++)
        if (number_at(summary, row, "absent_labels") > absent)
            absent = number_at(summary, row, "absent_labels");
    printf("\nWith no true and no predicted positives (--absent-score %s): %s%.0f labels in some "
           "fold.\n\n",
           text_at(plan, 0, "absent_score"), absent > 0 ? "up to " : "", absent);
}

static mlb_status print_comparison(invocation *call, const mlb_report *report)
{
    if (flag_value(call, "json"))
        return print_json(
            call, json_with(json_record(report, "run"), "summary", json_rows(report, "summary")));
    const mlb_table *summary = mlb_report_table(report, "summary");
    for (int64_t first = 0, end = 0; first < mlb_table_rows(summary); first = end) {
        while (end < mlb_table_rows(summary) &&
               strcmp(text_at(summary, end, "dataset"), text_at(summary, first, "dataset")) == 0)
            end++;
        print_ranking(mlb_report_table(report, "run"), summary, first, end);
    }
    if (mlb_table_rows(summary) > call->operand_count)
        printf(
            "The top score was picked on these same folds, so expect a little less on new rows.\n");
    printf("Wrote results.csv and summary.csv in %s\n", flag_value(call, "output"));
    return MLB_OK;
}

static mlb_status run(invocation *call)
{
    mlb_status status = MLB_OK;
    output_folder folder = {0};
    named_datasets data = {0};
    mlb_report *report = NULL;
    TRY(open_output_folder(call, flag_value(call, "output"), &folder));
    TRY(read_datasets(call, 0, &data));
    TRY(mlb_compare(
        call->context, data.count, (const mlb_dataset *const *)data.items, data.names,
        options_for(call, LIST("compare", "folds", "split", "groups", "metrics", "seed")),
        &report));
    TRY(write_tables(call, report, LIST("results", "summary"), folder.path));
    TRY(print_comparison(call, report));
cleanup:
    close_output_folder(call, &folder, status == MLB_OK);
    clear_datasets(&data);
    mlb_report_free(report);
    return status;
}

const command compare_command = {
    .name = "compare",
    .usage = "DATA... [--model SPEC]... [--resample SPEC]... [--cv 2x5] [--metric macro_f1] -o DIR",
    .summary = "Rank classifiers, with and without resampling, by cross-validation",
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .flags = (const flag[]){OUTPUT_FLAG("DIR", "the folder for results.csv and summary.csv"), {0}},
    .groups = LIST("compare", "folds", "split", "groups", "metrics", "read", "seed"),
    .run = run,
};
