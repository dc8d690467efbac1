#include "flags.h"
#include "models.h"
#include "output/files.h"

static mlb_status run(invocation *call)
{
    mlb_status status = MLB_OK;
    mlb_dataset *data = NULL;
    mlb_model *model = NULL, *updated = NULL;
    TRY(check_not_the_same(call, flag_value(call, "output"), call->operands[1]));
    TRY(mlb_model_read(call->context, call->operands[0], &model));
    TRY(mlb_model_read_dataset(model, call->context, call->operands[1],
                               options_for(call, LIST("read")), &data));
    TRY(mlb_model_update(model, call->context, data, NULL, &updated));
    TRY(save_model(call, updated, data, "Added"));
cleanup:
    mlb_model_free(model);
    mlb_model_free(updated);
    mlb_dataset_free(data);
    return status;
}

const command update_command = {
    .name = "update",
    .usage = "MODEL DATA -o MODEL",
    .summary = "Add rows to a lazy model",
    .fewest_operands = 2,
    .needs = "more than this",
    .most_operands = 2,
    .flags =
        (const flag[]){
            OUTPUT_FLAG("MODEL", "the model file to write, which may be the one that was read"),
            {0}},
    .groups = LIST("read"),
    .run = run,
};
