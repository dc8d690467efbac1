#include "io/infer/lookalikes.h"

#include "core/memory.h"

static mlb_status simplify(mlb_context *context, const char *text, mlb_string *out)
{
    int64_t length = (int64_t)strlen(text);
    while (length > 0 && (text[length - 1] == '.' || mlb_is_blank(text[length - 1])))
        length--;
    out->length = 0;
    MLB_CHECK(mlb_string_append(out, context, text, length));
    for (char *at = out->bytes; *at; at++)
        *at = mlb_lower(*at);
    return MLB_OK;
}

mlb_status mlb_warn_of_lookalikes(const mlb_source *source, const char *column,
                                  const mlb_names *values)
{
    mlb_status status = MLB_OK;
    mlb_names seen = {0}; /* in step with `values` until the first repeat */
    mlb_string simple = {0};
    for (int32_t v = 0; v < values->count; v++) {
        MLB_TRY(simplify(source->context, values->items[v], &simple));
        int32_t earlier = mlb_names_find(&seen, simple.bytes);
        if (earlier >= 0) {
            mlb_warn(source->context,
                     "%s: '%.200s' has both '%.40s' and '%.40s', which count as different; if they "
                     "mean the same, spell them alike",
                     source->path, column, values->items[earlier], values->items[v]);
            break;
        }
        MLB_TRY(mlb_names_add(&seen, source->context, simple.bytes));
    }
cleanup:
    mlb_names_clear(&seen);
    free(simple.bytes);
    return status;
}
