/* Small text tools: a growing string, comparisons, and "did you mean". */
#ifndef MLB_CORE_TEXT_H
#define MLB_CORE_TEXT_H

#include "core/context.h"

/* Starts zeroed; `bytes` is NUL-terminated after any append, and is the owner's to free. */
typedef struct mlb_string {
    char *bytes;
    int64_t length, capacity;
} mlb_string;

mlb_status mlb_string_append(mlb_string *self, mlb_context *context, const char *bytes,
                             int64_t length);
mlb_status mlb_string_format(mlb_string *self, mlb_context *context, const char *format, ...)
    MLB_PRINTF(3, 4);

/* Texts, any of which may be missing, in one block of memory. Starts zeroed. */
typedef struct mlb_texts {
    mlb_string pool;
    int64_t *offsets; /* -1 if missing */
    int64_t count, capacity;
} mlb_texts;

/* NULL stands for a missing text, here and in mlb_texts_get(). */
mlb_status mlb_texts_append(mlb_texts *self, mlb_context *context, const char *text);
const char *mlb_texts_get(const mlb_texts *self, int64_t index);
/* Forgets the texts, and keeps the memory for the next. */
void mlb_texts_rewind(mlb_texts *self);
void mlb_texts_clear(mlb_texts *self);

/* For keywords and file endings, so only ASCII's case is ignored. The locale has no say. */
bool mlb_equal_ignoring_case(const char *a, const char *b);
bool mlb_ends_with(const char *text, const char *ending);
/* Whether a cell is empty, or holds a mark such as ? or NA. */
bool mlb_means_missing(const char *text);

/* How many bytes at the start are ASCII, or are whole and valid UTF-8 characters. */
int64_t mlb_ascii_span(const char *bytes, int64_t length);
int64_t mlb_utf8_span(const char *bytes, int64_t length);

static inline bool mlb_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* Cuts the next item, trimmed, off a list in place. `*rest` is NULL after the last. */
char *mlb_next_item(char **rest, char separator);

/* Names for a message, shortened to "a, b, c and 7 more" when they are many. Starts zeroed. */
typedef struct mlb_name_list {
    char text[400];
    int32_t count, shown;
    size_t shown_length;
} mlb_name_list;

void mlb_name_list_add(mlb_name_list *self, const char *name);

/* Set `wrong`, offer every right name, then print the advice after the cause. */
typedef struct mlb_suggestion {
    const char *wrong;
    const char *nearest;
    int32_t distance;
    mlb_name_list offered;
    char advice[600];
} mlb_suggestion;

void mlb_suggestion_offer(mlb_suggestion *self, const char *name);
/* Whether the nearest name is near enough to be what was meant. */
bool mlb_suggestion_is_near(const mlb_suggestion *self);
/* "did you mean X? ..." if one is near, and the names on offer. */
const char *mlb_suggestion_advice(mlb_suggestion *self);

#endif
