#include "serialize/archive.h"

#include <stdio.h>

enum { SIZE_BYTES = 8 };

size_t mlb_entry_value_size(mlb_entry_type type)
{
    static const size_t sizes[] = {
        [MLB_GROUP] = 1, [MLB_FLAGS] = 1,  [MLB_INTEGERS] = 4, [MLB_WORDS] = 8,
        [MLB_REALS] = 8, [MLB_FLOATS] = 4, [MLB_TEXTS] = 1};
    return sizes[type];
}

void mlb_archive_begin_saving(mlb_archive *self, mlb_context *context)
{
    *self = (mlb_archive){.context = context, .bytes.context = context};
}

void mlb_archive_begin_loading(mlb_archive *self, mlb_context *context, const void *entries,
                               int64_t size)
{
    const uint8_t *start = entries;
    *self = (mlb_archive){.context = context, .loading = true, .bytes = {context, .loading = true}};
    self->groups[0] =
        (struct mlb_archive_group){.start = start, .next = start, .end = start + size};
}

mlb_status mlb_archive_require(mlb_archive *self, bool sound, const char *what)
{
    return mlb_bytes_require(&self->bytes, sound, what);
}

mlb_status mlb_archive_expect(mlb_archive *self, double bytes)
{
    const struct mlb_archive_group *group = &self->groups[self->depth];
    return mlb_archive_require(self, !self->loading || bytes <= (double)(group->end - group->start),
                               "a count exceeds the file");
}

typedef struct {
    const uint8_t *name, *values, *end;
    uint8_t name_length, type;
} entry;

/* An entry is a byte for its name's length, the name, a byte for its type, its size and its values.
 * False if it does not fit before `end`. */
static bool read_entry(const uint8_t *at, const uint8_t *end, entry *out)
{
    if (end - at < 2 + at[0] + SIZE_BYTES)
        return false;
    *out = (entry){.name = at + 1,
                   .values = at + 2 + at[0] + SIZE_BYTES,
                   .name_length = at[0],
                   .type = at[1 + at[0]]};
    uint64_t size = mlb_read_word(out->values - SIZE_BYTES);
    if (size > (uint64_t)(end - out->values))
        return false;
    out->end = out->values + size;
    return true;
}

/* Entries are mostly read in the order of saving, so the search starts after the last one found. */
static bool find(const struct mlb_archive_group *group, const char *name, entry *out)
{
    const uint8_t *const from[] = {group->next, group->start}, *const to[] = {group->end,
                                                                              group->next};
    size_t length = strlen(name);
    for (int pass = 0; pass < 2; pass++)
        for (const uint8_t *at = from[pass]; at < to[pass] && read_entry(at, group->end, out);
             at = out->end)
            if (out->name_length == length && memcmp(out->name, name, length) == 0)
                return true;
    return false;
}

bool mlb_archive_has(mlb_archive *self, const char *name, bool present)
{
    entry found;
    return self->loading ? find(&self->groups[self->depth], name, &found) : present;
}

static mlb_status refuse_entry(mlb_archive *self, const char *name, const char *fault)
{
    char what[300];
    snprintf(what, sizeof what, "its entry '%s' %s", name, fault);
    return mlb_archive_require(self, false, what);
}

/* Points `bytes` at the entry's values. */
static mlb_status load_header(mlb_archive *self, const char *name, mlb_entry_type type)
{
    struct mlb_archive_group *group = &self->groups[self->depth];
    entry found;
    if (!find(group, name, &found))
        return refuse_entry(self, name, "is missing");
    if (found.type != type)
        return refuse_entry(self, name, "has the wrong type");
    self->bytes.at = found.values;
    self->bytes.end = group->next = found.end;
    return MLB_OK;
}

static mlb_status save_header(mlb_archive *self, const char *name, mlb_entry_type type,
                              uint64_t size)
{
    MLB_CHECK(mlb_string_append(&self->bytes.saved, self->context, &(char){(char)strlen(name)}, 1));
    MLB_CHECK(mlb_string_append(&self->bytes.saved, self->context, name, (int64_t)strlen(name)));
    MLB_CHECK(mlb_string_append(&self->bytes.saved, self->context, &(char){(char)type}, 1));
    return mlb_bytes_word(&self->bytes, &size);
}

