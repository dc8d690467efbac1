/* The tags of every row of a file. */
#ifndef MLB_IO_INFER_TAG_ROWS_H
#define MLB_IO_INFER_TAG_ROWS_H

#include "io/infer/tag_form.h"

/* Starts zeroed. */
typedef struct mlb_tag_rows {
    mlb_names tags; /* in order of appearance; a vector's places are COLUMN:0, COLUMN:1, ... */
    mlb_labels on;  /* each row's, in no order and with repeats */
    bool *unknown;  /* per row */
    bool from_vectors;
    mlb_labels unknown_places; /* of each row's vector */
} mlb_tag_rows;

mlb_status mlb_tag_rows_gather(mlb_tag_rows *self, const mlb_tag_cells *cells,
                               mlb_label_values *meanings);
void mlb_tag_rows_clear(mlb_tag_rows *self);

#endif
