#include "transforms/chunks.h"

#include <utf8proc.h>

#include "core/hash.h"
#include "core/memory.h"
#include "core/text.h"

enum { KEY_WORDS = 3, KEY_BYTES = 8 * KEY_WORDS, MOST_KNOWN = 1 << 20, BATCH = 16 };

/* Its bytes are in the slot, so that finding it reads one cache line. */
struct mlb_known_chunk {
    uint64_t key[KEY_WORDS]; /* padded with zeros; all 0 if the slot is empty */
    int32_t start, count;    /* among the known terms */
};

typedef struct {
    const char *start;
    int64_t length;
    uint64_t key[KEY_WORDS];
} chunk_in_text;

mlb_status mlb_term_list_add(mlb_term_list *self, mlb_context *context, int32_t term)
{
    MLB_CHECK(MLB_RESERVE(context, self->items, self->capacity, self->count + 1));
    self->items[self->count++] = term;
    return MLB_OK;
}

static mlb_status add_to_chunk(mlb_chunks *self, const char *start, const char *end)
{
    int32_t term = MLB_LEFT_OUT;
    if (end - start <= MLB_LONGEST_TERM)
        MLB_CHECK(mlb_terms_add(self->terms, self->context, start, end - start, &term));
    return mlb_term_list_add(&self->known_terms, self->context, term);
}

typedef enum { SEPARATOR, IN_WORD, ALONE } character_class;

/* The text is valid UTF-8. Its end is a separator. */
static character_class classify(const char *at, const char **next)
{
    int32_t code = 0;
    *next = at + 1;
    if (*at >= 'a' && *at <= 'z') /* as most are */
        return IN_WORD;
    *next = at + utf8proc_iterate((const uint8_t *)at, (int64_t)strnlen(at, 4) + !*at, &code);
    utf8proc_category_t category = utf8proc_category(code);
    const int32_t first_hangul = 0xAC00, last_hangul = 0xD7A3; /* Korean has spaces */
    if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF)
        return SEPARATOR;
    if (category == UTF8PROC_CATEGORY_CN || category > UTF8PROC_CATEGORY_PC)
        return ALONE;
    bool wide = utf8proc_charwidth(code) == 2 && (code < first_hangul || code > last_hangul);
    return wide ? ALONE : IN_WORD;
}

static const char *end_of_word(const char *at)
{
    for (const char *next = NULL;; at = next)
        if (classify(at + (*at == '\''), &next) != IN_WORD)
            return at;
}

static mlb_status split_into_words(mlb_chunks *self, const char *at)
{
    for (const char *next = NULL; *at; at = next) {
        character_class class = classify(at, &next);
        next = class == IN_WORD ? end_of_word(next) : next;
        if (class != SEPARATOR)
            MLB_CHECK(add_to_chunk(self, at, next));
    }
    return MLB_OK;
}

static const char *next_character(const char *at)
{
    do
        at++;
    while ((*at & 0xC0) == 0x80);
    return at;
}

static mlb_status add_character_runs(mlb_chunks *self, const char *padded)
{
    for (const char *start = padded; *start; start = next_character(start)) {
        const char *end = start;
        for (int32_t n = 1; *end && n <= self->tokeniser.longest; n++) {
            end = next_character(end);
            if (n >= self->tokeniser.shortest)
                MLB_CHECK(add_to_chunk(self, start, end));
        }
    }
    return MLB_OK;
}

/* Normalising can bring spaces into a chunk, as it does for a no-break space. */
static mlb_status split_into_characters(mlb_chunks *self, const char *at)
{
    mlb_status status = MLB_OK;
    mlb_string padded = {0};
    for (const char *next = NULL; *at; at = *next ? next_character(next) : next) {
        const char *after = NULL;
        for (next = at; classify(next, &after) != SEPARATOR;)
            next = after;
        padded.length = 0;
        MLB_TRY(mlb_string_format(&padded, self->context, " %.*s ", (int)(next - at), at));
        MLB_TRY(next > at ? add_character_runs(self, padded.bytes) : MLB_OK);
    }
cleanup:
    free(padded.bytes);
    return status;
}

/* Appends its terms to the known ones. */
static mlb_status split_chunk(mlb_chunks *self, const char *start, int64_t length)
{
    uint8_t *normal = NULL;
    char chunk[MLB_LONGEST_CHUNK + 1];
    for (int64_t i = 0; i < length; i++)
        chunk[i] = (char)(start[i] >= 'A' && start[i] <= 'Z' ? start[i] - 'A' + 'a' : start[i]);
    chunk[length] = '\0';
    if (mlb_ascii_span(chunk, length) < length) {
        int64_t result = utf8proc_map((const uint8_t *)chunk, length, &normal,
                                      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                          UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | UTF8PROC_LUMP);
        if (result == UTF8PROC_ERROR_NOMEM)
            return MLB_FAIL(self->context, MLB_ERROR_MEMORY,
                            "there is no memory to normalise text; free some");
        if (result < 0)
            return MLB_FAIL(self->context, MLB_ERROR_DATA, "a text is not UTF-8; convert it first");
    }
    const char *text = normal ? (const char *)normal : chunk;
    mlb_status status = self->tokeniser.unit == MLB_WORDS_UNIT ? split_into_words(self, text)
                                                               : split_into_characters(self, text);
    free(normal);
    return status;
}

