/* Sums for a whole stripe of rows at once, written once for every vector width. Slice p holds bit p
 * of every row's sum, so an addition is a few logical operations. */
#include "simd/vectors_template.h"

INLINE TARGET words load_part(const mlb_slice *slice, int64_t at)
{
    return (words)load_reals(slice->words + at);
}

INLINE TARGET void store_part(mlb_slice *slice, int64_t at, words part)
{
    memcpy(slice->words + at, &part, sizeof part);
}

/* A full adder. Returns the carries. */
INLINE TARGET words add_two(words *sum, words a, words b)
{
    words odd = a ^ b, carries = (a & b) | (odd & *sum);
    *sum ^= odd;
    return carries;
}

INLINE TARGET words add_four(words low[2], const mlb_slice *column_bits, const int32_t *columns,
                             int64_t at)
{
    words first = add_two(&low[0], load_part(column_bits + columns[0], at),
                          load_part(column_bits + columns[1], at));
    words second = add_two(&low[0], load_part(column_bits + columns[2], at),
                           load_part(column_bits + columns[3], at));
    return add_two(&low[1], first, second);
}

/* Harley and Seal's scheme: eight columns leave one carry for the slices outside the registers. */
static TARGET void add_columns(const mlb_slice *starts, int32_t slices,
                               const mlb_slice *column_bits, const int32_t *columns, int32_t count,
                               mlb_slice *sums)
{
    for (int64_t at = 0; at < MLB_SET_STEP; at += LANES) {
        words low[MLB_FEWEST_SLICES];
        UNROLLED
        for (int p = 0; p < MLB_FEWEST_SLICES; p++)
            low[p] = load_part(starts + p, at);
        const mlb_slice *high = starts;
        for (int32_t a = 0; a < count; a += MLB_COLUMN_STEP, high = sums) {
            words first = add_four(low, column_bits, columns + a, at);
            words carries =
                add_two(&low[2], first, add_four(low, column_bits, columns + a + 4, at));
            UNROLLED
            for (int p = 3; p < MLB_FEWEST_SLICES; p++)
                carries = add_two(&low[p], carries, (words){0});
            for (int32_t p = MLB_FEWEST_SLICES; p < slices; p++) {
                words sum = load_part(high + p, at);
                carries = add_two(&sum, carries, (words){0});
                store_part(sums + p, at, sum);
            }
        }
        UNROLLED
        for (int p = 0; p < MLB_FEWEST_SLICES; p++)
            store_part(sums + p, at, low[p]);
    }
}

/* sum >= least exactly if sum + ~least + 1 carries out of the last slice. */
static TARGET bool mark_reaching(const mlb_slice *sums, int32_t slices, uint32_t least,
                                 mlb_slice *marks)
{
    enum { PARTS = MLB_SET_STEP / LANES };
    words carries[PARTS], any = {0};
    UNROLLED
    for (int part = 0; part < PARTS; part++)
        carries[part] = ~(words){0};
    for (int32_t p = 0; p < slices; p++, least >>= 1) {
        words inverted = (words){0} + ((least & 1) - 1);
        UNROLLED
        for (int64_t part = 0; part < PARTS; part++) {
            words sum = load_part(sums + p, part * LANES);
            carries[part] = (sum & inverted) | ((sum | inverted) & carries[part]);
        }
    }
    UNROLLED
    for (int64_t part = 0; part < PARTS; part++) {
        store_part(marks, part * LANES, carries[part]);
        any |= carries[part];
    }
    return least_lane(~any) != UINT32_MAX;
}
