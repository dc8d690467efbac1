/* Dividing rows into parts, at random or by iterative stratification. */
#ifndef MLB_DATA_SPLIT_H
#define MLB_DATA_SPLIT_H

#include "core/random.h"
#include "data/labels.h"

typedef struct mlb_split_plan {
    int32_t parts;
    const double *shares; /* in any unit; NULL for equal parts */
    bool stratified;
    const mlb_groups *groups; /* rows that stay together; NULL if each row is on its own */
} mlb_split_plan;

/* Fills part_of[row]. No part is left empty. */
mlb_status mlb_split_rows(mlb_context *context, const mlb_labels *labels, mlb_split_plan plan,
                          mlb_stream stream, int32_t *part_of);

#endif