static struct mlb_known_chunk *first_slot(const mlb_chunks *self, const uint64_t *key)
{
    uint64_t hash = mlb_hash_mix(key[0] + 0x9e3779b97f4a7c15U * (key[1] + 3 * key[2]));
    return &self->slots[hash & (uint64_t)(self->slot_count - 1)];
}

/* The slot that holds the key, or the empty one where it belongs. */
static struct mlb_known_chunk *slot_for(const mlb_chunks *self, const uint64_t *key)
{
    struct mlb_known_chunk *slot = first_slot(self, key);
    while (slot->key[0] && memcmp(slot->key, key, sizeof slot->key) != 0)
        slot = slot + 1 < self->slots + self->slot_count ? slot + 1 : self->slots;
    return slot;
}

static mlb_status grow_slots(mlb_chunks *self)
{
    struct mlb_known_chunk *old = self->slots, *slots = NULL;
    int32_t old_count = self->slot_count,
            count = MLB_MAX(2 * BATCH, (old_count < 1 << 16 ? 4 : 2) * old_count);
    MLB_CHECK(MLB_ALLOCATE(self->context, slots, count));
    self->slots = slots;
    self->slot_count = count;
    for (int32_t s = 0; s < old_count; s++)
        if (old[s].key[0])
            *slot_for(self, old[s].key) = old[s];
    free(old);
    return MLB_OK;
}

/* False after the last. */
static bool take_chunk(const char **text, const char *end, chunk_in_text *out)
{
    const int longest_character = 4;
    const char *start = *text;
    while (mlb_is_blank(*start))
        start++;
    const char *at = start,
               *limit = start + MLB_MIN(end - start, MLB_LONGEST_CHUNK - longest_character + 1);
    while (at < limit && ((unsigned char)*at > ' ' || !mlb_is_blank(*at)))
        at++;
    while ((*at & 0xC0) == 0x80 && at - start < MLB_LONGEST_CHUNK)
        at++;
    *out = (chunk_in_text){start, at - start, {0}};
    *text = at;
    return at > start;
}

static void make_key(chunk_in_text *self, const char *end)
{
    static const uint8_t masks[2 * KEY_BYTES] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                 255, 255, 255, 255, 255, 255, 255, 255,
                                                 255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t mask[KEY_WORDS];
    if (end - self->start < KEY_BYTES) {
        memcpy(self->key, self->start, (size_t)self->length);
        return;
    }
    memcpy(self->key, self->start, KEY_BYTES);
    memcpy(mask, masks + KEY_BYTES - MLB_MIN(self->length, KEY_BYTES), KEY_BYTES);
    for (int w = 0; w < KEY_WORDS; w++)
        self->key[w] &= mask[w];
}

static mlb_status append_terms(mlb_chunks *self, const chunk_in_text *chunk, mlb_term_list *out)
{
    struct mlb_known_chunk *slot = chunk->length <= KEY_BYTES ? slot_for(self, chunk->key) : NULL,
                           found = {.start = (int32_t)self->known_terms.count};
    if (slot && slot->key[0]) {
        found = *slot;
    } else {
        MLB_CHECK(split_chunk(self, chunk->start, chunk->length));
        found.count = (int32_t)(self->known_terms.count - found.start);
        MLB_COPY(found.key, chunk->key, KEY_WORDS);
        if (slot && self->known < MOST_KNOWN && self->known_terms.count < MLB_MOST_TERMS) {
            *slot = found;
            self->known++;
        } else {
            self->known_terms.count = found.start;
        }
    }
    MLB_CHECK(MLB_RESERVE(self->context, out->items, out->capacity, out->count + found.count));
    for (int32_t t = 0; t < found.count; t++)
        out->items[out->count++] = self->known_terms.items[found.start + t];
    return MLB_OK;
}

/* Chunks go in batches, so that their slots are fetched from memory together. */
mlb_status mlb_chunks_split(mlb_chunks *self, const char *text, mlb_term_list *out)
{
    const char *end = text + strlen(text);
    chunk_in_text batch[BATCH];
    for (int32_t count = BATCH; count == BATCH;) {
        MLB_CHECK(mlb_check_cancelled(self->context));
        if (3 * (self->known + BATCH) > 2 * self->slot_count)
            MLB_CHECK(grow_slots(self));
        for (count = 0; count < BATCH && take_chunk(&text, end, &batch[count]); count++) {
            make_key(&batch[count], end);
            __builtin_prefetch(first_slot(self, batch[count].key));
        }
        for (int32_t c = 0; c < count; c++)
            MLB_CHECK(append_terms(self, &batch[c], out));
    }
    return MLB_OK;
}

double mlb_chunks_bytes(const mlb_chunks *self)
{
    return (double)sizeof *self->slots * self->slot_count + 4 * (double)self->known_terms.count;
}

void mlb_chunks_clear(mlb_chunks *self)
{
    free(self->slots);
    free(self->known_terms.items);
}
