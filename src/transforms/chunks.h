/* Text as chunks between blanks, and the terms of each. Most chunks recur, so a short one is split
 * only once. */
#ifndef MLB_TRANSFORMS_CHUNKS_H
#define MLB_TRANSFORMS_CHUNKS_H

#include "transforms/terms.h"

typedef enum mlb_token_unit { MLB_WORDS_UNIT, MLB_CHARACTERS_UNIT } mlb_token_unit;

enum {
    MLB_LONGEST_RUN = 8,
    MLB_LONGEST_CHUNK = 1024, /* bytes; a longer one is cut, as if it had blanks */
    MLB_LEFT_OUT = -1         /* in place of a word over MLB_LONGEST_TERM */
};

typedef struct mlb_tokeniser {
    mlb_token_unit unit;
    int32_t shortest, longest; /* runs */
} mlb_tokeniser;

/* Starts zeroed. */
typedef struct mlb_term_list {
    int32_t *items;
    int64_t count, capacity;
} mlb_term_list;

/* Starts zeroed, but for the first three. */
typedef struct mlb_chunks {
    mlb_context *context;
    mlb_tokeniser tokeniser;
    mlb_terms *terms;
    struct mlb_known_chunk *slots; /* open addressing */
    int32_t slot_count, known;
    mlb_term_list known_terms;
} mlb_chunks;

mlb_status mlb_term_list_add(mlb_term_list *self, mlb_context *context, int32_t term);

/* Appends the words of a UTF-8 text in order, or its runs of characters. */
mlb_status mlb_chunks_split(mlb_chunks *self, const char *text, mlb_term_list *out);
double mlb_chunks_bytes(const mlb_chunks *self);
void mlb_chunks_clear(mlb_chunks *self);

#endif
