/* Operations on bit sets, written once for every vector width. */
#include "simd/vectors_template.h"

static TARGET void narrow(uint32_t *set, const uint32_t *inside, const uint32_t *outside,
                          int64_t length)
{
    for (int64_t at = 0; at < length; at += LANES) {
        words kept = (words)load_reals(set + at) & (words)load_reals(inside + at) &
                     ~(words)load_reals(outside + at);
        memcpy(set + at, &kept, sizeof kept);
    }
}

static TARGET_BITS void tally(const uint32_t *set, const uint32_t *inside, const uint32_t *outside,
                              const uint32_t *marked, int64_t length, int32_t out[2])
{
    words all = {0}, with_mark = {0};
    for (int64_t at = 0; at < length; at += LANES) {
        words kept = (words)load_reals(set + at) & (words)load_reals(inside + at) &
                     ~(words)load_reals(outside + at);
        all += total_bits(count_bits(kept));
        with_mark += total_bits(count_bits(kept & (words)load_reals(marked + at)));
    }
    out[0] = (int32_t)sum_of_lanes(all);
    out[1] = (int32_t)sum_of_lanes(with_mark);
}
