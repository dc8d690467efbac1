/* Writing a data set to a file, with the XML that names its labels. */
#include "io/write.h"

#include <unistd.h>

#include "core/memory.h"
#include "io/arff_write.h"
#include "io/mulan_xml.h"
#include "spec/options.h"

enum { FORMAT_MULAN, FORMAT_MEKA };
enum { LAYOUT_SAME, LAYOUT_DENSE, LAYOUT_SPARSE };
static const char *const format_names[] = {"mulan", "meka", NULL};
static const char *const layout_names[] = {"same", "dense", "sparse", NULL};

const mlb_parameter mlb_write_options[] = {
    {.name = "format",
     .type = MLB_PARAMETER_CHOICE,
     .fallback = "mulan",
     .choices = format_names,
     .placeholder = "mulan|meka",
     .help = "name the labels in an .xml file beside the ARFF, or by -C in its @relation"},
    {.name = "layout",
     .type = MLB_PARAMETER_CHOICE,
     .fallback = "same",
     .choices = layout_names,
     .placeholder = "same|dense|sparse",
     .help = "how rows are written; same follows the input"},
    {0},
};

/* A file that cannot be read as Mulan's XML names other labels. */
static mlb_status names_same_labels(mlb_context *context, const char *xml, const mlb_schema *schema,
                                    bool *same)
{
    mlb_names names = {0};
    mlb_status status = mlb_mulan_xml_read(context, xml, &names);
    *same = status == MLB_OK && names.count == schema->counts[MLB_LABEL];
    for (int32_t l = 0; *same && l < names.count; l++)
        *same = mlb_names_find(&names, mlb_schema_column(schema, MLB_LABEL, l)->name) >= 0;
    mlb_names_clear(&names);
    return status == MLB_ERROR_DATA ? MLB_OK : status;
}

/* Leaves in `xml` the file to write, or nothing. An XML that is right already stays as it is, with
 * any hierarchy in it; one that other data depends on is never replaced. */
static mlb_status plan_xml(mlb_context *context, const char *path, const mlb_schema *schema,
                           bool meka, mlb_string *xml)
{
    mlb_status status = MLB_OK;
    mlb_string other = {0};
    bool same = false;
    MLB_TRY((meka ? mlb_mulan_xml_find : mlb_mulan_xml_own_path)(context, path, xml));
    if (xml->length == 0 || access(xml->bytes, F_OK) != 0)
        goto cleanup;
    MLB_TRY(names_same_labels(context, xml->bytes, schema, &same));
    if (same) {
        xml->length = 0;
        goto cleanup;
    }
    if (meka)
        MLB_TRY(MLB_FAIL(context, MLB_ERROR_FILE,
                         "%s names other labels, and would overrule the -C in %s; remove it, or "
                         "choose another output name",
                         xml->bytes, path));
    MLB_TRY(mlb_mulan_xml_other_user(context, path, &other));
    if (other.length > 0)
        MLB_TRY(MLB_FAIL(context, MLB_ERROR_FILE,
                         "%s names other labels, and %s needs it; choose another output name",
                         xml->bytes, other.bytes));
cleanup:
    free(other.bytes);
    return status;
}

mlb_status mlb_dataset_write(const mlb_dataset *self, mlb_context *context, const char *path,
                             const char *const *options)
{
    MLB_REQUIRE(context, self && path);
    mlb_arguments settings;
    MLB_CHECK(mlb_options_parse(context, options, MLB_GROUPS(mlb_write_options), &settings));
    if (!mlb_ends_with(path, ".arff") && !mlb_ends_with(path, ".arff.gz"))
        return MLB_FAIL(
            context, MLB_ERROR_USAGE,
            "%s: the name does not end in a format that can be written; end it in .arff "
            "or .arff.gz",
            path);
    bool meka = mlb_arguments_integer(&settings, "format") == FORMAT_MEKA;
    int32_t layout = mlb_arguments_integer(&settings, "layout");
    bool sparse = layout == LAYOUT_SAME ? mlb_dataset_is_sparse(self) : layout == LAYOUT_SPARSE;
    mlb_status status = MLB_OK;
    mlb_output outputs[2] = {{0}};
    mlb_string xml = {0};
    MLB_TRY(plan_xml(context, path, self->schema, meka, &xml));
    MLB_TRY(mlb_output_open(&outputs[0], context, path));
    if (xml.length > 0) {
        MLB_TRY(mlb_output_open(&outputs[1], context, xml.bytes));
        MLB_TRY(mlb_mulan_xml_write(&outputs[1], self->schema));
    }
    MLB_TRY(mlb_arff_write(&outputs[0], self, meka, sparse));
    MLB_TRY(mlb_output_commit(outputs, xml.length > 0 ? 2 : 1));
cleanup:
    mlb_output_discard(&outputs[0]);
    mlb_output_discard(&outputs[1]);
    free(xml.bytes);
    return status;
}
