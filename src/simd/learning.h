/* The vector code under the base learners. Every version adds in the same order and breaks ties
 * alike, so results differ only where a CPU lacks the fused multiply-add. */
#ifndef MLB_SIMD_LEARNING_H
#define MLB_SIMD_LEARNING_H

#include "core/context.h"

/* One 32-bit cell of a packed row: a float coordinate, or 32 binary features. */
typedef union mlb_cell {
    float real;
    uint32_t bits;
} mlb_cell;

enum {
    MLB_GRAM_PANEL = 32,      /* rows of kernel values are padded to a multiple of this */
    MLB_GRAM_STRIP = 8,       /* queries measured at once */
    MLB_QUERY_BLOCK = 16,     /* queries scored at once */
    MLB_PROBLEM_LANES = 8,    /* linear problems solved at once */
    MLB_DUAL_LANES = 16,      /* the same by dual coordinate descent */
    MLB_LARGEST_TILE = 8 * 24 /* cells of a matrix product that are summed at once */
};

/* What a column adds for two points: (a - b)^2, a b or |a - b|. */
typedef enum mlb_gram_term { MLB_SQUARED_GAP, MLB_PRODUCT, MLB_ABSOLUTE_GAP } mlb_gram_term;

/* Distances or dot products of a strip of queries with every reference. Cell c of query r
 * is at c * STRIP + r, and of reference r at (r / PANEL * depth + c) * PANEL + r % PANEL. */
typedef struct mlb_gram_strip {
    const mlb_cell *queries, *references;
    int32_t query_count, depth;
    int64_t stride;      /* the references, padded; also the step between rows of `out` */
    const int32_t *used; /* the cells that count, ascending */
    int32_t used_count;
    const uint32_t *mask; /* per cell, the bits that count */
    mlb_gram_term term;
    float *out;
} mlb_gram_strip;

typedef enum mlb_kernel_type { MLB_RBF, MLB_LINEAR, MLB_POLY } mlb_kernel_type;

/* exp(-gamma v) of a distance v; v itself or (gamma v + coef0)^degree of a product. */
typedef struct mlb_kernel_function {
    mlb_kernel_type type;
    float gamma, coef0;
    int32_t degree;
} mlb_kernel_function;

/* What the SMO solver's two passes read. Each array has `length` cells, a multiple of PANEL. */
typedef struct mlb_smo_arrays {
    int64_t length;
    float *residuals;
    float *rising;  /* 0 if the variable may rise, else -infinity */
    float *falling; /* 0 if it may fall, else infinity */
    const float *diagonal;
    bool estimates_gains; /* without a division; the diagonal must be 1, and no value larger */
} mlb_smo_arrays;

typedef struct mlb_smo_choice {
    int32_t index; /* the lowest among equals; -1 if there is none */
    float value;
} mlb_smo_choice;

#define MLB_LEAST_CURVATURE 1e-12F
#define MLB_SMO_TOLERANCE 1e-3

/* Some rows of a sparse matrix X. Beside it go tables with PROBLEM_LANES doubles to a line. */
typedef struct mlb_lane_rows {
    const int64_t *starts;
    const int32_t *columns;
    const float *values;
    const int32_t *rows;
    int32_t count;
} mlb_lane_rows;

/* One row's variables in dual coordinate descent. */
typedef struct mlb_dual_row {
    float costs[MLB_DUAL_LANES]; /* with the sign of the row's class */
    float duals[MLB_DUAL_LANES];
    float logits[MLB_DUAL_LANES]; /* under the log loss, log(|cost| / dual - 1) */
} mlb_dual_row;

typedef struct mlb_dual_pass {
    mlb_lane_rows x;      /* in the order of the visits; a row's last entry is the constant 1 */
    const float *lengths; /* per row, squared, without the constant */
    mlb_dual_row *rows;
    float *weights;             /* a line of DUAL_LANES per column */
    const int32_t *column_ends; /* per lane; later weights stay 0 */
    int32_t least_column_end;
    bool logistic;                 /* else the loss is the squared hinge */
    bool wide;                     /* the weights outgrow the cache */
    float running[MLB_DUAL_LANES]; /* 1, or 0 for a lane that is to stay as it is */
    float shares[MLB_DUAL_LANES]; /* of a row's step that reach the weights; 1 unless accelerated */
    /* The intercept is centre + freedom x balance, and the balance is the signed sum of the dual
     * variables. Kept apart from the centre, it loses no small changes to rounding. */
    float centres[MLB_DUAL_LANES], freedoms[MLB_DUAL_LANES], balances[MLB_DUAL_LANES];
    /* Results: an estimate of the duality gap, and the sum of the dual variables. */
    float gaps[MLB_DUAL_LANES], totals[MLB_DUAL_LANES];
} mlb_dual_pass;

/* Rows x depth cells of one factor of a matrix product, to be multiplied by `factor`. */
typedef struct mlb_panel {
    const double *cells;
    int32_t rows, depth;
    int64_t row_step, term_step;
    double factor;
} mlb_panel;

typedef struct mlb_learning_kernels {
    void (*measure_reals)(const mlb_gram_strip *strip);
    void (*measure_bits)(const mlb_gram_strip *strip);
    /* In place. `count` is a multiple of QUERY_BLOCK. */
    void (*apply)(mlb_kernel_function function, float *values, int64_t count);
    /* out[b] = the sum over i of weights[i] * table[lines[i] * QUERY_BLOCK + b]; NULL takes the
     * lines in order. */
    void (*weigh)(const float *table, const int32_t *lines, const double *weights, int32_t count,
                  double *out);
    /* Adds the line `change` to each of those lines of the table. */
    void (*add_to_lines)(float *table, const int32_t *lines, int32_t count, const float *change);
    /* Line i of `out` = line lines[i] of `a` + (that of `b` + the line `offset`). */
    void (*gather_sums)(const float *a, const float *b, const float *offset, const int32_t *lines,
                        int32_t count, float *out);
    /* residuals -= step (a - b). Returns the largest residual of a variable that may rise. */
    mlb_smo_choice (*step)(const mlb_smo_arrays *arrays, const float *a, const float *b,
                           float step);
    /* The variable that gains most by falling while `riser`, whose kernel row is given, rises. The
     * value is the gap between their residuals or, if that is within the tolerance, the largest gap
     * to any variable that may fall. */
    mlb_smo_choice (*partner)(const mlb_smo_arrays *arrays, int32_t riser, const float *row);
    /* by_row = X by_column */
    void (*multiply)(const mlb_lane_rows *x, const double *by_column, double *by_row);
    /* by_column += X' by_row, with X's entries squared if asked */
    void (*accumulate)(const mlb_lane_rows *x, const double *by_row, bool squared,
                       double *by_column);
    /* out += X' diag(by_row) X by_column */
    void (*curve)(const mlb_lane_rows *x, const double *by_row, const double *by_column,
                  double *out);
    /* Takes a step for each row. */
    void (*descend_dual)(mlb_dual_pass *pass);
    /* Copies it in groups of `height` rows, which is one of the tile's sides. Each group is stored
     * as depth x height, and the last is padded with zeros. */
    void (*pack_panel)(const mlb_panel *from, int32_t height, double *out);
    /* out += a' b, where `a` is depth x tile_rows, `b` is depth x tile_columns, and the rows of
     * `out` are `stride` apart */
    void (*add_tile)(const double *a, const double *b, int32_t depth, double *out, int64_t stride);
    int32_t tile_rows, tile_columns;
} mlb_learning_kernels;

#endif
