/* Kernel values, written once for every vector width. Distances are summed from differences, so
 * they are symmetric to the bit, and 0 between copies of a row. */
#include "simd/vectors_template.h"

enum { PAIR = 2, PAIR_LANES = PAIR * LANES };

INLINE const mlb_cell *first_reference(const mlb_gram_strip *strip, int64_t reference)
{
    return strip->references + reference / MLB_GRAM_PANEL * strip->depth * MLB_GRAM_PANEL +
           reference % MLB_GRAM_PANEL;
}

INLINE TARGET void store_sums(const mlb_gram_strip *strip, int32_t query, int64_t reference,
                              int height, reals sums[STRIP_ROWS][PAIR])
{
    UNROLLED
    for (int r = 0; r < height; r++) {
        UNROLLED
        for (int64_t v = 0; v < PAIR; v++)
            if (query + r < strip->query_count)
                store_reals(strip->out + (query + r) * strip->stride + reference + v * LANES,
                            sums[r][v]);
    }
}

INLINE TARGET reals add_term(reals sum, reals a, reals b, mlb_gram_term term)
{
    if (term == MLB_ABSOLUTE_GAP)
        return sum + magnitude(a - b);
    return term == MLB_PRODUCT ? add_product(sum, a, b) : add_product(sum, a - b, a - b);
}

INLINE TARGET void real_block(const mlb_gram_strip *strip, int32_t query, int64_t reference,
                              int height, mlb_gram_term term)
{
    const mlb_cell *references = first_reference(strip, reference);
    reals sums[STRIP_ROWS][PAIR] = {{{0}}};
    for (int32_t u = 0; u < strip->used_count; u++) {
        int64_t cell = strip->used[u];
        const mlb_cell *mine = strip->queries + cell * MLB_GRAM_STRIP + query;
        UNROLLED
        for (int r = 0; r < height; r++) {
            UNROLLED
            for (int64_t v = 0; v < PAIR; v++) {
                reals a = spread(mine[r].real),
                      b = load_reals(references + cell * MLB_GRAM_PANEL + v * LANES);
                sums[r][v] = add_term(sums[r][v], a, b, term);
            }
        }
    }
    store_sums(strip, query, reference, height, sums);
}

INLINE TARGET_BITS void bit_block(const mlb_gram_strip *strip, int32_t query, int64_t reference,
                                  int height, mlb_gram_term term)
{
    const mlb_cell *references = first_reference(strip, reference);
    reals sums[STRIP_ROWS][PAIR] = {{{0}}};
    for (int32_t first = 0; first < strip->used_count; first += COUNT_RUN) {
        words counts[STRIP_ROWS][PAIR] = {{{0}}};
        for (int32_t u = first; u < MLB_MIN(strip->used_count, first + COUNT_RUN); u++) {
            int64_t cell = strip->used[u];
            const mlb_cell *mine = strip->queries + cell * MLB_GRAM_STRIP + query;
            UNROLLED
            for (int r = 0; r < height; r++) {
                UNROLLED
                for (int64_t v = 0; v < PAIR; v++) {
                    words b = (words)load_reals(references + cell * MLB_GRAM_PANEL + v * LANES);
                    counts[r][v] +=
                        count_bits((term == MLB_PRODUCT ? b & mine[r].bits : b ^ mine[r].bits) &
                                   strip->mask[cell]);
                }
            }
        }
        UNROLLED
        for (int r = 0; r < height; r++) {
            UNROLLED
            for (int v = 0; v < PAIR; v++)
                sums[r][v] += __builtin_convertvector((integers)total_bits(counts[r][v]), reals);
        }
    }
    store_sums(strip, query, reference, height, sums);
}

/* Each combination gets its own copy of the block, with the choice folded away. */
#define WALK_STRIP(given, block) \
    const mlb_gram_strip own = *(given); /* which no store can alias */ \
    for (int64_t reference = 0; reference < own.stride; reference += PAIR_LANES) { \
        for (int32_t query = 0; query < own.query_count; query += STRIP_ROWS) { \
            if (own.term == MLB_ABSOLUTE_GAP) \
                block(&own, query, reference, STRIP_ROWS, MLB_ABSOLUTE_GAP); \
            else if (own.query_count == 1 && own.term == MLB_PRODUCT) \
                block(&own, 0, reference, 1, MLB_PRODUCT); \
            else if (own.query_count == 1) \
                block(&own, 0, reference, 1, MLB_SQUARED_GAP); \
            else if (own.term == MLB_PRODUCT) \
                block(&own, query, reference, STRIP_ROWS, MLB_PRODUCT); \
            else \
                block(&own, query, reference, STRIP_ROWS, MLB_SQUARED_GAP); \
        } \
    }

static TARGET void measure_reals(const mlb_gram_strip *strip)
{
    WALK_STRIP(strip, real_block)
}

static TARGET_BITS void measure_bits(const mlb_gram_strip *strip){WALK_STRIP(strip, bit_block)}

/* Clamped, so that sums of such values stay finite however far out a query lies. */
INLINE TARGET reals power(reals base, int32_t degree)
{
    const float largest = 1e30F;
    reals result = base;
    for (; degree > 1; degree--)
        result *= base;
    return -larger(-larger(result, spread(-largest)), spread(-largest));
}

static TARGET void apply(mlb_kernel_function function, float *values, int64_t count)
{
    for (int64_t at = 0; at < count; at += LANES) {
        reals value = load_reals(values + at);
        if (function.type == MLB_RBF)
            value = exponential(value * -function.gamma);
        else if (function.type == MLB_POLY)
            value = power(value * function.gamma + function.coef0, function.degree);
        else
            value = power(value, 1);
        store_reals(values + at, value);
    }
}

static TARGET void weigh(const float *table, const int32_t *lines, const double *weights,
                         int32_t count, double *out)
{
    enum { PARTS = MLB_QUERY_BLOCK / WIDE_LANES };
    doubles sums[PARTS] = {{0}};
    for (int32_t i = 0; i < count; i++) {
        const float *line = table + (int64_t)(lines ? lines[i] : i) * MLB_QUERY_BLOCK;
        UNROLLED
        for (int64_t p = 0; p < PARTS; p++)
            sums[p] += load_widened(line + p * WIDE_LANES) * weights[i];
    }
    memcpy(out, sums, sizeof sums);
}

static TARGET void add_to_lines(float *table, const int32_t *lines, int32_t count,
                                const float *change)
{
    for (int32_t i = 0; i < count; i++) {
        float *line = table + (int64_t)lines[i] * MLB_QUERY_BLOCK;
        UNROLLED
        for (int b = 0; b < MLB_QUERY_BLOCK; b += LANES)
            store_reals(line + b, load_reals(line + b) + load_reals(change + b));
    }
}

static TARGET void gather_sums(const float *a, const float *b, const float *offset,
                               const int32_t *lines, int32_t count, float *out)
{
    for (int32_t i = 0; i < count; i++, out += MLB_QUERY_BLOCK) {
        int64_t line = (int64_t)lines[i] * MLB_QUERY_BLOCK;
        UNROLLED
        for (int q = 0; q < MLB_QUERY_BLOCK; q += LANES)
            store_reals(out + q, load_reals(a + line + q) +
                                     (load_reals(b + line + q) + load_reals(offset + q)));
    }
}
