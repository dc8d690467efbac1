#include "resamplers/blend.h"

static double blend(double seed, double other, bool nominal, double u)
{
    if (nominal || isnan(seed) || isnan(other))
        return u < 0.5 ? seed : other;
    double value = seed + u * (other - seed);
    /* Rounding must not carry it past a parent. */
    return seed < other ? MLB_MIN(value, other) : MLB_MAX(value, other);
}

void mlb_blend_rows(const mlb_space *space, mlb_row seed, mlb_row other, mlb_random *random,
                    mlb_row_buffer *out)
{
    out->count = 0;
    for (mlb_row_pair cell = {.a = seed, .b = other}; mlb_row_pair_next(&cell);) {
        double value = cell.in_a;
        if (cell.in_a != cell.in_b)
            value = blend(cell.in_a, cell.in_b, mlb_space_is_nominal(space, cell.column),
                          mlb_random_uniform(random));
        mlb_row_buffer_push(out, cell.column, value);
    }
}