mlb_status mlb_archive_open(mlb_archive *self, const char *name, mlb_entry_type type, int64_t count)
{
    if (!self->loading)
        return save_header(self, name, type, (uint64_t)count * mlb_entry_value_size(type));
    MLB_CHECK(load_header(self, name, type));
    if ((double)(self->bytes.end - self->bytes.at) !=
        (double)count * (double)mlb_entry_value_size(type))
        return refuse_entry(self, name, "has the wrong size");
    return MLB_OK;
}

mlb_status mlb_archive_enter(mlb_archive *self, const char *name)
{
    if (self->depth + 1 == MLB_DEEPEST_GROUP)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "the model is nested too deeply; use a simpler spec");
    MLB_CHECK(self->loading ? load_header(self, name, MLB_GROUP)
                            : save_header(self, name, MLB_GROUP, 0));
    self->groups[self->depth + 1] =
        (struct mlb_archive_group){self->bytes.saved.length, self->bytes.at, self->bytes.at,
                                   self->bytes.end, mlb_archive_revision(self)};
    self->depth++;
    return MLB_OK;
}

mlb_status mlb_archive_enter_nth(mlb_archive *self, const char *name, int32_t index)
{
    char numbered[64];
    snprintf(numbered, sizeof numbered, "%s.%d", name, index);
    return mlb_archive_enter(self, numbered);
}

void mlb_archive_leave(mlb_archive *self)
{
    mlb_string *saved = &self->bytes.saved;
    int64_t first = self->groups[self->depth--].first_byte;
    if (!self->loading)
        mlb_write_word((uint8_t *)saved->bytes + first - SIZE_BYTES,
                       (uint64_t)(saved->length - first));
}

mlb_status mlb_archive_algorithm(mlb_archive *self, const char *name, int32_t latest)
{
    int32_t *revision = &self->groups[self->depth].revision;
    *revision = latest;
    MLB_CHECK(mlb_archive_integer(self, "revision", revision, INT32_MAX));
    if (*revision > latest)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "the model has revision %d of %s, which is newer than this manylabel reads "
                        "(up to %d); upgrade manylabel",
                        *revision, name, latest);
    return mlb_archive_require(self, *revision > 0, "a revision is 0");
}

mlb_status mlb_archive_flag(mlb_archive *self, const char *name, bool *value)
{
    return mlb_archive_flags(self, name, &value, 1);
}

mlb_status mlb_archive_integer(mlb_archive *self, const char *name, int32_t *value, int64_t end)
{
    return mlb_archive_integers(self, name, &value, 1, end);
}

mlb_status mlb_archive_word(mlb_archive *self, const char *name, uint64_t *value)
{
    MLB_CHECK(mlb_archive_open(self, name, MLB_WORDS, 1));
    return mlb_bytes_word(&self->bytes, value);
}

/* Allocates only once the file is known to hold that many values. */
#define OPEN_ARRAY(self, name, type, values, count) \
    do { \
        MLB_CHECK(mlb_archive_open(self, name, type, count)); \
        if ((self)->loading && !*(values)) \
            MLB_CHECK(MLB_ALLOCATE((self)->context, *(values), count)); \
    } while (0)

mlb_status mlb_archive_flags(mlb_archive *self, const char *name, bool **values, int64_t count)
{
    OPEN_ARRAY(self, name, MLB_FLAGS, values, count);
    return mlb_bytes_flags(&self->bytes, *values, count);
}

mlb_status mlb_archive_integers(mlb_archive *self, const char *name, int32_t **values,
                                int64_t count, int64_t end)
{
    OPEN_ARRAY(self, name, MLB_INTEGERS, values, count);
    return mlb_bytes_integers(&self->bytes, *values, count, end);
}

