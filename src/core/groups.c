#include "core/groups.h"

#include "core/hash.h"
#include "core/memory.h"

typedef struct {
    uint32_t hash;
    int32_t item; /* + 1, so that 0 is an empty slot */
} slot;

mlb_status mlb_number_distinct(mlb_context *context, int32_t count, mlb_equality equality,
                               int32_t *number_of, int32_t *distinct)
{
    uint64_t slot_count = 4;
    while (slot_count < 2 * (uint64_t)count)
        slot_count *= 2;
    slot *slots = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, slots, (int64_t)slot_count));
    *distinct = 0;
    for (int32_t item = 0; item < count; item++) {
        uint32_t hash = (uint32_t)mlb_hash_mix(equality.hash(equality.items, item));
        uint64_t at = hash & (slot_count - 1);
        while (slots[at].item && !(slots[at].hash == hash &&
                                   equality.equal(equality.items, slots[at].item - 1, item)))
            at = (at + 1) & (slot_count - 1);
        if (slots[at].item) {
            number_of[item] = number_of[slots[at].item - 1];
        } else {
            slots[at] = (slot){hash, item + 1};
            number_of[item] = (*distinct)++;
        }
    }
    free(slots);
    return MLB_OK;
}

mlb_status mlb_groups_invert(mlb_context *context, int32_t items, const int64_t *starts,
                             const int32_t *keys, int32_t key_count, mlb_groups *out)
{
    int64_t total = starts ? starts[items] : items;
    *out = (mlb_groups){.count = key_count};
    MLB_CHECK(MLB_ALLOCATE(context, out->starts, (int64_t)key_count + 2));
    MLB_CHECK(MLB_ALLOCATE(context, out->members, total));
    /* Counted two places on, so that filling leaves each start where it belongs. */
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

void mlb_groups_clear(mlb_groups *self)
{
    free(self->starts);
    free(self->members);
    *self = (mlb_groups){0};
}
