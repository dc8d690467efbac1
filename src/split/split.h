/* Dividing rows into parts: at random, by iterative stratification, or as a column says. */
#ifndef MLB_SPLIT_SPLIT_H
#define MLB_SPLIT_SPLIT_H

#include "core/random.h"
#include "split/plan.h"

extern const mlb_parameter mlb_part_options[];

/* Sets the plan's parts, if it has a fold column. */
mlb_status mlb_split_count_parts(mlb_context *context, const mlb_dataset *data,
                                 mlb_split_plan *plan);
/* Fills part_of[row]. No part is left empty, and no group of the targets is divided. */
mlb_status mlb_split_rows(mlb_context *context, const mlb_dataset *data, mlb_split_plan plan,
                          mlb_stream stream, int32_t *part_of);
/* Warns if one group fills most of a part, since that part then says little about the others. */
mlb_status mlb_warn_of_large_group(mlb_context *context, const mlb_dataset *data,
                                   mlb_split_plan plan, const int32_t *part_of);
/* Five stratified folds, or one per row or group if there are fewer. */
mlb_status mlb_inner_folds(mlb_context *context, const mlb_dataset *data, mlb_split_plan *out);

/* A single split is repeat 0, so that its folds are the first ones that cross-validation uses. */
static inline mlb_stream mlb_repeat_stream(mlb_stream root, int64_t repeat)
{
    return mlb_stream_child(root, "repeat", repeat);
}

#endif
