#include "core/names.h"

#include "core/hash.h"
#include "core/memory.h"

/* The slot that holds the name, or the empty one where it belongs. */
static int32_t *slot_for(const mlb_names *self, const char *name)
{
    uint64_t mask = (uint64_t)self->slot_count - 1;
    uint64_t slot = mlb_hash_text(name) & mask;
    while (self->slots[slot] && strcmp(self->items[self->slots[slot] - 1], name) != 0)
        slot = (slot + 1) & mask;
    return &self->slots[slot];
}

int32_t mlb_names_find(const mlb_names *self, const char *name)
{
    return self->count ? *slot_for(self, name) - 1 : -1;
}

static mlb_status double_slots(mlb_names *self, mlb_context *context)
{
    int64_t slot_count = MLB_MAX(4, 2 * self->slot_count);
    int32_t *slots = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, slots, slot_count));
    free(self->slots);
    self->slots = slots;
    self->slot_count = slot_count;
    for (int32_t i = 0; i < self->count; i++)
        *slot_for(self, self->items[i]) = i + 1;
    return MLB_OK;
}

mlb_status mlb_names_add(mlb_names *self, mlb_context *context, const char *name)
{
    if (2 * (int64_t)self->count >= self->slot_count)
        MLB_CHECK(double_slots(self, context));
    MLB_CHECK(MLB_RESERVE(context, self->items, self->capacity, self->count + 1));
    MLB_CHECK(mlb_copy_text(context, name, &self->items[self->count]));
    self->count++;
    *slot_for(self, name) = self->count;
    return MLB_OK;
}

void mlb_names_clear(mlb_names *self)
{
    for (int32_t i = 0; i < self->count; i++)
        free(self->items[i]);
    free(self->items);
    free(self->slots);
    *self = (mlb_names){0};
}
