#include "io/arff/scanner.h"

#include "core/memory.h"

enum { STOP_END = 128 };

static const unsigned char stop_of[256] = {
    ['\0'] = STOP_END,      [' '] = MLB_STOP_BLANK, ['\t'] = MLB_STOP_BLANK,
    [','] = MLB_STOP_COMMA, ['{'] = MLB_STOP_OPEN,  ['%'] = MLB_STOP_COMMENT,
    ['}'] = MLB_STOP_CLOSE,
};

mlb_status mlb_arff_next_line(mlb_arff_scanner *self)
{
    const char end_of_file_mark = 0x1a; /* as old DOS programs append */
    do {
        MLB_CHECK(mlb_source_next(self->source));
        self->at = self->source->line;
    } while (self->at && (mlb_arff_peek(self) == '\0' ||
                          (self->at[0] == end_of_file_mark && self->at[1] == '\0')));
    return MLB_RESERVE(self->source->context, self->word, self->word_capacity,
                       self->source->line_length + 1);
}

static char unescape(char c)
{
    switch (c) {
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    default:
        return c;
    }
}

static mlb_status read_quoted(mlb_arff_scanner *self)
{
    char quote = *self->at++;
    char *to = self->word;
    for (; *self->at != quote; self->at++) {
        if (*self->at == '\0')
            return MLB_SOURCE_FAIL(self->source,
                                   "a quote (%c) is never closed; close it, or write it as \\%c",
                                   quote, quote);
        /* Any other backslash, as in C:\data, is an ordinary character. */
        if (self->at[0] == '\\' && self->at[1] != '\0' && strchr("\\'\"%nrt", self->at[1]))
            *to++ = unescape(*++self->at);
        else
            *to++ = *self->at;
    }
    self->at++;
    *to = '\0';
    return MLB_OK;
}

mlb_status mlb_arff_word(mlb_arff_scanner *self, unsigned stops)
{
    char first = mlb_arff_peek(self);
    self->quoted = first == '\'' || first == '"';
    if (self->quoted)
        return read_quoted(self);
    char *to = self->word;
    const char *from = self->at;
    while (first && !(stop_of[(unsigned char)*from] & (stops | STOP_END)))
        *to++ = *from++;
    while (to > self->word && mlb_is_blank(to[-1]))
        to--;
    *to = '\0';
    self->at = from;
    return MLB_OK;
}

bool mlb_arff_uses_commas(const mlb_arff_scanner *self)
{
    const char *at = self->at;
    for (char quote = 0, before = ' '; *at; before = *at++) {
        if (quote && *at == '\\' && at[1])
            at++;
        else if (quote && *at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"') && mlb_is_blank(before))
            quote = *at;
        else if (!quote && (*at == ',' || *at == '%' || *at == '{'))
            return *at == ',';
    }
    return false;
}
