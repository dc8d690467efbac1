/* The distinct terms of some text, by number. A run of several words is a shorter run and one more
 * word, so its own text is made only when it is asked for. Starts zeroed. */
#ifndef MLB_TRANSFORMS_TERMS_H
#define MLB_TRANSFORMS_TERMS_H

#include "core/names.h"

enum { MLB_LONGEST_TERM = 255, MLB_MOST_TERMS = 1000000000 }; /* the first is in bytes */

typedef struct mlb_terms {
    mlb_names simple; /* words or runs of characters; all are added before any run of words */
    struct mlb_run {
        int32_t start, last;
    } * runs; /* numbered on from those */
    int32_t run_count;
    int64_t run_capacity;
    struct mlb_run_slot { /* open addressing */
        struct mlb_run run;
        int32_t term; /* 0 if the slot is empty */
    } * slots;
    int64_t slot_count;
} mlb_terms;

static inline int32_t mlb_terms_count(const mlb_terms *self)
{
    return self->simple.count + self->run_count;
}

/* These two give the term's number, and add it if it is new. */
mlb_status mlb_terms_add(mlb_terms *self, mlb_context *context, const char *bytes, int64_t length,
                         int32_t *out);
mlb_status mlb_terms_add_run(mlb_terms *self, mlb_context *context, struct mlb_run run,
                             int32_t *out);
/* Starts to fetch what adding that run will read. */
void mlb_terms_prefetch(const mlb_terms *self, struct mlb_run run);
/* A run's text is its words with spaces between. It is written to `room`. */
const char *mlb_terms_text(const mlb_terms *self, int32_t term, char room[MLB_LONGEST_TERM + 1]);
/* -1 if there is no such term. */
int32_t mlb_terms_find(const mlb_terms *self, const char *text);
double mlb_terms_bytes(const mlb_terms *self);
void mlb_terms_clear(mlb_terms *self);

#endif
