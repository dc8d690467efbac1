/* Dividing rows into parts, at random or by iterative stratification. */
#ifndef MLB_SPLIT_SPLIT_H
#define MLB_SPLIT_SPLIT_H

#include "core/random.h"
#include "data/row_groups.h"
#include "spec/parameter.h"

extern const mlb_parameter mlb_part_options[], mlb_split_options[];
extern const char *const mlb_split_names[]; /* by `stratified` */

typedef struct mlb_split_plan {
    int32_t parts;
    const double *shares; /* in any unit; NULL for equal parts */
    bool stratified;
    const char *groups; /* NULL, or the column to give mlb_dataset_group_by() before splitting */
} mlb_split_plan;

/* From the split and group options; `parts` is left to set. */
mlb_split_plan mlb_split_plan_from(const mlb_arguments *settings);
/* Fills one fraction per part; they sum to 1. */
void mlb_split_fractions(mlb_split_plan plan, double *out);
/* Fills part_of[row]. No part is left empty, and no group of the targets is divided. */
mlb_status mlb_split_rows(mlb_context *context, const mlb_dataset *data, mlb_split_plan plan,
                          mlb_stream stream, int32_t *part_of);
/* Five stratified folds, or one per row or group if there are fewer. */
mlb_status mlb_inner_folds(mlb_context *context, const mlb_dataset *data, mlb_split_plan *out);

/* A single split is repeat 0, so that its folds are the first ones that cross-validation uses. */
static inline mlb_stream mlb_repeat_stream(mlb_stream root, int64_t repeat)
{
    return mlb_stream_child(root, "repeat", repeat);
}

#endif
