/* Keyed random streams. A stream is named by its path from the seed, such as
 * seed / "repeat" 1 / "fold" 3 / "resample", so its numbers never depend on the order of work. */
#ifndef MLB_CORE_RANDOM_H
#define MLB_CORE_RANDOM_H

#include "core/hash.h"

#define MLB_GOLDEN_GAMMA 0x9e3779b97f4a7c15U

typedef struct mlb_stream {
    uint64_t key;
} mlb_stream;

typedef struct mlb_random {
    uint64_t state;
} mlb_random;

mlb_stream mlb_stream_from_seed(uint64_t seed);
mlb_stream mlb_stream_child(mlb_stream parent, const char *purpose, int64_t index);
/* The numbers of that child stream. */
mlb_random mlb_stream_open(mlb_stream parent, const char *purpose, int64_t index);

/* SplitMix64. */
static inline uint64_t mlb_random_bits(mlb_random *self)
{
    self->state += MLB_GOLDEN_GAMMA;
    return mlb_hash_mix(self->state);
}

/* In [0, 1). */
static inline double mlb_random_uniform(mlb_random *self)
{
    return (double)(mlb_random_bits(self) >> 11) * 0x1p-53;
}

/* In [0, bound), without bias; bound > 0. */
int32_t mlb_random_below(mlb_random *self, int32_t bound);
double mlb_random_normal(mlb_random *self);
/* Fills `order` with a random permutation of 0 .. count - 1. */
void mlb_random_permutation(mlb_random *self, int32_t *order, int32_t count);
/* Draws without replacement: moves a random one of `*count` items past the new, smaller count. */
int32_t mlb_random_take(mlb_random *self, int32_t *items, int32_t *count);

#endif
