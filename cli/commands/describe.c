#include "flags.h"
#include "output/files.h"
#include "output/json.h"
#include "output/table.h"
#include "report/sections.h"

static mlb_status run(invocation *call)
{
    mlb_status status = MLB_OK;
    mlb_dataset *data = NULL;
    mlb_report *report = NULL;
    TRY(check_page_flags(call));
    TRY(read_data(call, call->operands[0], NULL, &data));
    TRY(mlb_dataset_describe(data, call->context, NULL, &report));
    TRY(commit_with_description(call, report, NULL, NULL));
    if (flag_value(call, "json"))
        TRY(print_json(call, json_description(report)));
    else
        print_description(report);
cleanup:
    mlb_report_free(report);
    mlb_dataset_free(data);
    return status;
}

const command describe_command = {
    .name = "describe",
    .usage = "DATA [--report FILE.html] [--plots DIR]",
    .summary = "Measure how imbalanced a data set's labels are",
    .fewest_operands = 1,
    .most_operands = 1,
    .flags = (const flag[]){PAGE_FLAGS, {0}},
    .groups = LIST("read"),
    .run = run,
};
