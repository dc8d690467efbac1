#include "io/infer/tag_list.h"

#include <jansson.h>
#include <utf8proc.h>

#include "core/memory.h"

static const char openers[] = "[({", closers[] = "])}";

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

/* Where the list inside R's c(...), Python's frozenset(...) and their like starts, or else the
 * text. */
static const char *past_wrapper(const char *text)
{
    static const char *const wrappers[] = {"c(", "list(", "set(", "frozenset(", "array("};
    for (int32_t i = 0; i < MLB_COUNT(wrappers) && mlb_ends_with(text, ")"); i++)
        if (strncmp(text, wrappers[i], strlen(wrappers[i])) == 0)
            return text + strlen(wrappers[i]) - !strchr("[{", text[strlen(wrappers[i])]);
    return text;
}

/* Tags such as (a)|(b) are no list. One that opens with a quote is, even if it is cut off. */
bool mlb_is_bracketed_list(const char *text)
{
    const char *opener = *text ? strchr(openers, *text) : NULL;
    if (!opener)
        return past_wrapper(text) != text || strcmp(text, "character(0)") == 0;
    const char *closer = strchr(text, closers[opener - openers]);
    return is_quote(text[1 + strspn(text + 1, " ")]) || strncmp(text + 1, "np.", 3) == 0 ||
           (closer ? !closer[1] : *text == '[');
}

/* pandas and NumPy turn the tag 2 into 2.0 or 2. */
static mlb_status add_tag(mlb_context *context, mlb_string *tag, bool trim, mlb_texts *out)
{
    if (tag->length == 0)
        return MLB_OK;
    char *rest = tag->bytes, *text = trim ? mlb_next_item(&rest, '\0') : rest;
    char *point = text + strspn(text, "0123456789");
    if (trim && point > text && (strcmp(point, ".") == 0 || strcmp(point, ".0") == 0))
        *point = '\0';
    tag->length = 0;
    return *text ? mlb_texts_append(out, context, text) : MLB_OK;
}

static mlb_status split_plain(mlb_context *context, const char *text, const char *end,
                              char separator, mlb_string *tag, mlb_texts *out)
{
    while (text < end) {
        const char *stop = text;
        while (stop < end && (separator == ' ' ? !mlb_is_blank(*stop) : *stop != separator))
            stop++;
        MLB_CHECK(mlb_string_append(tag, context, text, stop - text));
        MLB_CHECK(add_tag(context, tag, true, out));
        text = stop + (stop < end);
    }
    return MLB_OK;
}

static int32_t four_hex_digits(const char *text)
{
    char digits[5] = "";
    return strspn(text, "0123456789abcdefABCDEF") >= 4
               ? (int32_t)strtol(memcpy(digits, text, 4), NULL, 16)
               : -1;
}

/* After a backslash, in a string of Python's or R's. */
static mlb_status take_escape(mlb_context *context, const char **at, mlb_string *tag, bool *sound)
{
    int32_t code = **at == 'u' ? four_hex_digits(*at + 1) : -1;
    if (code <= 0) {
        const char *plain = **at == 'n' ? "\n" : **at == 't' ? "\t" : *at;
        ++*at;
        return mlb_string_append(tag, context, plain, 1);
    }
    uint8_t bytes[4];
    *at += 5;
    *sound &= utf8proc_codepoint_valid(code);
    return mlb_string_append(tag, context, (char *)bytes, utf8proc_encode_char(code, bytes));
}

static mlb_status split_quoted(mlb_context *context, const char *at, const char *end,
                               mlb_string *tag, mlb_texts *out, bool *sound)
{
    while ((at += strspn(at, ", \t\r\n")) < end) {
        const char *inside = strncmp(at, "np.", 3) == 0 ? memchr(at, '(', (size_t)(end - at))
                                                        : NULL; /* NumPy 2's np.str_('a') */
        at = inside ? inside + 1 : at;
        char quote = at < end && is_quote(*at) ? *at++ : '\0';
        while (at < end && (quote ? *at != quote : *at != (inside ? ')' : ','))) {
            bool escaped = *at++ == '\\' && quote && at < end;
            MLB_CHECK(escaped ? take_escape(context, &at, tag, sound)
                              : mlb_string_append(tag, context, at - 1, 1));
        }
        *sound &= !quote || at < end;
        at += at < end;
        at += inside && quote && at < end && *at == ')';
        *sound &= quote || tag->length != 3 || strcmp(tag->bytes, "nan") != 0;
        MLB_CHECK(add_tag(context, tag, !quote, out));
    }
    return MLB_OK;
}

/* Sets `*taken` if the text is a JSON array of strings and whole numbers. Other numbers are tags
 * by their spelling, which a JSON parser does not keep. */
static mlb_status split_json(mlb_context *context, const char *text, mlb_string *tag,
                             mlb_texts *out, bool *taken)
{
    if (*text != '[' || !strchr(text, '"'))
        return MLB_OK;
    mlb_status status = MLB_OK;
    json_error_t error;
    json_t *list = json_loads(text, 0, &error);
    if (!list && json_error_code(&error) == json_error_out_of_memory)
        return MLB_FAIL(context, MLB_ERROR_MEMORY,
                        "there is no memory for a list of tags; free some");
    *taken = list != NULL;
    for (size_t i = 0; i < json_array_size(list); i++)
        *taken &=
            json_is_string(json_array_get(list, i)) || json_is_integer(json_array_get(list, i));
    for (size_t i = 0; *taken && i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        MLB_TRY(json_is_string(item) ? mlb_string_append(tag, context, json_string_value(item),
                                                         (int64_t)json_string_length(item))
                                     : mlb_string_format(tag, context, "%" JSON_INTEGER_FORMAT,
                                                         json_integer_value(item)));
        MLB_TRY(add_tag(context, tag, false, out));
    }
cleanup:
    json_decref(list);
    return status;
}

mlb_status mlb_split_tags(mlb_context *context, const char *text, char separator, mlb_texts *out,
                          bool *sound)
{
    const char *list = past_wrapper(text), *opener = *list ? strchr(openers, *list) : NULL;
    const char *end = text + strlen(text),
               *closer = opener ? strrchr(list, closers[opener - openers]) : NULL;
    mlb_string tag = {0};
    bool is_json = false;
    mlb_status status = split_json(context, text, &tag, out, &is_json);
    if (status != MLB_OK || is_json)
        goto cleanup;
    if (!mlb_is_bracketed_list(text))
        status = split_plain(context, text, end, separator, &tag, out);
    else if (!opener) /* character(0) */
        status = MLB_OK;
    else if (!closer || (list == text && closer[1]))
        *sound = false;
    else if (list + 1 + strspn(list + 1, "0123456789. \r\n") == closer) /* NumPy's [1 2 3] */
        status = split_plain(context, list + 1, closer, ' ', &tag, out);
    else
        status = split_quoted(context, list + 1, closer, &tag, out, sound);
cleanup:
    free(tag.bytes);
    return status;
}
