#include "models.h"

#include <string.h>

#include "flags.h"
#include "output/json.h"
#include "output/table.h"

static void print_inputs(const mlb_table *carried, const char *use)
{
    int count = 0;
    for (int64_t row = 0; row < mlb_table_rows(carried); row++)
        count += strcmp(text_at(carried, row, "use"), use) == 0;
    if (count > 0)
        printf(", %d column%s of %s", count, count == 1 ? "" : "s", use);
}

mlb_status save_model(invocation *call, const mlb_model *model, const mlb_dataset *data,
                      const char *verb)
{
    const char *path = flag_value(call, "output");
    mlb_status status = MLB_OK;
    mlb_report *columns = NULL;
    TRY(mlb_writer_add_model(call->writer, call->context, model, path));
    TRY(mlb_writer_commit(call->writer, call->context));
    if (flag_value(call, "json")) {
        json_t *object = json_with(json_object(), "model", json_text(mlb_model_spec(model)));
        object = json_with(object, "rows", json_integer(mlb_dataset_rows(data)));
        object = json_with(object, "features", json_integer(mlb_dataset_features(data)));
        return print_json(call, json_with(object, "labels", json_integer(mlb_model_labels(model))));
    }
    print_safely(mlb_model_spec(model), stdout);
    TRY(mlb_dataset_columns(data, call->context, &columns));
    printf("\n%s %d rows x %d features", verb, mlb_dataset_rows(data), mlb_dataset_features(data));
    print_inputs(mlb_report_table(columns, "carried"), "text");
    print_inputs(mlb_report_table(columns, "carried"), "dates");
    printf(", with %d labels. Wrote %s\n", mlb_model_labels(model), path);
cleanup:
    mlb_report_free(columns);
    return status;
}
