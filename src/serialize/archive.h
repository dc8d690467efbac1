/* Little-endian binary data. One function describes a thing for both directions: when saving it
 * only reads its arguments, and when loading it fills them, refusing values outside the bounds
 * given. */
#ifndef MLB_SERIALIZE_ARCHIVE_H
#define MLB_SERIALIZE_ARCHIVE_H

#include <float.h>

#include "core/memory.h"
#include "serialize/bytes.h"

typedef struct mlb_archive {
    mlb_context *context;
    bool loading;
    mlb_string saved;
    const uint8_t *at, *end; /* what is left to load */
} mlb_archive;

/* When loading, fails unless `sound`. `what` names the part, for the message. */
mlb_status mlb_archive_require(mlb_archive *self, bool sound, const char *what);
/* When loading, fails unless so many things of that size are left. */
mlb_status mlb_archive_expect(mlb_archive *self, double count, size_t size);

mlb_status mlb_archive_word(mlb_archive *self, uint64_t *value);
mlb_status mlb_archive_flags(mlb_archive *self, bool *values, int64_t count);
/* Each from 0 to below `end`. */
mlb_status mlb_archive_integers(mlb_archive *self, int32_t *values, int64_t count, int64_t end);
mlb_status mlb_archive_reals(mlb_archive *self, double *values, int64_t count, mlb_bounds bounds);
mlb_status mlb_archive_floats(mlb_archive *self, float *values, int64_t count, mlb_bounds bounds);
/* When loading, `*text` is new memory for the caller to free. */
mlb_status mlb_archive_text(mlb_archive *self, char **text);
/* An ascending list of numbers below `end` for each row. When loading, both arrays are new. */
mlb_status mlb_archive_lists(mlb_archive *self, int32_t rows, int32_t end, int64_t **starts,
                             int32_t **items);

/* When loading, allocates an array, but only if the bytes that would fill it are there. */
#define MLB_ARCHIVE_ROOM(archive, pointer, count) \
    (!(archive)->loading ? MLB_OK \
     : mlb_archive_expect(archive, (double)(count), sizeof *(pointer)) != MLB_OK \
         ? MLB_ERROR_DATA \
         : MLB_ALLOCATE((archive)->context, pointer, count))

#endif
