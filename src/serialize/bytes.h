/* Little-endian values, one after another. One function describes a thing for both directions: when
 * saving it only reads its arguments, and when loading it fills them, refusing values outside the
 * bounds given. */
#ifndef MLB_SERIALIZE_BYTES_H
#define MLB_SERIALIZE_BYTES_H

#include <float.h>

#include "core/memory.h"
#include "core/text.h"

typedef struct mlb_bytes {
    mlb_context *context;
    bool loading;
    mlb_string saved;
    const uint8_t *at, *end; /* what is left to load */
} mlb_bytes;

typedef struct mlb_bounds {
    double low, high;
    bool nan; /* is allowed too */
} mlb_bounds;

#define MLB_WITHIN(size) ((mlb_bounds){-(size), (size), false})
#define MLB_FINITE MLB_WITHIN(DBL_MAX)
#define MLB_PROBABILITY ((mlb_bounds){0, 1, false})

/* When loading, fails unless `sound`. `what` names the part, for the message. */
mlb_status mlb_bytes_require(mlb_bytes *self, bool sound, const char *what);
/* When loading, fails unless so many things of that size are left. */
mlb_status mlb_bytes_expect(mlb_bytes *self, double count, size_t size);

mlb_status mlb_bytes_word(mlb_bytes *self, uint64_t *value);
mlb_status mlb_bytes_flags(mlb_bytes *self, bool *values, int64_t count);
/* Each from 0 to below `end`. */
mlb_status mlb_bytes_integers(mlb_bytes *self, int32_t *values, int64_t count, int64_t end);
mlb_status mlb_bytes_reals(mlb_bytes *self, double *values, int64_t count, mlb_bounds bounds);
mlb_status mlb_bytes_floats(mlb_bytes *self, float *values, int64_t count, mlb_bounds bounds);
/* When loading, `*text` is new memory for the caller to free. */
mlb_status mlb_bytes_text(mlb_bytes *self, char **text);

static inline uint64_t mlb_read_word(const uint8_t *bytes)
{
    uint64_t word = 0;
    for (int i = 0; i < 8; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static inline void mlb_write_word(uint8_t *bytes, uint64_t word)
{
    for (int i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

/* When loading, allocates an array, but only if the bytes that would fill it are there. */
#define MLB_BYTES_ROOM(bytes, pointer, count) \
    (!(bytes)->loading ? MLB_OK \
     : mlb_bytes_expect(bytes, (double)(count), sizeof *(pointer)) != MLB_OK \
         ? MLB_ERROR_DATA \
         : MLB_ALLOCATE((bytes)->context, pointer, count))

#endif
