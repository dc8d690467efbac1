#include "flags.h"
#include "output/ranks.h"

static mlb_status run(invocation *call)
{
    mlb_status status = MLB_OK;
    mlb_report *report = NULL;
    TRY(mlb_rank_file(call->context, call->operands[0], options_for(call, LIST("rank", "csv")),
                      &report));
    if (flag_value(call, "json"))
        TRY(print_json(call, json_ranks(report)));
    else
        print_ranks(report);
cleanup:
    mlb_report_free(report);
    return status;
}

const command rank_command = {
    .name = "rank",
    .usage = "TABLE.csv [--better higher|lower]",
    .summary = "Test which methods differ, from their scores on several data sets",
    .fewest_operands = 1,
    .most_operands = 1,
    .groups = LIST("rank", "csv"),
    .run = run,
};
