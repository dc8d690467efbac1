#ifndef MLB_CORE_HASH_H
#define MLB_CORE_HASH_H

#include <stdint.h>
#include <string.h>

/* SplitMix64's output function (Steele, Lea and Flood 2014): a bijection that mixes every bit. */
static inline uint64_t mlb_hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* Extends a hash by one more value, so that order matters. */
static inline uint64_t mlb_hash_add(uint64_t hash, uint64_t value)
{
    return mlb_hash_mix(mlb_hash_mix(hash + 1) ^ value);
}

/* FNV-1a, mixed. Random streams are keyed with it, so changing it changes every seeded result. */
static inline uint64_t mlb_hash_bytes(const char *bytes, int64_t length)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (int64_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 0x100000001b3U;
    return mlb_hash_mix(hash);
}

static inline uint64_t mlb_hash_text(const char *text)
{
    return mlb_hash_bytes(text, (int64_t)strlen(text));
}

#endif
