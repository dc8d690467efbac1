/* The words, quoted items and punctuation of a spec. Blanks between them are skipped. */
#ifndef MLB_SPEC_SCANNER_H
#define MLB_SPEC_SCANNER_H

#include "spec/spec.h"

typedef struct mlb_spec_scanner {
    mlb_context *context;
    const char *start, *at;
} mlb_spec_scanner;

typedef struct mlb_spec_word {
    char text[MLB_LONGEST_WORD + 1];
} mlb_spec_word;

char mlb_spec_peek(mlb_spec_scanner *self);
/* Passes the next character if it is the wanted one. */
bool mlb_spec_take(mlb_spec_scanner *self, char wanted);
/* Always fails, saying what was expected and what was found. */
mlb_status mlb_spec_unexpected(mlb_spec_scanner *self, const char *expected);
/* Reads up to any character of `ends`. */
mlb_status mlb_spec_scan_word(mlb_spec_scanner *self, const char *expected, const char *ends,
                              mlb_spec_word *out);
/* Replaces `out` with a list's item. Within quotes, a quote is doubled. */
mlb_status mlb_spec_scan_item(mlb_spec_scanner *self, mlb_string *out);

#endif