mlb_status mlb_archive_reals(mlb_archive *self, const char *name, double **values, int64_t count,
                             mlb_bounds bounds)
{
    OPEN_ARRAY(self, name, MLB_REALS, values, count);
    return mlb_bytes_reals(&self->bytes, *values, count, bounds);
}

mlb_status mlb_archive_floats(mlb_archive *self, const char *name, float **values, int64_t count,
                              mlb_bounds bounds)
{
    OPEN_ARRAY(self, name, MLB_FLOATS, values, count);
    return mlb_bytes_floats(&self->bytes, *values, count, bounds);
}

mlb_status mlb_archive_field(mlb_archive *self, const char *name, double *first, size_t stride,
                             int64_t count, mlb_bounds bounds)
{
    MLB_CHECK(mlb_archive_open(self, name, MLB_REALS, count));
    for (int64_t i = 0; i < count; i++)
        MLB_CHECK(mlb_bytes_reals(&self->bytes, (double *)((char *)first + (size_t)i * stride), 1,
                                  bounds));
    return MLB_OK;
}

mlb_status mlb_archive_lists(mlb_archive *self, const char *name, int32_t rows, int32_t end,
                             int64_t **starts, int32_t **items)
{
    MLB_CHECK(mlb_archive_enter(self, name));
    MLB_CHECK(mlb_archive_open(self, "sizes", MLB_INTEGERS, rows));
    if (self->loading)
        MLB_CHECK(MLB_ALLOCATE(self->context, *starts, (int64_t)rows + 1));
    for (int32_t row = 0; row < rows; row++) {
        int32_t count = self->loading ? 0 : (int32_t)((*starts)[row + 1] - (*starts)[row]);
        MLB_CHECK(mlb_bytes_integers(&self->bytes, &count, 1, (int64_t)end + 1));
        if (self->loading)
            (*starts)[row + 1] = (*starts)[row] + count;
    }
    MLB_CHECK(mlb_archive_integers(self, "items", items, rows ? (*starts)[rows] : 0, end));
    mlb_archive_leave(self);
    bool ascending = true;
    for (int32_t row = 0; self->loading && row < rows; row++)
        for (int64_t at = (*starts)[row] + 1; at < (*starts)[row + 1]; at++)
            ascending &= (*items)[at - 1] < (*items)[at];
    return mlb_archive_require(self, ascending, "a list is out of order");
}

/* Each text ends with a NUL. */
mlb_status mlb_archive_texts(mlb_archive *self, const char *name, mlb_texts *texts)
{
    mlb_bytes *bytes = &self->bytes;
    if (self->loading) {
        MLB_CHECK(load_header(self, name, MLB_TEXTS));
        if (bytes->at < bytes->end && bytes->end[-1] != '\0')
            return refuse_entry(self, name, "has a text without an end");
        for (; bytes->at < bytes->end; bytes->at += strlen((const char *)bytes->at) + 1)
            MLB_CHECK(mlb_texts_append(texts, self->context, (const char *)bytes->at));
        return MLB_OK;
    }
    int64_t size = 0;
    for (int64_t t = 0; t < texts->count; t++)
        size += (int64_t)strlen(mlb_texts_get(texts, t)) + 1;
    MLB_CHECK(mlb_archive_open(self, name, MLB_TEXTS, size));
    for (int64_t t = 0; t < texts->count; t++) {
        const char *text = mlb_texts_get(texts, t);
        MLB_CHECK(mlb_string_append(&bytes->saved, self->context, text, (int64_t)strlen(text) + 1));
    }
    return MLB_OK;
}

mlb_status mlb_archive_text(mlb_archive *self, const char *name, char **text)
{
    mlb_status status = MLB_OK;
    mlb_texts one = {0};
    if (!self->loading)
        MLB_TRY(mlb_texts_append(&one, self->context, *text));
    MLB_TRY(mlb_archive_texts(self, name, &one));
    if (self->loading)
        MLB_TRY(one.count == 1 ? mlb_copy_text(self->context, mlb_texts_get(&one, 0), text)
                               : refuse_entry(self, name, "is not one text"));
cleanup:
    mlb_texts_clear(&one);
    return status;
}
