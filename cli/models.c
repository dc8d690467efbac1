#include "models.h"

#include "flags.h"
#include "output/json.h"
#include "output/table.h"

mlb_status save_model(invocation *call, const mlb_model *model, const mlb_dataset *data,
                      const char *verb)
{
    const char *path = flag_value(call, "output");
    mlb_status status = MLB_OK;
    TRY(mlb_writer_add_model(call->writer, call->context, model, path));
    TRY(mlb_writer_commit(call->writer, call->context));
    if (flag_value(call, "json")) {
        json_t *object = json_with(json_object(), "model", json_text(mlb_model_spec(model)));
        object = json_with(object, "rows", json_integer(mlb_dataset_rows(data)));
        object = json_with(object, "features", json_integer(mlb_dataset_features(data)));
        return print_json(call, json_with(object, "labels", json_integer(mlb_model_labels(model))));
    }
    print_safely(mlb_model_spec(model), stdout);
    printf("\n%s %d rows x %d features, with %d labels. Wrote %s\n", verb, mlb_dataset_rows(data),
           mlb_dataset_features(data), mlb_model_labels(model), path);
cleanup:
    return status;
}
