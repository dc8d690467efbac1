/* Text as counts of terms: runs of words, or of characters.
 *
 * Text is cut at blanks into chunks. A chunk is put into Unicode's form NFKC_Casefold, with curly
 * quotes and dashes as their ASCII forms. A word is a run of letters, marks, digits and
 * underscores, with any apostrophes inside it. Any other visible character is a word of its own,
 * and so is each Chinese or Japanese one. Runs of characters stay within a chunk, which gets a
 * space at each end. */
#ifndef MLB_TRANSFORMS_TOKENS_H
#define MLB_TRANSFORMS_TOKENS_H

#include "data/dataset.h"
#include "transforms/chunks.h"

typedef struct mlb_term_count {
    int32_t term, count;
} mlb_term_count;

typedef struct mlb_tokens {
    mlb_terms terms;        /* a word or run of words over MLB_LONGEST_TERM is left out */
    int64_t *starts;        /* per row, and one past the last */
    mlb_term_count *counts; /* a row's are in order of first appearance */
} mlb_tokens;

/* The terms of one carried column. They are found once, for all rows of the data set's text source,
 * and live as long as it does: look rows up by mlb_dataset_text_row(). Safe from any thread. */
mlb_status mlb_tokens_of(const mlb_dataset *data, mlb_context *context, int32_t place,
                         mlb_tokeniser tokeniser, const mlb_tokens **out);

#endif
