#include "io/infer/lookalikes.h"

#include <utf8proc.h>

#include "core/memory.h"

/* The caller frees `*out`. */
static mlb_status normalise(mlb_context *context, const char *text, utf8proc_option_t more,
                            char **out)
{
    uint8_t *mapped = NULL;
    int64_t length = utf8proc_map((const uint8_t *)text, 0, &mapped,
                                  UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE | more);
    *out = (char *)mapped;
    if (length == UTF8PROC_ERROR_NOMEM)
        return MLB_FAIL(context, MLB_ERROR_MEMORY,
                        "there is no memory to compare values; free some");
    return length < 0 ? mlb_copy_text(context, text, out) : MLB_OK;
}

mlb_status mlb_compose(mlb_context *context, const char *text, char **out)
{
    return normalise(context, text, 0, out);
}

/* Unicode's NFKC_Casefold, without outer blanks or closing full stops. The caller frees `*out`. */
static mlb_status simplify(mlb_context *context, const char *text, char **out)
{
    MLB_CHECK(normalise(context, text + strspn(text, " "),
                        UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE, out));
    char *end = *out + strlen(*out);
    while (end > *out && (end[-1] == '.' || mlb_is_blank(end[-1])))
        *--end = '\0';
    return MLB_OK;
}

static mlb_status warn(const mlb_source *source, const char *column, const char *first,
                       const char *second)
{
    const utf8proc_option_t but_for_case = UTF8PROC_COMPAT | UTF8PROC_IGNORE;
    mlb_status status = MLB_OK;
    char *a = NULL, *b = NULL;
    MLB_TRY(normalise(source->context, first, but_for_case, &a));
    MLB_TRY(normalise(source->context, second, but_for_case, &b));
    mlb_warn(source->context,
             "%s: '%.200s' has both '%.40s' and '%.40s', which %scount as different; if they "
             "mean the same, spell them alike",
             source->path, column, first, second,
             strcmp(a, b) == 0 ? "are two Unicode forms of one text and " : "");
cleanup:
    free(a);
    free(b);
    return status;
}

mlb_status mlb_warn_of_lookalikes(const mlb_source *source, const char *column,
                                  const mlb_names *values)
{
    mlb_status status = MLB_OK;
    mlb_names seen = {0}; /* in the order of `values` */
    char *simple = NULL;
    for (int32_t v = 0, earlier = -1; v < values->count && earlier < 0; v++) {
        free(simple);
        MLB_TRY(simplify(source->context, values->items[v], &simple));
        earlier = mlb_names_find(&seen, simple);
        MLB_TRY(earlier < 0 ? mlb_names_add(&seen, source->context, simple)
                            : warn(source, column, values->items[earlier], values->items[v]));
    }
cleanup:
    mlb_names_clear(&seen);
    free(simple);
    return status;
}
