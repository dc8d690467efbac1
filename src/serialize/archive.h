/* The named, typed, length-prefixed entries of a model file; docs/model-files.md has the layout.
 *
 * One function describes a thing for both directions. When saving it only reads its arguments. When
 * loading it fills them, refusing an entry that is missing, of another type or size, or out of
 * bounds. Entries may come in any order, and those that nobody asks for are passed over. */
#ifndef MLB_SERIALIZE_ARCHIVE_H
#define MLB_SERIALIZE_ARCHIVE_H

#include "serialize/bytes.h"

typedef enum mlb_entry_type {
    MLB_GROUP,
    MLB_FLAGS,
    MLB_INTEGERS,
    MLB_WORDS,
    MLB_REALS,
    MLB_FLOATS,
    MLB_TEXTS
} mlb_entry_type;

/* In bytes; 1 for a group or texts. */
size_t mlb_entry_value_size(mlb_entry_type type);

enum { MLB_DEEPEST_GROUP = 32 };

typedef struct mlb_archive {
    mlb_context *context;
    bool loading;
    mlb_bytes bytes; /* saving: all so far; loading: the values of the entry that was opened last */
    int32_t depth;
    struct mlb_archive_group {
        int64_t first_byte;                /* when saving */
        const uint8_t *start, *next, *end; /* when loading; a search begins at `next` */
        int32_t revision;
    } groups[MLB_DEEPEST_GROUP];
} mlb_archive;

/* The caller frees `bytes.saved`. */
void mlb_archive_begin_saving(mlb_archive *self, mlb_context *context);
void mlb_archive_begin_loading(mlb_archive *self, mlb_context *context, const void *entries,
                               int64_t size);

/* When loading, fails unless `sound`. `what` names the fault, for the message. */
mlb_status mlb_archive_require(mlb_archive *self, bool sound, const char *what);
/* When loading, fails unless the current group has so many bytes. For sizes that the spec gives. */
mlb_status mlb_archive_expect(mlb_archive *self, double bytes);
/* For an optional entry: `present` when saving, and else whether the file has it. */
bool mlb_archive_has(mlb_archive *self, const char *name, bool present);

/* Entries up to the matching leave go into a group. */
mlb_status mlb_archive_enter(mlb_archive *self, const char *name);
/* The group "name.index". */
mlb_status mlb_archive_enter_nth(mlb_archive *self, const char *name, int32_t index);
void mlb_archive_leave(mlb_archive *self);
/* Marks the current group as an algorithm's. Loading refuses a later revision than `latest`. */
mlb_status mlb_archive_algorithm(mlb_archive *self, const char *name, int32_t latest);

/* The revision of the algorithm whose entries these are. */
static inline int32_t mlb_archive_revision(const mlb_archive *self)
{
    return self->groups[self->depth].revision;
}

/* Begins an entry of exactly `count` values, which the caller then passes through `bytes`. */
mlb_status mlb_archive_open(mlb_archive *self, const char *name, mlb_entry_type type,
                            int64_t count);

mlb_status mlb_archive_flag(mlb_archive *self, const char *name, bool *value);
/* From 0 to below `end`, here and below. */
mlb_status mlb_archive_integer(mlb_archive *self, const char *name, int32_t *value, int64_t end);
mlb_status mlb_archive_word(mlb_archive *self, const char *name, uint64_t *value);

/* When loading, an array that is NULL is allocated, and is the caller's after a failure too. */
mlb_status mlb_archive_flags(mlb_archive *self, const char *name, bool **values, int64_t count);
mlb_status mlb_archive_integers(mlb_archive *self, const char *name, int32_t **values,
                                int64_t count, int64_t end);
mlb_status mlb_archive_reals(mlb_archive *self, const char *name, double **values, int64_t count,
                             mlb_bounds bounds);
mlb_status mlb_archive_floats(mlb_archive *self, const char *name, float **values, int64_t count,
                              mlb_bounds bounds);
/* One field of `count` structs that are `stride` bytes apart. */
mlb_status mlb_archive_field(mlb_archive *self, const char *name, double *first, size_t stride,
                             int64_t count, mlb_bounds bounds);
/* An ascending list for each row. */
mlb_status mlb_archive_lists(mlb_archive *self, const char *name, int32_t rows, int32_t end,
                             int64_t **starts, int32_t **items);
/* Any number of texts, none of them missing. Loading appends. */
mlb_status mlb_archive_texts(mlb_archive *self, const char *name, mlb_texts *texts);
mlb_status mlb_archive_text(mlb_archive *self, const char *name, char **text);

#endif
