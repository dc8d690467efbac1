#include "transforms/terms.h"

#include "core/hash.h"
#include "core/memory.h"

static mlb_status check_count(const mlb_terms *self, mlb_context *context)
{
    if (mlb_terms_count(self) < MLB_MOST_TERMS)
        return MLB_OK;
    return MLB_FAIL(context, MLB_ERROR_DATA,
                    "the text has more than %d different terms; lower max_n, or use fewer rows",
                    MLB_MOST_TERMS);
}

mlb_status mlb_terms_add(mlb_terms *self, mlb_context *context, const char *bytes, int64_t length,
                         int32_t *out)
{
    MLB_CHECK(check_count(self, context));
    return mlb_names_intern(&self->simple, context, bytes, length, out);
}

static uint64_t hash_of(struct mlb_run run)
{
    return mlb_hash_mix((uint64_t)(uint32_t)run.start << 32 | (uint32_t)run.last);
}

void mlb_terms_prefetch(const mlb_terms *self, struct mlb_run run)
{
    if (self->slots)
        __builtin_prefetch(&self->slots[hash_of(run) & (uint64_t)(self->slot_count - 1)]);
}

/* The slot that holds the run, or the empty one where it belongs. */
static struct mlb_run_slot *slot_for(const mlb_terms *self, struct mlb_run run)
{
    uint64_t mask = (uint64_t)self->slot_count - 1;
    for (uint64_t at = hash_of(run);; at++) {
        struct mlb_run_slot *slot = &self->slots[at & mask];
        if (!slot->term || (slot->run.start == run.start && slot->run.last == run.last))
            return slot;
    }
}

/* There are usually about eight times as many runs as words. */
static mlb_status grow_slots(mlb_terms *self, mlb_context *context)
{
    int64_t slot_count = MLB_MAX(16, 2 * self->slot_count);
    struct mlb_run_slot *slots = NULL;
    while (slot_count < 12 * (int64_t)self->simple.count)
        slot_count *= 2;
    MLB_CHECK(MLB_ALLOCATE(context, slots, slot_count));
    free(self->slots);
    self->slots = slots;
    self->slot_count = slot_count;
    for (int32_t r = 0; r < self->run_count; r++)
        *slot_for(self, self->runs[r]) =
            (struct mlb_run_slot){self->runs[r], self->simple.count + r};
    return MLB_OK;
}

mlb_status mlb_terms_add_run(mlb_terms *self, mlb_context *context, struct mlb_run run,
                             int32_t *out)
{
    if (3 * (int64_t)self->run_count >= 2 * self->slot_count)
        MLB_CHECK(grow_slots(self, context));
    struct mlb_run_slot *slot = slot_for(self, run);
    if (!slot->term) {
        MLB_CHECK(check_count(self, context));
        MLB_CHECK(MLB_RESERVE(context, self->runs, self->run_capacity, self->run_count + 1));
        *slot = (struct mlb_run_slot){run, mlb_terms_count(self)};
        self->runs[self->run_count++] = run;
    }
    *out = slot->term;
    return MLB_OK;
}

static char *write_text(const mlb_terms *self, int32_t term, char *to)
{
    if (term < self->simple.count)
        return stpcpy(to, self->simple.items[term]);
    struct mlb_run run = self->runs[term - self->simple.count];
    return write_text(self, run.last, stpcpy(write_text(self, run.start, to), " "));
}

const char *mlb_terms_text(const mlb_terms *self, int32_t term, char room[MLB_LONGEST_TERM + 1])
{
    write_text(self, term, room);
    return room;
}

int32_t mlb_terms_find(const mlb_terms *self, const char *text)
{
    char words[MLB_LONGEST_TERM + 1];
    if (self->run_count == 0 || strlen(text) > MLB_LONGEST_TERM)
        return mlb_names_find(&self->simple, text);
    stpcpy(words, text);
    int32_t term = -1;
    for (char *rest = words; rest;) {
        int32_t word = mlb_names_find(&self->simple, strsep(&rest, " "));
        if (word < 0)
            return -1;
        if (term >= 0 && !(word = slot_for(self, (struct mlb_run){term, word})->term))
            return -1;
        term = word;
    }
    return term;
}

double mlb_terms_bytes(const mlb_terms *self)
{
    const double bytes_per_name = 48;
    return bytes_per_name * self->simple.count + (double)sizeof *self->runs * self->run_count +
           (double)sizeof *self->slots * (double)self->slot_count;
}

void mlb_terms_clear(mlb_terms *self)
{
    mlb_names_clear(&self->simple);
    free(self->runs);
    free(self->slots);
    *self = (mlb_terms){0};
}
