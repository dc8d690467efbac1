/* What a resampler provides, and how it writes its rows. */
#ifndef MLB_RESAMPLERS_RESAMPLER_H
#define MLB_RESAMPLERS_RESAMPLER_H

#include "core/random.h"
#include "data/dataset.h"
#include "neighbors/shared_search.h"
#include "spec/spec.h"

#define MLB_SHARE_PARAMETER(default_p, largest, meaning) \
    { \
        .name = "p", .type = MLB_PARAMETER_REAL, .fallback = (default_p), .maximum = (largest), \
        .help = (meaning) \
    }
#define MLB_GROWTH_PARAMETER(default_p) \
    MLB_SHARE_PARAMETER(default_p, 1000, "the budget of new rows, as a share of the input's")

typedef enum mlb_row_kind { MLB_KEPT, MLB_CLONED, MLB_SPLIT, MLB_SYNTHETIC } mlb_row_kind;

typedef struct mlb_origin {
    mlb_row_kind kind;
    int32_t parent; /* the seed, for a synthetic row */
    int32_t other;  /* the second parent, or -1 */
} mlb_origin;

/* One run of a resampler. Kept rows go in first, in their order; new rows follow. */
typedef struct mlb_resampling {
    mlb_context *context;
    const mlb_arguments *arguments;
    const mlb_dataset *input;
    mlb_stream stream;
    mlb_shared_search *searches; /* may be NULL */
    mlb_dataset *output;
    mlb_origin *origins; /* per output row */
    int64_t origin_capacity;
    const char *why_unchanged; /* for the warning, should the output equal the input */
} mlb_resampling;

typedef struct mlb_resampler {
    mlb_descriptor descriptor;
    mlb_status (*run)(mlb_resampling *run);
} mlb_resampler;

/* G = floor(n p), refused if that many more rows would not fit in memory. */
mlb_status mlb_resampling_budget(mlb_resampling *self, int32_t *budget);
/* Carried cells come from the first parent. */
mlb_status mlb_resampling_add(mlb_resampling *self, mlb_origin origin, mlb_row features,
                              mlb_labelset labels);
mlb_status mlb_resampling_copy(mlb_resampling *self, mlb_row_kind kind, int32_t row);
mlb_status mlb_resampling_keep_all(mlb_resampling *self);

/* Fits `space` with the scale argument and finds each input row's k neighbours, or as many as
 * there are: lists of length 0 for a single row. The caller clears both, after a failure too. */
mlb_status mlb_resampling_neighbors(mlb_resampling *self, int32_t k, mlb_space *space,
                                    mlb_neighbors *out);

#endif
