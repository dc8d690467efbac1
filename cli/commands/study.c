#include <limits.h>

#include "datasets.h"
#include "files.h"
#include "flags.h"
#include "json.h"
#include "ranks.h"
#include "table.h"

#define TABLES \
    LIST("datasets", "table", "table_absent_0", "figure2", "figure3", "grid", "mean_ranks", \
         "tests", "pairs")

static mlb_status print_study(invocation *call, const mlb_report *report)
{
    const mlb_table *plan = mlb_report_table(report, "run");
    bool ranked = mlb_report_table(report, "ranking") != NULL;
    if (flag_value(call, "json")) {
        json_t *object = json_record(report, "run");
        for (const char *const *table = LIST("datasets", "table", "table_absent_0"); *table;
             table++)
            object = json_with(object, *table, json_rows(report, *table));
        return print_json(call,
                          json_with(object, "ranks", ranked ? json_ranks(report) : json_null()));
    }
    printf("Best mean macro-F1 over each grid, on %.0f x %.0f random folds. A label with no true "
           "and no\npredicted positives scores 1, as in the paper:\n\n",
           number_at(plan, 0, "repeats"), number_at(plan, 0, "folds"));
    print_table(mlb_report_table(report, "table"));
    printf("\nThe same predictions, when such a label scores 0:\n\n");
    print_table(mlb_report_table(report, "table_absent_0"));
    putchar('\n');
    if (ranked)
        print_ranks(report);
    printf("Each score is the best of its grid on these same folds, which favours the larger "
           "grids.\nWrote the tables and the figures' data in %s\n",
           flag_value(call, "output"));
    return MLB_OK;
}

static mlb_status run(invocation *call)
{
    mlb_status status = MLB_OK;
    output_folder folder = {0};
    named_datasets data = {0};
    mlb_report *report = NULL;
    TRY(open_output_folder(call, flag_value(call, "output"), &folder));
    TRY(read_datasets(call, 1, &data));
    TRY(mlb_study(call->context, call->operands[0], data.count,
                  (const mlb_dataset *const *)data.items, data.names,
                  options_for(call, LIST("study", "folds", "seed")), &report));
    TRY(write_tables(call, report, TABLES, folder.path));
    TRY(print_study(call, report));
cleanup:
    close_output_folder(call, &folder, status == MLB_OK);
    clear_datasets(&data);
    mlb_report_free(report);
    return status;
}

const command study_command = {
    .name = "study",
    .usage = "stacking DATA... [--model SPEC]... -o DIR",
    .summary = "Rerun the Stacked-MLkNN paper's experiment on any data sets",
    .fewest_operands = 2,
    .most_operands = INT_MAX,
    .flags = (const flag[]){OUTPUT_FLAG("DIR", "the folder for table.csv and the rest"), {0}},
    .groups = LIST("study", "folds", "read", "seed"),
    .run = run,
};
