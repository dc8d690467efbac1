/* Reading a data set from a file. */
#include "io/read.h"

#include "core/memory.h"
#include "data/split.h"
#include "io/arff.h"
#include "io/identifiers.h"
#include "spec/options.h"

/* Columns that the training data carries too have been announced with it. */
static void announce_carried(mlb_context *context, const char *path, const mlb_schema *schema,
                             const mlb_schema *like)
{
    mlb_name_list names = {0};
    for (int32_t c = 0; c < schema->counts[MLB_CARRIED]; c++) {
        const char *name = mlb_schema_column(schema, MLB_CARRIED, c)->name;
        if (!like || !mlb_schema_find(like, name))
            mlb_name_list_add(&names, name);
    }
    if (names.count > 0)
        mlb_warn(context, "%s: not used as features (%s): %s", path,
                 like ? "the training data lacks them"
                      : "identifiers, text, dates, groups or ignored",
                 names.text);
}

/* Without `out`, stops after the header. The caller frees `*schema` and `*out`, after a failure
 * too. */
static mlb_status read_file(mlb_context *context, const char *path, const mlb_schema *like,
                            const char *const *options, mlb_schema **schema, mlb_dataset **out)
{
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_source source = {0};
    mlb_arff_scanner scanner = {.source = &source};
    mlb_label_hints hints = {0};
    MLB_TRY(mlb_options_parse(context, options, MLB_GROUPS(mlb_read_options, mlb_group_options),
                              &settings));
    MLB_TRY(mlb_source_open(&source, context, path));
    MLB_TRY(mlb_schema_create(context, schema));
    MLB_TRY(mlb_arff_read_header(&scanner, *schema, &hints));
    MLB_TRY(mlb_roles_assign(&source, *schema, &hints, like, &settings));
    if (out) {
        MLB_TRY(mlb_dataset_begin(context, *schema, false, 0, out));
        MLB_TRY(mlb_arff_read_rows(&scanner, *out));
    }
cleanup:
    mlb_source_close(&source);
    free(scanner.word);
    mlb_names_clear(&hints.inputs);
    mlb_names_clear(&hints.outputs);
    return status;
}

mlb_status mlb_read_schema(mlb_context *context, const char *path, mlb_schema **out)
{
    mlb_warning_callback on_warning = context->on_warning;
    context->on_warning = NULL;
    mlb_status status = read_file(context, path, NULL, NULL, out, NULL);
    context->on_warning = on_warning;
    return status;
}

mlb_status mlb_dataset_read(mlb_context *context, const char *path, const mlb_dataset *like,
                            const char *const *options, mlb_dataset **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, path && out);
    mlb_status status = MLB_OK;
    mlb_schema *schema = NULL;
    mlb_dataset *data = NULL;
    const mlb_schema *training = like ? like->schema : NULL;
    MLB_TRY(read_file(context, path, training, options, &schema, &data));
    if (!like)
        MLB_TRY(mlb_identifiers_set_aside(context, &data));
    announce_carried(context, path, schema, training);
cleanup:
    mlb_schema_release(schema);
    return mlb_dataset_finish(data, status, out);
}
