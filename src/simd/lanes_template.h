/* Products of a sparse matrix with several vectors at once, one problem to a lane, written once for
 * every vector width. Each non-zero is read once for all of them. */
#include "simd/vectors_template.h"

enum { LINE_PARTS = MLB_PROBLEM_LANES / WIDE_LANES };

typedef struct {
    doubles parts[LINE_PARTS];
} line;

INLINE TARGET line load_line(const double *table, int64_t index)
{
    line result;
    UNROLLED
    for (int64_t p = 0; p < LINE_PARTS; p++)
        result.parts[p] = load_doubles(table + index * MLB_PROBLEM_LANES + p * WIDE_LANES);
    return result;
}

INLINE TARGET void store_line(double *table, int64_t index, line values)
{
    UNROLLED
    for (int64_t p = 0; p < LINE_PARTS; p++)
        store_doubles(table + index * MLB_PROBLEM_LANES + p * WIDE_LANES, values.parts[p]);
}

INLINE TARGET line add_multiple(line sum, double factor, line values)
{
    UNROLLED
    for (int p = 0; p < LINE_PARTS; p++)
        sum.parts[p] += values.parts[p] * factor;
    return sum;
}

/* Two sums, so that an addition need not wait for the last. */
INLINE TARGET line row_times(const mlb_lane_rows *x, int32_t row, const double *by_column)
{
    line even = {{{0}}}, odd = {{{0}}};
    int64_t entry = x->starts[row], end = x->starts[row + 1];
    for (; entry + 1 < end; entry += 2) {
        even = add_multiple(even, x->values[entry], load_line(by_column, x->columns[entry]));
        odd = add_multiple(odd, x->values[entry + 1], load_line(by_column, x->columns[entry + 1]));
    }
    if (entry < end)
        even = add_multiple(even, x->values[entry], load_line(by_column, x->columns[entry]));
    return add_multiple(even, 1, odd);
}

INLINE TARGET void add_row(const mlb_lane_rows *x, int32_t row, line factors, bool squared,
                           double *by_column)
{
    for (int64_t entry = x->starts[row], end = x->starts[row + 1]; entry < end; entry++) {
        double value = x->values[entry];
        int32_t column = x->columns[entry];
        store_line(
            by_column, column,
            add_multiple(load_line(by_column, column), squared ? value * value : value, factors));
    }
}

INLINE bool is_idle(const double *by_row, int64_t index)
{
    uint64_t bits[MLB_PROBLEM_LANES], any = 0;
    memcpy(bits, by_row + index * MLB_PROBLEM_LANES, sizeof bits);
    UNROLLED
    for (int lane = 0; lane < MLB_PROBLEM_LANES; lane++)
        any |= bits[lane];
    return any << 1 == 0;
}

static TARGET void multiply(const mlb_lane_rows *given, const double *by_column, double *by_row)
{
    const mlb_lane_rows x = *given;
    for (int32_t i = 0; i < x.count; i++)
        store_line(by_row, i, row_times(&x, x.rows[i], by_column));
}

static TARGET void accumulate(const mlb_lane_rows *given, const double *by_row, bool squared,
                              double *by_column)
{
    const mlb_lane_rows x = *given;
    for (int32_t i = 0; i < x.count; i++) {
        if (is_idle(by_row, i))
            continue;
        if (squared)
            add_row(&x, x.rows[i], load_line(by_row, i), true, by_column);
        else
            add_row(&x, x.rows[i], load_line(by_row, i), false, by_column);
    }
}

static TARGET void curve(const mlb_lane_rows *given, const double *by_row, const double *by_column,
                         double *out)
{
    const mlb_lane_rows x = *given;
    for (int32_t i = 0; i < x.count; i++) {
        if (is_idle(by_row, i))
            continue;
        line products = row_times(&x, x.rows[i], by_column), weights = load_line(by_row, i);
        UNROLLED
        for (int p = 0; p < LINE_PARTS; p++)
            products.parts[p] *= weights.parts[p];
        add_row(&x, x.rows[i], products, false, out);
    }
}
