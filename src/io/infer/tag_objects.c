#include "io/infer/tag_objects.h"

#include "core/memory.h"
#include "io/infer/cell_text.h"
#include "io/infer/literal.h"

void mlb_cell_tags_rewind(mlb_cell_tags *self)
{
    mlb_texts_rewind(&self->on);
    mlb_texts_rewind(&self->off);
    mlb_texts_rewind(&self->zero);
    self->graded = self->broken = false;
}

void mlb_cell_tags_clear(mlb_cell_tags *self)
{
    mlb_texts_clear(&self->on);
    mlb_texts_clear(&self->off);
    mlb_texts_clear(&self->zero);
}

/* The member that names an object such as {"id": 1, "name": "Folk"}, or NULL. */
static const json_t *name_of(json_t *object)
{
    static const char *const keys[] = {"name",     "label", "tag",   "display_name",
                                       "title",    "term",  "value", "text",
                                       "category", "slug",  "code"};
    const char *key = NULL;
    json_t *value = NULL, *only_text = NULL;
    for (int32_t k = 0; k < MLB_COUNT(keys); k++)
        json_object_foreach(object, key,
                            value) if (json_is_string(value) &&
                                       mlb_equal_ignoring_case(key, keys[k])) return value;
    int32_t texts = 0;
    json_object_foreach(object, key, value)
    {
        texts += json_is_string(value);
        only_text = json_is_string(value) ? value : only_text;
    }
    if (texts > 0)
        return texts == 1 ? only_text : NULL;
    value = json_object_get(object, "id");
    return json_is_integer(value) ? value : NULL;
}

static mlb_status add_named(mlb_context *context, json_t *item, mlb_string *tag, mlb_cell_tags *out)
{
    const json_t *name = json_is_string(item) ? item : name_of(item);
    out->broken |= !name;
    tag->length = 0;
    MLB_CHECK(name ? mlb_literal_text(context, name, tag) : MLB_OK);
    return tag->length ? mlb_texts_append(&out->on, context, tag->bytes) : MLB_OK;
}

static mlb_status add_member(mlb_context *context, const char *key, const json_t *value,
                             mlb_string *tag, mlb_cell_tags *out)
{
    const char *text = json_string_value(value);
    double number = json_number_value(value);
    int truth = text ? mlb_label_value(text) : -1;
    out->broken |= json_is_array(value) || json_is_object(value) || !*key;
    out->graded |= number != 0 && number != 1;
    if (json_is_number(value))
        return mlb_texts_append(number == 0 ? &out->zero : &out->on, context, key);
    if (!text || !*text || truth >= 0)
        return mlb_texts_append(json_is_true(value) || truth == 1 ? &out->on : &out->off, context,
                                key);
    tag->length = 0;
    MLB_CHECK(mlb_string_format(tag, context, "%s%c%s", key, MLB_TAG_PAIR, text));
    return mlb_texts_append(&out->on, context, tag->bytes);
}

/* {a, b} and {'a', 'b'} are sets, and so is {a:b}. */
static bool starts_object(const char *text)
{
    if (*text != '{')
        return false;
    const char *key = text + 1 + strspn(text + 1, " \t\r\n");
    key += key[0] == 'u' && key[1] == '\'';
    if (*key != '"' && *key != '\'') {
        size_t digits = strspn(key, "-0123456789");
        return digits > 0 && strncmp(key + digits, ": ", 2) == 0;
    }
    const char *end = key + 1;
    while (*end && *end != *key)
        end += *end == '\\' && end[1] ? 2 : 1;
    return *end && end[1 + strspn(end + 1, " ")] == ':';
}

mlb_status mlb_split_objects(mlb_context *context, const char *text, mlb_cell_tags *out,
                             bool *taken)
{
    *taken = starts_object(*text == '[' ? text + 1 + strspn(text + 1, " \t\r\n") : text);
    if (!*taken)
        return MLB_OK;
    mlb_status status = MLB_OK;
    mlb_string tag = {0};
    json_t *parsed = NULL, *value = NULL;
    json_error_t error;
    const char *key = NULL;
    MLB_TRY(mlb_parse_literal(context, text, &parsed, &error));
    out->broken |= !parsed;
    for (size_t i = 0; i < json_array_size(parsed); i++)
        MLB_TRY(add_named(context, json_array_get(parsed, i), &tag, out));
    if (json_is_string(json_object_get(parsed, "name")))
        MLB_TRY(add_named(context, parsed, &tag, out));
    else
        json_object_foreach(parsed, key, value) MLB_TRY(add_member(context, key, value, &tag, out));
cleanup:
    json_decref(parsed);
    free(tag.bytes);
    return status;
}
