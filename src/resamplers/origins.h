/* Where each output row of a resampler came from. */
#ifndef MLB_RESAMPLERS_ORIGINS_H
#define MLB_RESAMPLERS_ORIGINS_H

#include "core/ragged.h"
#include "core/table.h"

/* In rising distance from an input row. */
typedef enum mlb_row_kind { MLB_KEPT, MLB_CLONED, MLB_SPLIT, MLB_SYNTHETIC } mlb_row_kind;

typedef struct mlb_origin {
    mlb_row_kind kind;
    int32_t parent; /* the seed, for a synthetic row */
    int32_t other;  /* its second parent, or -1 */
    /* A row made from synthetic rows has further parents: a run of mlb_origins.more. */
    int32_t more_count;
    int64_t more_start;
} mlb_origin;

/* Starts zeroed. */
typedef struct mlb_origins {
    int32_t count;
    mlb_origin *rows;
    int32_t *more;
    int64_t capacity, more_count, more_capacity;
} mlb_origins;

mlb_status mlb_origins_append(mlb_origins *self, mlb_context *context, mlb_origin origin);
/* Traces one step's rows, whose input was `earlier`'s output, back to `earlier`'s input. The caller
 * clears `out`, after a failure too. */
mlb_status mlb_origins_compose(const mlb_origins *step, mlb_context *context,
                               const mlb_origins *earlier, mlb_origins *out);
/* A list of parents per row, its seed first. The caller clears `out`, after a failure too. */
mlb_status mlb_origins_parents(const mlb_origins *self, mlb_context *context, mlb_ragged *out);
/* Adds the table "provenance". */
mlb_status mlb_origins_report(const mlb_origins *self, mlb_report_builder *report);
void mlb_origins_clear(mlb_origins *self);

#endif
