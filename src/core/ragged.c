#include "core/ragged.h"

#include "core/hash.h"
#include "core/memory.h"
#include "core/parallel.h"

enum { HASH_GRAIN = 2048 };

typedef struct {
    mlb_equality equality;
    uint32_t *hashes;
} hashing;

static mlb_status hash_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    (void)context;
    const hashing *self = shared;
    for (int32_t item = first; item < end; item++)
        self->hashes[item] =
            (uint32_t)mlb_hash_mix(self->equality.hash(self->equality.items, item));
    return MLB_OK;
}

static bool same(const hashing *self, int32_t a, int32_t b)
{
    return self->hashes[a] == self->hashes[b] && self->equality.equal(self->equality.items, a, b);
}

mlb_status mlb_number_distinct(mlb_context *context, int32_t count, mlb_equality equality,
                               int32_t *number_of, int32_t *distinct)
{
    uint64_t slot_count = 4;
    while (slot_count < 3 * (uint64_t)count)
        slot_count *= 2;
    mlb_status status = MLB_OK;
    hashing items = {.equality = equality};
    int32_t *slots = NULL; /* open addressing: an item + 1, or 0 */
    MLB_TRY(MLB_ALLOCATE(context, slots, (int64_t)slot_count));
    MLB_TRY(MLB_ALLOCATE(context, items.hashes, count));
    MLB_TRY(mlb_parallel_ranges(context, NULL, count, HASH_GRAIN, hash_range, &items));
    *distinct = 0;
    for (int32_t item = 0; item < count; item++) {
        uint64_t at = items.hashes[item] & (slot_count - 1);
        while (slots[at] && !same(&items, slots[at] - 1, item))
            at = (at + 1) & (slot_count - 1);
        number_of[item] = slots[at] ? number_of[slots[at] - 1] : (*distinct)++;
        slots[at] = item + 1;
    }
cleanup:
    free(slots);
    free(items.hashes);
    return status;
}

mlb_status mlb_ragged_invert(mlb_context *context, int32_t items, const int64_t *starts,
                             const int32_t *keys, int32_t key_count, mlb_ragged *out)
{
    int64_t total = starts ? starts[items] : items;
    *out = (mlb_ragged){.count = key_count};
    MLB_CHECK(MLB_ALLOCATE(context, out->starts, (int64_t)key_count + 2));
    MLB_CHECK(MLB_ALLOCATE(context, out->members, total));
    /* Counts go two places ahead, so that filling leaves `starts` correct. */
    for (int64_t at = 0; at < total; at++)
        out->starts[keys[at] + 2]++;
    for (int32_t key = 0; key < key_count; key++)
        out->starts[key + 2] += out->starts[key + 1];
    int64_t at = 0;
    for (int32_t item = 0; item < items; item++)
        for (int64_t end = starts ? starts[item + 1] : item + 1; at < end; at++)
            out->members[out->starts[keys[at] + 1]++] = item;
    return MLB_OK;
}

mlb_status mlb_ragged_of_equals(mlb_context *context, int32_t count, mlb_equality equality,
                                mlb_ragged *out)
{
    mlb_status status = MLB_OK;
    int32_t *number_of = NULL, distinct = 0;
    MLB_TRY(MLB_ALLOCATE(context, number_of, count));
    MLB_TRY(mlb_number_distinct(context, count, equality, number_of, &distinct));
    MLB_TRY(mlb_ragged_invert(context, count, NULL, number_of, distinct, out));
cleanup:
    free(number_of);
    return status;
}

mlb_status mlb_ragged_identity(mlb_context *context, int32_t count, mlb_ragged *out)
{
    *out = (mlb_ragged){.count = count};
    MLB_CHECK(MLB_ALLOCATE(context, out->starts, (int64_t)count + 1));
    MLB_CHECK(MLB_ALLOCATE(context, out->members, count));
    for (int32_t item = 0; item < count; item++) {
        out->members[item] = item;
        out->starts[item + 1] = item + 1;
    }
    return MLB_OK;
}

void mlb_ragged_clear(mlb_ragged *self)
{
    free(self->starts);
    free(self->members);
    *self = (mlb_ragged){0};
}
