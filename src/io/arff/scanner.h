/* The words of an ARFF line. */
#ifndef MLB_IO_ARFF_SCANNER_H
#define MLB_IO_ARFF_SCANNER_H

#include "io/stream/source.h"

/* Where a bare word ends, as a set of bits. */
enum {
    MLB_STOP_BLANK = 1,
    MLB_STOP_COMMA = 2,
    MLB_STOP_COMMENT = 4,
    MLB_STOP_OPEN = 8,
    MLB_STOP_CLOSE = 16,
    MLB_STOP_VALUE = MLB_STOP_COMMA | MLB_STOP_COMMENT | MLB_STOP_OPEN | MLB_STOP_CLOSE
};

/* Set `source` and zero the rest; free `word` at the end. */
typedef struct mlb_arff_scanner {
    mlb_source *source;
    const char *at; /* NULL after the last line */
    char *word;
    int64_t word_capacity;
    bool quoted;
} mlb_arff_scanner;

/* Moves to the next line that is neither blank nor a comment. */
mlb_status mlb_arff_next_line(mlb_arff_scanner *self);
/* Reads a quoted word, or a bare one up to a stop, trimmed. It may be empty. */
mlb_status mlb_arff_word(mlb_arff_scanner *self, unsigned stops);
/* Whether a comma lies ahead, outside quotes and before any weight or comment. If not, blanks
 * separate the values, as Weka allows. */
bool mlb_arff_uses_commas(const mlb_arff_scanner *self);

/* The next character that is not blank; 0 at the line's end or at a comment. */
static inline char mlb_arff_peek(mlb_arff_scanner *self)
{
    while (mlb_is_blank(*self->at))
        self->at++;
    if (*self->at == '%')
        return '\0';
    return *self->at;
}

static inline bool mlb_arff_take(mlb_arff_scanner *self, char wanted)
{
    bool found = mlb_arff_peek(self) == wanted;
    self->at += found;
    return found;
}

#endif
