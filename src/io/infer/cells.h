/* Turns the text cells of a row into features, labels and carried text, for any text format. */
#ifndef MLB_IO_INFER_CELLS_H
#define MLB_IO_INFER_CELLS_H

#include "data/dataset.h"
#include "io/infer/format.h"

typedef struct mlb_cells {
    mlb_reader *reader;
    mlb_source *source;
    int64_t line; /* where the row began, for the caller to set */
    mlb_dataset *data;
    int32_t *last_row; /* per column: 1 + the last row that gave it */
    mlb_row_buffer features;
    double *scratch;
    int32_t *positives, *unknown;
    int32_t positive_count, unknown_count, labels_given;
    /* Labels whose omitted value has yet to be read, or is not off. */
    int32_t *omissions;
    int32_t omission_count;
    mlb_texts texts;  /* this row's carried cells, in the order given */
    int64_t *carried; /* per carried column: its place among those */
} mlb_cells;

/* The caller clears `self`, after a failure too. */
mlb_status mlb_cells_init(mlb_cells *self, mlb_reader *reader, mlb_dataset *data);
/* Cells may come in any order. A quoted cell is never a missing value of a text column. */
mlb_status mlb_cells_put(mlb_cells *self, int32_t column, const char *text, bool quoted);
/* A column that was not given is 0 if numeric and its first declared value if nominal. */
mlb_status mlb_cells_end_row(mlb_cells *self);
void mlb_cells_clear(mlb_cells *self);

#endif
