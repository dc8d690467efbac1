#include "core/cache.h"

#include "core/memory.h"

typedef struct mlb_cache_entry {
    struct mlb_cache_entry *next;
    const mlb_cache_kind *kind;
    const char *key; /* follows the value */
    max_align_t value[];
} entry;

void *mlb_cache_find(const mlb_cache *self, const mlb_cache_kind *kind, const char *key)
{
    for (entry *each = self->first; each; each = each->next)
        if (each->kind == kind && strcmp(each->key, key) == 0)
            return each->value;
    return NULL;
}

void *mlb_cache_get(mlb_cache *self, mlb_context *context, const mlb_cache_kind *kind,
                    const char *key)
{
    void *found = mlb_cache_find(self, kind, key);
    if (found)
        return found;
    if (kind->large)
        mlb_cache_drop_large(self);
    size_t key_size = strlen(key) + 1;
    entry *added = mlb_allocate(context, 1, sizeof *added + kind->size + key_size);
    if (!added)
        return NULL;
    added->next = self->first;
    added->kind = kind;
    added->key = memcpy((char *)added->value + kind->size, key, key_size);
    self->first = added;
    return added->value;
}

static void drop(mlb_cache *self, bool only_large)
{
    for (entry **link = &self->first; *link;) {
        entry *each = *link;
        if (only_large && !each->kind->large) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        if (each->kind->clear)
            each->kind->clear(each->value);
        free(each);
    }
}

void mlb_cache_drop_large(mlb_cache *self)
{
    if (self)
        drop(self, true);
}

void mlb_cache_clear(mlb_cache *self)
{
    drop(self, false);
}
