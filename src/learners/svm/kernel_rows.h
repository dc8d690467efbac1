/* The kernel as one solver sees it: rows of a table, with a chain's labels as further inputs. Rows
 * that are not simply those of a whole matrix are kept in a cache. */
#ifndef MLB_LEARNERS_SVM_KERNEL_ROWS_H
#define MLB_LEARNERS_SVM_KERNEL_ROWS_H

#include "learners/svm/kernel_table.h"

enum { MLB_MOST_LABEL_ROWS = 37 }; /* a prime, so that labelsets spread evenly over them */

/* Set `budget` and zero the rest. It may be opened again, and keeps its cache's memory. */
typedef struct mlb_kernel_rows {
    double budget; /* bytes for the cache, which holds two rows at least */
    float *memory;
    int64_t room;
    /* For the arrays per row and slot, which are too quickly done with to allocate each time. */
    mlb_cell *small_arrays;
    int64_t longest;
    struct mlb_open_rows {
        const mlb_kernel_table *table;
        int64_t length;
        const float *whole; /* NULL, or every row, which leaves the cache unused */
        float *diagonal;
        mlb_gram_workspace workspace, label_workspace;
        mlb_gram labels;
        mlb_column_mask label_column_mask;
        bool *known_labels;
        float *base; /* a table row on its way to being combined with the labels */
        /* The labels' part of a row is the same for all rows with the same known labels. */
        float *label_rows;
        uint64_t label_row_keys[MLB_MOST_LABEL_ROWS]; /* 0 for none */
        int32_t label_slots;
        int32_t slots, hand, newest;
        int32_t *slot_of, *row_in; /* each plus 1, and 0 for none */
        int32_t *wanted_again;
    } open;
} mlb_kernel_rows;

/* `labels` is NULL, or a 0/1 point per training row, of which the first `known` columns count. */
mlb_status mlb_kernel_rows_open(mlb_kernel_rows *self, mlb_context *context,
                                const mlb_kernel_table *table, const mlb_points *labels,
                                int32_t known);
const float *mlb_cached_kernel_row(mlb_kernel_rows *self, int32_t row);
void mlb_kernel_rows_clear(mlb_kernel_rows *self);

/* A padded row, which stays valid through the next call. */
static inline const float *mlb_kernel_row(mlb_kernel_rows *self, int32_t row)
{
    return self->open.whole ? self->open.whole + row * self->open.length
                            : mlb_cached_kernel_row(self, row);
}

#endif
