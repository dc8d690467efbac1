/* The neighbour search's tile kernels, written once for every vector width.
 *
 * A block is STRIP_ROWS rows against one panel of three vectors. Most blocks hold a few hits at
 * unpredictable places, so hits are gathered without branches and handed over in batches. */
#include "simd/vectors_template.h"

enum {
    VECTORS = 3,
    PANEL = VECTORS * LANES,
    BATCH = 24, /* small enough that limits stay fresh */
    BATCH_ROOM = BATCH + STRIP_ROWS
};

/* The rows that have a hit in the panel. */
typedef struct {
    reals keys[BATCH_ROOM][VECTORS];
    uint64_t lanes[BATCH_ROOM];
    int32_t rows[BATCH_ROOM];
} batch;

INLINE const mlb_cell *first_cell(const mlb_cell *cells, int32_t row, int32_t depth)
{
    return cells + (int64_t)(row / PANEL) * depth * PANEL + row % PANEL;
}

static TARGET void report_batch(const mlb_tile *tile, const batch *found, int32_t count,
                                int32_t panel)
{
    mlb_hit hits[2 * BATCH_ROOM * PANEL];
    int32_t total = 0;
    const bool both_ways = tile->both_ways;
    const float *row_limits = tile->rows.limits, *other_limits = tile->others.limits;
    for (int32_t f = 0; f < count; f++) {
        int32_t row = found->rows[f];
        uint64_t lanes = found->lanes[f];
        do {
            unsigned lane = (unsigned)__builtin_ctzll(lanes);
            int32_t other = panel + (int32_t)lane;
            float key = found->keys[f][lane / LANES][lane % LANES];
            key = key > 0 ? key : 0;
            bool wanted = !both_ways || row < other;
            hits[total] = (mlb_hit){row, other, key};
            total += wanted & (key <= row_limits[row]);
            if (both_ways) {
                hits[total] = (mlb_hit){other, row, key};
                total += wanted & (key <= other_limits[other]);
            }
            lanes &= lanes - 1;
        } while (lanes);
    }
    tile->sink(tile->user, hits, total);
}

INLINE TARGET int32_t gather_hits(const mlb_tile *tile, reals keys[STRIP_ROWS][VECTORS],
                                  int32_t row, int32_t panel, batch *found, int32_t count)
{
    reals other_limits[VECTORS];
    UNROLLED
    for (int v = 0; v < VECTORS; v++)
        other_limits[v] =
            tile->both_ways ? load_reals(&tile->others.limits[panel + v * LANES]) : spread(0);
    const float *row_limits = tile->rows.limits + row;
    UNROLLED
    for (int r = 0; r < STRIP_ROWS; r++) {
        reals row_limit = spread(row_limits[r]);
        uint64_t lanes = 0;
        UNROLLED
        for (int v = 0; v < VECTORS; v++) {
            lanes |= (uint64_t)lanes_within(keys[r][v], larger(row_limit, other_limits[v]))
                     << v * LANES;
            found->keys[count][v] = keys[r][v];
        }
        found->lanes[count] = lanes;
        found->rows[count] = row + r;
        count += lanes != 0;
    }
    return count;
}

INLINE TARGET void dot_keys(const mlb_tile *tile, int32_t row, int32_t panel,
                            reals keys[STRIP_ROWS][VECTORS])
{
    const mlb_cell *mine = first_cell(tile->rows.cells, row, tile->depth);
    const mlb_cell *theirs = first_cell(tile->others.cells, panel, tile->depth);
    UNROLLED
    for (int r = 0; r < STRIP_ROWS; r++) {
        UNROLLED
        for (int v = 0; v < VECTORS; v++)
            keys[r][v] = load_reals(&tile->others.offsets[panel + v * LANES]) +
                         tile->rows.offsets[row + r].real;
    }
    for (int32_t left = tile->depth; left > 0; left--, mine += PANEL, theirs += PANEL) {
        UNROLLED
        for (int r = 0; r < STRIP_ROWS; r++) {
            UNROLLED
            for (int64_t v = 0; v < VECTORS; v++)
                keys[r][v] = subtract_product(keys[r][v], spread(mine[r].real),
                                              load_reals(theirs + v * LANES));
        }
    }
}

/* A macro, because a function shared with the tile of shorts could not inline code of a wider
 * target. */
#define WALK_TILE(tile, compute_keys) \
    batch found; \
    for (int32_t panel = (tile)->others.first; panel < (tile)->others.end; panel += PANEL) { \
        int32_t end = \
            (tile)->both_ways ? MLB_MIN((tile)->rows.end, panel + PANEL) : (tile)->rows.end; \
        int32_t count = 0; \
        for (int32_t row = (tile)->rows.first; row < end; row += STRIP_ROWS) { \
            reals keys[STRIP_ROWS][VECTORS]; \
            compute_keys(tile, row, panel, keys); \
            count = gather_hits(tile, keys, row, panel, &found, count); \
            if (count >= BATCH || row + STRIP_ROWS >= end) { \
                report_batch(tile, &found, count, panel); \
                count = 0; \
            } \
        } \
    }

static TARGET void dot_tile(const mlb_tile *tile)
{
    WALK_TILE(tile, dot_keys)
}

static TARGET int32_t next_within(const float *keys, int32_t first, int32_t end, float limit)
{
    for (; first + LANES <= end; first += LANES) {
        uint32_t lanes = lanes_within(load_reals(keys + first), spread(limit));
        if (lanes)
            return first + __builtin_ctz(lanes);
    }
    while (first < end && keys[first] > limit)
        first++;
    return first;
}
