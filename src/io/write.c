/* Writing a data set to a file, with the XML that names its labels. */
#include "io/write.h"

#include "core/memory.h"
#include "io/arff_write.h"
#include "io/mulan_xml.h"
#include "io/xml_beside.h"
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

mlb_status mlb_writer_add_dataset(mlb_writer *self, mlb_context *context, const mlb_dataset *data,
                                  const char *path, const char *const *options)
{
    MLB_REQUIRE(context, self && data && path);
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
    bool sparse = layout == LAYOUT_SAME ? mlb_dataset_is_sparse(data) : layout == LAYOUT_SPARSE;
    mlb_status status = MLB_OK;
    int64_t first = self->count;
    mlb_output *output = NULL;
    mlb_string xml = {0};
    MLB_TRY(mlb_xml_beside_plan(context, path, data->schema, meka, &xml));
    MLB_TRY(mlb_writer_open(self, context, path, &output));
    MLB_TRY(mlb_arff_write(output, data, meka, sparse));
    MLB_TRY(mlb_output_close(output));
    if (xml.length > 0) {
        MLB_TRY(mlb_writer_open(self, context, xml.bytes, &output));
        MLB_TRY(mlb_mulan_xml_write(output, data->schema));
        MLB_TRY(mlb_output_close(output));
    }
cleanup:
    free(xml.bytes);
    return mlb_writer_undo(self, first, status);
}
