#include "core/random.h"

#include <math.h>

mlb_stream mlb_stream_from_seed(uint64_t seed)
{
    return (mlb_stream){mlb_hash_mix(seed + MLB_GOLDEN_GAMMA)};
}

mlb_stream mlb_stream_child(mlb_stream parent, const char *purpose, int64_t index)
{
    uint64_t branch = mlb_hash_mix(parent.key ^ mlb_hash_text(purpose));
    return (mlb_stream){mlb_hash_mix(branch + MLB_GOLDEN_GAMMA * ((uint64_t)index + 1))};
}

mlb_random mlb_stream_open(mlb_stream parent, const char *purpose, int64_t index)
{
    return (mlb_random){mlb_stream_child(parent, purpose, index).key};
}

int32_t mlb_random_below(mlb_random *self, int32_t bound)
{
    uint64_t range = (uint64_t)bound;
    uint64_t uneven = -range % range; /* 2^64 mod range */
    uint64_t bits = mlb_random_bits(self);
    while (bits < uneven)
        bits = mlb_random_bits(self);
    return (int32_t)(bits % range);
}

/* Marsaglia's polar method. */
double mlb_random_normal(mlb_random *self)
{
    for (;;) {
        double x = 2 * mlb_random_uniform(self) - 1;
        double y = 2 * mlb_random_uniform(self) - 1;
        double square = x * x + y * y;
        if (square > 0 && square < 1)
            return x * sqrt(-2 * log(square) / square);
    }
}

void mlb_random_permutation(mlb_random *self, int32_t *order, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t place = mlb_random_below(self, i + 1);
        order[i] = i;
        order[i] = order[place];
        order[place] = i;
    }
}

int32_t mlb_random_take(mlb_random *self, int32_t *items, int32_t *count)
{
    int32_t place = mlb_random_below(self, *count), taken = items[place];
    items[place] = items[--*count];
    items[*count] = taken;
    return taken;
}
