/* The vector code, and the choice among its versions at run time. */
#ifndef MLB_SIMD_KERNELS_H
#define MLB_SIMD_KERNELS_H

#include "simd/learning.h"

/* Rows are packed in panels: cell c of row r is at
 * ((r / panel) * depth + c) * panel + r % panel. Every kernel's panel divides this one. */
enum { MLB_WIDEST_PANEL = 48 };

typedef struct mlb_tile_side {
    const mlb_cell *cells;
    const mlb_cell *offsets; /* per row; beyond any limit for the rows that pad the last panel */
    const float *limits;     /* per row; the sink may lower them while the kernel runs */
    int32_t first, end;      /* multiples of the panel */
} mlb_tile_side;

typedef struct mlb_hit {
    int32_t row, other;
    float key; /* never negative */
} mlb_hit;

typedef void (*mlb_hit_sink)(void *user, const mlb_hit *hits, int32_t count);

/* key(i, j) = offset_i + offset_j - dot(i, j), for every row i of `rows` and j of `others`.
 * The sink gets (i, j) if the key is within i's limit, and may get more. */
typedef struct mlb_tile {
    mlb_tile_side rows, others;
    int32_t depth;
    bool both_ways; /* both sides are one set: visit i < j only, and report (j, i) as well */
    mlb_hit_sink sink;
    void *user;
} mlb_tile;

typedef struct mlb_tile_kernel {
    void (*run)(const mlb_tile *tile);
    int32_t panel;
    double cost; /* per pair and cell, in scattered scalar additions: for choosing a path */
} mlb_tile_kernel;

enum { MLB_LIST_STEP = 4, MLB_SET_STEP = 16, MLB_COLUMN_STEP = 8, MLB_FEWEST_SLICES = 7 };

/* One bit for each row of a stripe. Slices in a run spell a number per row, lowest bit first. */
typedef struct mlb_slice {
    uint32_t words[MLB_SET_STEP];
} mlb_slice;

typedef struct mlb_kernels {
    const char *name;
    mlb_tile_kernel dot;
    /* `dot` on cells of two 16-bit integers, with whole offsets and the same panel; NULL if that is
     * no faster. */
    void (*short_dot)(const mlb_tile *tile);
    /* The first position in [first, end) whose key is at most `limit`, else `end`. */
    int32_t (*next_within)(const float *keys, int32_t first, int32_t end, float limit);
    /* Inserts into an ascending list and drops its largest. The length is a multiple of
     * MLB_LIST_STEP, and entries are not negative. */
    void (*insert)(int64_t *list, int32_t length, int64_t entry);
    /* Bit sets have a multiple of MLB_SET_STEP words. This keeps the members of `set` that are in
     * `inside` and not in `outside`. */
    void (*narrow)(uint32_t *set, const uint32_t *inside, const uint32_t *outside, int64_t length);
    /* Counts those members instead, and then the ones among them that are marked. */
    void (*tally)(const uint32_t *set, const uint32_t *inside, const uint32_t *outside,
                  const uint32_t *marked, int64_t length, int32_t out[2]);
    /* sums = starts + those of `column_bits` that `columns` lists. Their count is a positive
     * multiple of MLB_COLUMN_STEP, and there are at least MLB_FEWEST_SLICES slices. */
    void (*add_columns)(const mlb_slice *starts, int32_t slices, const mlb_slice *column_bits,
                        const int32_t *columns, int32_t count, mlb_slice *sums);
    /* Marks the rows whose sum is at least `least`, which fits the slices. False if none is. */
    bool (*mark_reaching)(const mlb_slice *sums, int32_t slices, uint32_t least, mlb_slice *marks);
    mlb_learning_kernels learning;
} mlb_kernels;

/* The fastest set that this CPU runs, or the one that MANYLABEL_KERNELS names. */
mlb_status mlb_kernels_choose(mlb_context *context, mlb_kernels *out);

#endif
