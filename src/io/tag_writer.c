#include "io/tag_writer.h"

#include "core/memory.h"
#include "io/infer/literal.h"

const char *mlb_tags_column_name(const mlb_schema *schema)
{
    return schema->tags.column && schema->tags.more_columns.count == 0 ? schema->tags.column
                                                                       : "tags";
}

const char *mlb_tag_of_label(const mlb_schema *schema, int32_t label)
{
    const char *name = mlb_schema_label_name(schema, label), *column = schema->tags.column;
    size_t length = column ? strlen(column) : 0;
    bool prefixed = column && strncmp(name, column, length) == 0 && name[length] == ':' &&
                    mlb_schema_find(schema, name + length + 1);
    return prefixed ? name + length + 1 : name;
}

static bool is_plain(const char *tag)
{
    return !mlb_means_missing(tag) && !strpbrk(tag, "|;,\r\n") && !strchr("[({< \t", *tag) &&
           !mlb_is_blank(tag[strlen(tag) - 1]) && !mlb_ends_with(tag, ".0");
}

void mlb_tag_writer_init(mlb_tag_writer *self, const mlb_schema *schema)
{
    char read = schema->tags.separator;
    *self = (mlb_tag_writer){schema, .separator = read && strchr(";,", read) ? read : '|'};
    for (int32_t l = 0; l < schema->counts[MLB_LABEL]; l++)
        if (!is_plain(mlb_tag_of_label(schema, l)))
            self->separator = 0;
}

mlb_status mlb_tag_writer_cell(mlb_tag_writer *self, mlb_context *context, const uint8_t *on,
                               const char **out)
{
    mlb_texts_rewind(&self->tags);
    self->cell.length = 0;
    for (int32_t l = 0; l < self->schema->counts[MLB_LABEL]; l++)
        if (on[l])
            MLB_CHECK(mlb_texts_append(&self->tags, context, mlb_tag_of_label(self->schema, l)));
    if (!self->separator)
        MLB_CHECK(mlb_json_list(context, &self->tags, &self->cell));
    for (int64_t t = 0; self->separator && t < self->tags.count; t++)
        MLB_CHECK(mlb_string_format(&self->cell, context, "%.*s%s", t > 0, &self->separator,
                                    mlb_texts_get(&self->tags, t)));
    *out = self->cell.length ? self->cell.bytes : "";
    return MLB_OK;
}

void mlb_tag_writer_clear(mlb_tag_writer *self)
{
    mlb_texts_clear(&self->tags);
    free(self->cell.bytes);
}
