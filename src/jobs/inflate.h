/* The compressed body that results of every version have. */
#ifndef MLB_JOBS_INFLATE_H
#define MLB_JOBS_INFLATE_H

#include <zlib.h>

#include "serialize/bytes.h"

/* Reads the body's size as a word, then its zlib stream. `body` loads from `body->saved.bytes`,
 * which the caller frees, after a failure too. */
static inline mlb_status mlb_inflate_body(mlb_bytes *packed, mlb_bytes *body)
{
    const uint64_t most_compression = 1100;
    uint64_t size = 0;
    *body = (mlb_bytes){packed->context, .loading = true};
    MLB_CHECK(mlb_bytes_word(packed, &size));
    uLong used = (uLong)(packed->end - packed->at), found = (uLong)size;
    if (size / most_compression > used)
        return MLB_ERROR_DATA;
    MLB_CHECK(MLB_ALLOCATE(packed->context, body->saved.bytes, (int64_t)size));
    if (uncompress2((Bytef *)body->saved.bytes, &found, packed->at, &used) != Z_OK || found != size)
        return MLB_ERROR_DATA;
    packed->at += used;
    body->at = (const uint8_t *)body->saved.bytes;
    body->end = body->at + size;
    return MLB_OK;
}

#endif
