/* A list of distinct names that can be searched by text. Starts zeroed. */
#ifndef MLB_CORE_NAMES_H
#define MLB_CORE_NAMES_H

#include "core/context.h"

typedef struct mlb_names {
    int32_t count;
    char **items;
    int64_t capacity;
    int32_t *slots; /* open addressing: an item's position + 1, or 0 */
    int64_t slot_count;
} mlb_names;

/* The name's position, or -1. */
int32_t mlb_names_find(const mlb_names *self, const char *name);
/* Appends a copy of a name that is not yet in the list. */
mlb_status mlb_names_add(mlb_names *self, mlb_context *context, const char *name);
void mlb_names_clear(mlb_names *self);

#endif
