#include "core/names.h"

#include "core/hash.h"
#include "core/memory.h"

struct mlb_name_block {
    struct mlb_name_block *earlier;
    int64_t used, size;
    char bytes[];
};

static uint32_t hash_of(const char *bytes, int64_t length)
{
    return (uint32_t)mlb_hash_bytes(bytes, length);
}

/* Most names are short, so a call of strncmp() would cost more than the comparison. */
static bool is_name(const char *name, const char *bytes, int64_t length)
{
    int64_t same = 0;
    while (same < length && name[same] == bytes[same])
        same++;
    return same == length && !name[length];
}

/* The slot that holds the name, or the empty one where it belongs. */
static struct mlb_name_slot *slot_for(const mlb_names *self, const char *bytes, int64_t length,
                                      uint32_t hash)
{
    uint64_t mask = (uint64_t)self->slot_count - 1;
    for (uint64_t at = hash & mask;; at = (at + 1) & mask) {
        struct mlb_name_slot *slot = &self->slots[at];
        if (!slot->item ||
            (slot->hash == hash && is_name(self->items[slot->item - 1], bytes, length)))
            return slot;
    }
}

int32_t mlb_names_find(const mlb_names *self, const char *name)
{
    int64_t length = (int64_t)strlen(name);
    return self->count ? slot_for(self, name, length, hash_of(name, length))->item - 1 : -1;
}

static mlb_status double_slots(mlb_names *self, mlb_context *context)
{
    int64_t slot_count = MLB_MAX(4, 2 * self->slot_count);
    struct mlb_name_slot *slots = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, slots, slot_count));
    for (int64_t old = 0; old < self->slot_count; old++) {
        int64_t at = self->slots[old].hash & (slot_count - 1);
        while (self->slots[old].item && slots[at].item)
            at = (at + 1) & (slot_count - 1);
        if (self->slots[old].item)
            slots[at] = self->slots[old];
    }
    free(self->slots);
    self->slots = slots;
    self->slot_count = slot_count;
    return MLB_OK;
}

static mlb_status store(mlb_names *self, mlb_context *context, const char *bytes, int64_t length)
{
    const int64_t least_size = 16, most_size = 1 << 20;
    struct mlb_name_block *block = self->block;
    MLB_CHECK(MLB_RESERVE(context, self->items, self->capacity, (int64_t)self->count + 1));
    if (!block || block->used + length >= block->size) {
        int64_t size =
            MLB_MAX(length + 1, block ? MLB_MIN(2 * block->size, most_size) : least_size);
        block = mlb_allocate(context, (int64_t)sizeof *block + size, 1);
        if (!block)
            return MLB_ERROR_MEMORY;
        block->earlier = self->block;
        block->size = size;
        self->block = block;
    }
    self->items[self->count++] = memcpy(block->bytes + block->used, bytes, (size_t)length);
    block->used += length + 1;
    return MLB_OK;
}

mlb_status mlb_names_intern(mlb_names *self, mlb_context *context, const char *bytes,
                            int64_t length, int32_t *out)
{
    if (2 * (int64_t)self->count >= self->slot_count)
        MLB_CHECK(double_slots(self, context));
    uint32_t hash = hash_of(bytes, length);
    struct mlb_name_slot *slot = slot_for(self, bytes, length, hash);
    if (!slot->item) {
        MLB_CHECK(store(self, context, bytes, length));
        *slot = (struct mlb_name_slot){hash, self->count};
    }
    *out = slot->item - 1;
    return MLB_OK;
}

mlb_status mlb_names_add(mlb_names *self, mlb_context *context, const char *name)
{
    int32_t position = 0;
    return mlb_names_intern(self, context, name, (int64_t)strlen(name), &position);
}

void mlb_names_clear(mlb_names *self)
{
    while (self->block) {
        struct mlb_name_block *earlier = self->block->earlier;
        free(self->block);
        self->block = earlier;
    }
    free(self->items);
    free(self->slots);
    *self = (mlb_names){0};
}
