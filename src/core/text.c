#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <utf8proc.h>

#include "core/memory.h"

enum { NAMES_SHOWN = 20, LONGEST_COMPARED = 64 };

mlb_status mlb_string_append(mlb_string *self, mlb_context *context, const char *bytes,
                             int64_t length)
{
    MLB_CHECK(MLB_RESERVE(context, self->bytes, self->capacity, self->length + length + 1));
    MLB_COPY(self->bytes + self->length, bytes, length);
    self->length += length;
    self->bytes[self->length] = '\0';
    return MLB_OK;
}

mlb_status mlb_string_format(mlb_string *self, mlb_context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    MLB_CHECK(MLB_RESERVE(context, self->bytes, self->capacity, self->length + length + 1));
    va_start(arguments, format);
    vsnprintf(self->bytes + self->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    self->length += length;
    return MLB_OK;
}

mlb_status mlb_texts_append(mlb_texts *self, mlb_context *context, const char *text)
{
    MLB_CHECK(MLB_RESERVE(context, self->offsets, self->capacity, self->count + 1));
    self->offsets[self->count++] = text ? self->pool.length : -1;
    return text ? mlb_string_append(&self->pool, context, text, (int64_t)strlen(text) + 1) : MLB_OK;
}

const char *mlb_texts_get(const mlb_texts *self, int64_t index)
{
    return self->offsets[index] < 0 ? NULL : self->pool.bytes + self->offsets[index];
}

void mlb_texts_rewind(mlb_texts *self)
{
    self->count = self->pool.length = 0;
}

void mlb_texts_clear(mlb_texts *self)
{
    free(self->pool.bytes);
    free(self->offsets);
}

static int ascii_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool mlb_equal_ignoring_case(const char *a, const char *b)
{
    for (; *a && ascii_lower(*a) == ascii_lower(*b); a++)
        b++;
    return *a == '\0' && *b == '\0';
}

bool mlb_means_missing(const char *text)
{
    static const char *const marks[] = {"?", "", "NA", "N/A", "NaN", "<null>", "#N/A"};
    for (int32_t m = 0; m < MLB_COUNT(marks); m++)
        if (mlb_equal_ignoring_case(text, marks[m]))
            return true;
    return false;
}

bool mlb_ends_with(const char *text, const char *ending)
{
    size_t length = strlen(text);
    size_t tail = strlen(ending);
    return length >= tail && mlb_equal_ignoring_case(text + length - tail, ending);
}

int64_t mlb_ascii_span(const char *bytes, int64_t length)
{
    uint64_t words[4];
    int64_t span = 0;
    for (; span + (int64_t)sizeof words <= length; span += (int64_t)sizeof words) {
        memcpy(words, bytes + span, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080)
            break;
    }
    while (span < length && (unsigned char)bytes[span] < 0x80)
        span++;
    return span;
}

int64_t mlb_utf8_span(const char *bytes, int64_t length)
{
    const uint8_t *at = (const uint8_t *)bytes, *end = at + length;
    int32_t code = 0;
    while (at < end) {
        if (*at < 0x80) { /* often a lone space between words */
            at++;
            if (at < end && *at < 0x80)
                at += mlb_ascii_span((const char *)at, end - at);
            continue;
        }
        int64_t size = utf8proc_iterate(at, end - at, &code);
        if (size < 0)
            break;
        at += size;
    }
    return at - (const uint8_t *)bytes;
}

char *mlb_next_item(char **rest, char separator)
{
    char *item = *rest;
    char *end = strchr(item, separator);
    *rest = end ? end + 1 : NULL;
    if (!end)
        end = item + strlen(item);
    while (item < end && mlb_is_blank(*item))
        item++;
    while (end > item && mlb_is_blank(end[-1]))
        end--;
    *end = '\0';
    return item;
}

void mlb_name_list_add(mlb_name_list *self, const char *name)
{
    const size_t room_for_the_rest = 32;
    char *end = self->text + self->shown_length;
    size_t room = sizeof self->text - self->shown_length;
    bool fits = self->shown == self->count && self->shown < NAMES_SHOWN &&
                (self->count == 0 || strlen(name) + room_for_the_rest < room);
    self->count++;
    if (fits) {
        self->shown_length +=
            (size_t)snprintf(end, room, "%s%.360s", self->shown++ ? ", " : "", name);
    } else {
        snprintf(end, room, " and %d more", self->count - self->shown);
    }
}

typedef struct {
    int32_t codes[LONGEST_COMPARED], count;
} characters;

/* The start of a text in lower case. A byte that is not UTF-8 stands for itself. */
static characters lower_start(const char *text)
{
    characters found = {{0}, 0};
    while (*text && found.count < LONGEST_COMPARED) {
        int32_t code = 0;
        int64_t size = utf8proc_iterate((const uint8_t *)text, (int64_t)strnlen(text, 4), &code);
        found.codes[found.count++] = size < 0 ? -(unsigned char)*text : utf8proc_tolower(code);
        text += MLB_MAX(size, 1);
    }
    return found;
}

/* Levenshtein's. */
static int32_t edit_distance(characters a, characters b)
{
    int32_t length = b.count;
    int32_t row[LONGEST_COMPARED + 1] = {0};
    for (int32_t j = 0; j <= length; j++)
        row[j] = j;
    for (int32_t i = 0; i < a.count; i++) {
        int32_t diagonal = row[0]++;
        for (int32_t j = 1; j <= length; j++) {
            int32_t replace = diagonal + (a.codes[i] != b.codes[j - 1]);
            int32_t shift = MLB_MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MLB_MIN(replace, shift);
        }
    }
    return row[length];
}

void mlb_suggestion_offer(mlb_suggestion *self, const char *name)
{
    int32_t distance = edit_distance(lower_start(self->wrong), lower_start(name));
    if (!self->nearest || distance < self->distance) {
        self->nearest = name;
        self->distance = distance;
    }
    mlb_name_list_add(&self->offered, name);
}

bool mlb_suggestion_is_near(const mlb_suggestion *self)
{
    return self->nearest && self->distance <= 1 + lower_start(self->wrong).count / 3;
}

const char *mlb_suggestion_advice(mlb_suggestion *self)
{
    if (!self->nearest)
        return "leave it out";
    if (mlb_suggestion_is_near(self))
        snprintf(self->advice, sizeof self->advice, "did you mean '%.100s'? The choices are %s",
                 self->nearest, self->offered.text);
    else
        snprintf(self->advice, sizeof self->advice, "the choices are %s", self->offered.text);
    return self->advice;
}
