#include "io/reader.h"

#include "core/memory.h"
#include "data/row_groups.h"
#include "io/csv/csv.h"
#include "io/infer/identifiers.h"
#include "io/infer/tags.h"
#include "io/libsvm/libsvm.h"
#include "io/stream/endings.h"
#include "spec/options.h"

static bool starts_arff(const mlb_source *source)
{
    for (int64_t i = 0; i < source->sampled_lines; i++) {
        const char *line = mlb_source_sampled(source, i);
        char word[16] = "";
        line += strspn(line, " \t");
        if (!*line || *line == '%')
            continue;
        memcpy(word, line, MLB_MIN(strcspn(line, " \t"), sizeof word - 1));
        return mlb_equal_ignoring_case(word, "@relation") ||
               mlb_equal_ignoring_case(word, "@attribute");
    }
    return false;
}

/* An option decides, then an ARFF header, then the name's ending, then the look of the lines. */
static const mlb_format *choose_format(const mlb_reader *self)
{
    static const mlb_format *const by_option[] = {NULL, &mlb_arff_format, &mlb_csv_format,
                                                  &mlb_libsvm_format};
    const mlb_format *chosen = by_option[mlb_arguments_integer(&self->settings, "input-format")];
    mlb_ending ending = mlb_ending_of(self->source.path);
    if (chosen)
        return chosen;
    if (ending == MLB_ENDING_ARFF || starts_arff(&self->source))
        return &mlb_arff_format;
    if (ending == MLB_ENDING_CSV || ending == MLB_ENDING_TSV)
        return &mlb_csv_format;
    return ending == MLB_ENDING_LIBSVM || mlb_looks_like_libsvm(&self->source) ? &mlb_libsvm_format
                                                                               : &mlb_csv_format;
}

mlb_status mlb_reader_open(mlb_reader *self, mlb_context *context, const char *path,
                           const mlb_schema *like, bool skips_labels, const char *const *options,
                           const mlb_parameter *own_options)
{
    *self = (mlb_reader){.like = like, .skips_labels = skips_labels};
    MLB_CHECK(mlb_options_parse(
        context, options,
        MLB_GROUPS(mlb_read_options, mlb_csv_options, mlb_group_options, own_options),
        &self->settings));
    MLB_CHECK(mlb_source_open(&self->source, context, path));
    MLB_CHECK(mlb_schema_create(context, &self->schema));
    const mlb_format *format = choose_format(self);
    self->state = mlb_allocate(context, 1, format->state_size);
    if (!self->state)
        return MLB_ERROR_MEMORY;
    self->format = format;
    return format->open(self);
}

mlb_status mlb_reader_count_row(mlb_reader *self, int64_t line)
{
    self->rows++;
    if (!self->tag_column || self->skips_labels)
        return MLB_OK;
    MLB_CHECK(
        MLB_RESERVE(self->source.context, self->lines.items, self->lines.capacity, self->rows));
    self->lines.items[self->lines.count++] = line;
    return MLB_OK;
}

/* Columns that the training data has too have been announced with it. */
static void announce_carried(const mlb_reader *self)
{
    mlb_name_list names = {0};
    for (int32_t c = 0; c < self->schema->counts[MLB_CARRIED]; c++) {
        const char *name = mlb_schema_column(self->schema, MLB_CARRIED, c)->name;
        bool tags = name == self->tag_column;
        if (!tags && (!self->like || !mlb_schema_find(self->like, name)))
            mlb_name_list_add(&names, name);
    }
    if (names.count > 0)
        mlb_warn(self->source.context, "%s: not used as features (%s): %s", self->source.path,
                 self->like ? "the training data lacks them"
                            : "identifiers, text, dates, groups or ignored",
                 names.text);
}

mlb_status mlb_reader_next(mlb_reader *self, int32_t most, mlb_dataset **out)
{
    if (self->rows == 0)
        announce_carried(self);
    return self->format->read(self, most, out);
}

void mlb_reader_close(mlb_reader *self)
{
    if (self->format)
        self->format->close(self);
    free(self->state);
    free(self->lines.items);
    mlb_label_hints_clear(&self->hints);
    mlb_schema_release(self->schema);
    mlb_source_close(&self->source);
}

mlb_status mlb_read_schema(mlb_context *context, const char *path, mlb_schema **out)
{
    mlb_warning_callback on_warning = context->on_warning;
    mlb_reader reader;
    context->on_warning = NULL;
    mlb_status status = mlb_reader_open(&reader, context, path, NULL, false, NULL, NULL);
    context->on_warning = on_warning;
    if (status == MLB_OK && (reader.format == &mlb_libsvm_format || reader.hints.described))
        status = MLB_FAIL(context, MLB_ERROR_DATA,
                          "%s takes no labels from an XML file; ask about another", path);
    *out = reader.schema;
    reader.schema = NULL;
    mlb_reader_close(&reader);
    return status;
}

mlb_status mlb_read_like(mlb_context *context, const char *path, const mlb_schema *like,
                         const char *const *options, mlb_dataset **out)
{
    mlb_status status = MLB_OK;
    mlb_reader reader;
    mlb_dataset *data = NULL;
    MLB_TRY(mlb_reader_open(&reader, context, path, like, false, options, NULL));
    MLB_TRY(reader.format->read(&reader, INT32_MAX, &data));
    if (!like && reader.format != &mlb_libsvm_format)
        MLB_TRY(mlb_identifiers_set_aside(context, data));
    if (reader.tag_column)
        MLB_TRY(mlb_tags_to_labels(&reader, data));
    announce_carried(&reader);
cleanup:
    mlb_reader_close(&reader);
    return mlb_dataset_finish(data, status, out);
}

mlb_status mlb_dataset_read(mlb_context *context, const char *path, const mlb_dataset *like,
                            const char *const *options, mlb_dataset **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, path && out);
    return mlb_read_like(context, path, like ? like->schema : NULL, options, out);
}
