/* What all templates share. The including file defines:
 *
 *   LANES, STRIP_ROWS     floats in a vector; rows in the block of sums that stays in registers
 *   TARGET, TARGET_BITS   function attributes for the float and the popcount code
 *   reals, words, doubles vectors of LANES floats, of LANES uint32_t and of half as many doubles
 *   add_product(s, a, b), subtract_product(s, a, b), larger(a, b), lanes_within(keys, limits)
 *   where_above(a, b, yes, no), largest_lane(a), least_lane(w), sum_of_lanes(w)
 *   load_widened(floats), add_wide_product(s, a, b)
 *   count_bits(w), total_bits(counts), COUNT_RUN
 *                         partial popcounts, of which COUNT_RUN may be added before totalling */
#ifndef MLB_SIMD_VECTORS_TEMPLATE_H
#define MLB_SIMD_VECTORS_TEMPLATE_H

#include <math.h>
#include <string.h>

#include "simd/kernels.h"

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

enum { WIDE_LANES = LANES / 2 };

typedef int32_t integers __attribute__((vector_size(sizeof(reals))));

INLINE TARGET reals load_reals(const void *from)
{
    reals vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE TARGET void store_reals(float *to, reals vector)
{
    memcpy(to, &vector, sizeof vector);
}

INLINE TARGET doubles load_doubles(const double *from)
{
    doubles vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE TARGET void store_doubles(double *to, doubles vector)
{
    memcpy(to, &vector, sizeof vector);
}

INLINE TARGET reals spread(float value)
{
    return value - (reals){0};
}

INLINE TARGET reals magnitude(reals values)
{
    return (reals)((words)values & 0x7fffffffU);
}

/* e^x for x <= 0, as 2^n e^r with a Taylor series in |r| <= ln(2) / 2. Below -40 it is 0, so that
 * the product of two such values is never subnormal, which is slow. */
INLINE TARGET reals exponential(reals x)
{
    const float lowest = -40, rounder = 0x1.8p23F, ln2_high = 0x1.62e4p-1F,
                ln2_low = 0x1.7f7d1cp-20F;
    static const float terms[] = {1.0F / 720, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1, 1};
    reals r = larger(x, spread(lowest));
    reals shifted = add_product(spread(rounder), r, spread((float)M_LOG2E)), n = shifted - rounder;
    r = subtract_product(subtract_product(r, n, spread(ln2_high)), n, spread(ln2_low));
    reals sum = spread(1.0F / 5040);
    UNROLLED
    for (int t = 0; t < MLB_COUNT(terms); t++)
        sum = add_product(spread(terms[t]), sum, r);
    return (reals)where_above(x, spread(lowest), (words)sum + ((words)shifted << 23), (words){0});
}

#endif
