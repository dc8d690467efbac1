#include "spec/scanner.h"

#include <stdio.h>
#include <string.h>

char mlb_spec_peek(mlb_spec_scanner *self)
{
    while (mlb_is_blank(*self->at))
        self->at++;
    return *self->at;
}

bool mlb_spec_take(mlb_spec_scanner *self, char wanted)
{
    bool found = mlb_spec_peek(self) == wanted;
    self->at += found;
    return found;
}

mlb_status mlb_spec_unexpected(mlb_spec_scanner *self, const char *expected)
{
    char found[48] = "the end";
    if (mlb_spec_peek(self))
        snprintf(found, sizeof found, "'%.20s'", self->at);
    return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                    "expected %s at character %d, but found %s; write name(key=value, ...)",
                    expected, (int)(self->at - self->start) + 1, found);
}

mlb_status mlb_spec_scan_word(mlb_spec_scanner *self, const char *expected, const char *ends,
                              mlb_spec_word *out)
{
    mlb_spec_peek(self);
    size_t length = strcspn(self->at, ends);
    if (length == 0 || length >= sizeof out->text)
        return mlb_spec_unexpected(self, expected);
    memcpy(out->text, self->at, length);
    out->text[length] = '\0';
    self->at += length;
    return MLB_OK;
}

mlb_status mlb_spec_scan_item(mlb_spec_scanner *self, mlb_string *out)
{
    char quote = mlb_spec_peek(self);
    out->length = 0;
    if (quote != '\'' && quote != '"') {
        int64_t length = (int64_t)strcspn(self->at, MLB_ITEM_ENDS);
        self->at += length;
        return length ? mlb_string_append(out, self->context, self->at - length, length)
                      : mlb_spec_unexpected(self, "an item");
    }
    do {
        const char *start = self->at + 1, *end = strchr(start, quote);
        if (!end)
            return mlb_spec_unexpected(self, "an item whose quotes are closed");
        self->at = end + 1;
        MLB_CHECK(mlb_string_append(out, self->context, start, end - start + (*self->at == quote)));
    } while (*self->at == quote);
    return MLB_OK;
}
