#include "io/tag_list.h"

#include "core/memory.h"

static const char openers[] = "[({", closers[] = "])}";

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

/* Tags such as (a)|(b) are no list. One that opens with a quote is, even if it is cut off. */
bool mlb_is_bracketed_list(const char *text)
{
    const char *opener = *text ? strchr(openers, *text) : NULL;
    if (!opener)
        return strcmp(text, "set()") == 0;
    const char *closer = strchr(text, closers[opener - openers]);
    return is_quote(text[1 + strspn(text + 1, " ")]) || (closer ? !closer[1] : *text == '[');
}

static mlb_status add_tag(mlb_context *context, mlb_string *tag, bool trim, mlb_texts *out)
{
    char *rest = tag->bytes;
    const char *text = tag->length == 0 ? "" : trim ? mlb_next_item(&rest, '\0') : rest;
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

/* After a backslash. JSON writes what is not ASCII as \uXXXX, in two halves beyond U+FFFF. */
static mlb_status take_escape(mlb_context *context, const char **at, mlb_string *tag)
{
    int32_t code = **at == 'u' ? four_hex_digits(*at + 1) : -1;
    if (code <= 0) {
        const char *plain = **at == 'n' ? "\n" : **at == 't' ? "\t" : *at;
        ++*at;
        return mlb_string_append(tag, context, plain, 1);
    }
    *at += 5;
    int32_t low =
        code >> 10 == 0x36 && (*at)[0] == '\\' && (*at)[1] == 'u' ? four_hex_digits(*at + 2) : 0;
    if (low >> 10 == 0x37) {
        code = 0x10000 + (code & 0x3ff) * 0x400 + (low & 0x3ff);
        *at += 6;
    }
    code = code >> 11 == 0x1b ? 0xfffd : code;
    int length = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (int i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3f));
    bytes[0] = (char)(length == 1 ? code : (0xf00 >> length & 0xf0) | code);
    return mlb_string_append(tag, context, bytes, length);
}

static mlb_status split_quoted(mlb_context *context, const char *at, const char *end,
                               mlb_string *tag, mlb_texts *out, bool *sound)
{
    while ((at += strspn(at, ", \t\r\n")) < end) {
        char quote = is_quote(*at) ? *at++ : '\0';
        while (at < end && (quote ? *at != quote : *at != ',')) {
            bool escaped = *at++ == '\\' && quote && at < end;
            MLB_CHECK(escaped ? take_escape(context, &at, tag)
                              : mlb_string_append(tag, context, at - 1, 1));
        }
        *sound &= !quote || at < end;
        at += at < end;
        MLB_CHECK(add_tag(context, tag, !quote, out));
    }
    return MLB_OK;
}

mlb_status mlb_split_tags(mlb_context *context, const char *text, char separator, mlb_texts *out,
                          bool *sound)
{
    const char *end = text + strlen(text);
    mlb_status status = MLB_OK;
    mlb_string tag = {0};
    if (!mlb_is_bracketed_list(text))
        status = split_plain(context, text, end, separator, &tag, out);
    else if (*text == 's') /* set() */
        status = MLB_OK;
    else if (end - text < 2 || end[-1] != closers[strchr(openers, *text) - openers])
        *sound = false;
    else if (is_quote(text[1 + strspn(text + 1, " ")]) || strchr(text, ',') ||
             strspn(text + 1, "0123456789 ") != (size_t)(end - text - 2))
        status = split_quoted(context, text + 1, end - 1, &tag, out, sound);
    else /* NumPy's [1 2 3] */
        status = split_plain(context, text + 1, end - 1, ' ', &tag, out);
    free(tag.bytes);
    return status;
}
