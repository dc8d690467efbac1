#include "flags.h"
#include "output/files.h"
#include "output/json.h"

static mlb_status run(invocation *call)
{
    mlb_status status = MLB_OK;
    mlb_dataset *data = NULL;
    TRY(check_not_an_input(call, flag_value(call, "output")));
    TRY(read_data(call, call->operands[0], NULL, &data));
    TRY(write_data(call, data));
    int rows = mlb_dataset_rows(data), features = mlb_dataset_features(data);
    int labels = mlb_dataset_labels(data);
    if (flag_value(call, "json"))
        TRY(print_json(
            call, json_pack("{sisisi}", "rows", rows, "features", features, "labels", labels)));
    else
        printf("Wrote %d rows, %d features and %d labels to %s\n", rows, features, labels,
               flag_value(call, "output"));
cleanup:
    mlb_dataset_free(data);
    return status;
}

const command convert_command = {
    .name = "convert",
    .usage = "DATA -o OUT",
    .summary = "Write a data set in another form",
    .fewest_operands = 1,
    .most_operands = 1,
    .flags = (const flag[]){DATA_OUTPUT_FLAG, {0}},
    .groups = LIST("read", "write"),
    .run = run,
};
