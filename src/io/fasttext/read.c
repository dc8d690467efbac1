/* fastText's format as a data set: a row to a line, whose words that start with __label__ are its
 * tags, and whose other words are its text. */
#include "core/memory.h"
#include "io/infer/cells.h"
#include "io/infer/literal.h"
#include "io/infer/roles.h"

#define PREFIX "__label__"
#define BLANKS " \t\v\f"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { TEXT, TAGS };

typedef struct {
    mlb_string text, tag, list;
    mlb_texts tags;
    bool finished, has_tags;
} fasttext_reader;

static const char *training_text_column(const mlb_schema *like)
{
    for (int32_t c = 0; like && c < like->counts[MLB_CARRIED]; c++)
        if (mlb_schema_column(like, MLB_CARRIED, c)->use == MLB_TEXT_INPUT)
            return mlb_schema_column(like, MLB_CARRIED, c)->name;
    return "text";
}

static mlb_status open_fasttext(mlb_reader *reader)
{
    mlb_context *context = reader->source.context;
    const mlb_schema *like = reader->like;
    const char *names[] = {[TEXT] = training_text_column(like),
                           [TAGS] = like && like->tags.column ? like->tags.column : "labels"};
    for (int32_t c = 0; c < MLB_COUNT(names); c++) {
        mlb_column *column = NULL;
        MLB_CHECK(mlb_schema_add_unique(reader->schema, context, names[c], &column));
        column->type = MLB_STRING;
    }
    reader->schema->from_fasttext = true;
    reader->hints.tags = reader->schema->names.items[TAGS];
    MLB_CHECK(mlb_names_add(&reader->hints.texts, context, names[TEXT]));
    return mlb_roles_assign(reader);
}

static mlb_status add_word(mlb_reader *reader, const char *word, int64_t length)
{
    fasttext_reader *self = reader->state;
    mlb_context *context = reader->source.context;
    const int64_t prefix = (int64_t)strlen(PREFIX);
    if (strncmp(word, PREFIX, strlen(PREFIX)) != 0) {
        MLB_CHECK(mlb_string_append(&self->text, context, " ", self->text.length > 0));
        return mlb_string_append(&self->text, context, word, length);
    }
    if (length == prefix)
        return MLB_SOURCE_FAIL(&reader->source,
                               PREFIX " has no name after it; write it like " PREFIX "news");
    self->has_tags = true;
    self->tag.length = 0;
    MLB_CHECK(mlb_string_append(&self->tag, context, word + prefix, length - prefix));
    return mlb_texts_append(&self->tags, context, self->tag.bytes);
}

static int blank_length(const char *at)
{
    return mlb_is_blank(*at) ? 1 : strncmp(at, NO_BREAK_SPACE, 2) == 0 ? 2 : 0;
}

static mlb_status read_row(mlb_reader *reader, mlb_cells *cells, const char *at)
{
    fasttext_reader *self = reader->state;
    self->text.length = self->list.length = 0;
    mlb_texts_rewind(&self->tags);
    for (const char *end = at; *at; at = end += blank_length(end)) {
        while (*end && !blank_length(end))
            end++;
        MLB_CHECK(end > at ? add_word(reader, at, end - at) : MLB_OK);
    }
    MLB_CHECK(mlb_json_list(reader->source.context, &self->tags, &self->list));
    cells->line = reader->source.line_number;
    MLB_CHECK(mlb_cells_put(cells, TEXT, self->text.length ? self->text.bytes : "", true));
    MLB_CHECK(mlb_cells_put(cells, TAGS, self->list.bytes, true));
    return mlb_cells_end_row(cells);
}

static mlb_status read_fasttext(mlb_reader *reader, int32_t most, mlb_dataset **out)
{
    fasttext_reader *self = reader->state;
    mlb_source *source = &reader->source;
    mlb_status status = MLB_OK;
    mlb_cells cells = {0};
    MLB_TRY(mlb_dataset_begin(source->context, reader->schema, false, 0, out));
    MLB_TRY(mlb_cells_init(&cells, reader, *out));
    while (!self->finished && (*out)->features.rows < most) {
        MLB_TRY(mlb_source_next(source));
        self->finished = !source->line;
        const char *start = source->line ? source->line + strspn(source->line, BLANKS) : "";
        MLB_TRY(*start ? read_row(reader, &cells, start) : MLB_OK);
    }
    if (reader->rows == 0)
        status = MLB_FAIL(source->context, MLB_ERROR_DATA,
                          "%s: the file is empty; give a row to a line", source->path);
    else if (!self->has_tags && !reader->skips_labels)
        status = MLB_FAIL(source->context, MLB_ERROR_DATA,
                          "%s: no line has a label; write each like " PREFIX
                          "news, or name another --input-format",
                          source->path);
cleanup:
    mlb_cells_clear(&cells);
    return status;
}

static void close_fasttext(mlb_reader *reader)
{
    fasttext_reader *self = reader->state;
    free(self->text.bytes);
    free(self->tag.bytes);
    free(self->list.bytes);
    mlb_texts_clear(&self->tags);
}

/* Half of the first lines have a label. */
static bool starts_fasttext(const mlb_source *source)
{
    int64_t lines = 0, labelled = 0;
    for (int64_t i = 0; i < source->sampled_lines; i++) {
        const char *line = mlb_source_sampled(source, i), *found = strstr(line, PREFIX);
        lines += line[strspn(line, BLANKS)] != '\0';
        labelled += found && (found == line || mlb_is_blank(found[-1]));
    }
    return labelled > 0 && 2 * labelled >= lines;
}

const mlb_format mlb_fasttext_format = {
    .recognises = starts_fasttext,
    .state_size = sizeof(fasttext_reader),
    .open = open_fasttext,
    .read = read_fasttext,
    .close = close_fasttext,
};
