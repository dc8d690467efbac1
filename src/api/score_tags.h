/* Predictions as a column of tags, turned into the table of 0 and 1 that is scored. */
#ifndef MLB_API_SCORE_TAGS_H
#define MLB_API_SCORE_TAGS_H

#include "data/dataset.h"
#include "io/csv/csv.h"
#include "io/infer/tag_objects.h"

/* Starts zeroed. */
typedef struct mlb_predicted_tags {
    mlb_names labels; /* those of the truth, and then the other tags that were predicted */
    mlb_labels rows;
    mlb_cell_tags found;
    mlb_string name;
    int32_t *numbers;
    int64_t number_capacity;
} mlb_predicted_tags;

/* An mlb_name_test, for the truth's schema. */
bool mlb_names_predicted_tags(const void *truth, const char *name);
/* The column of tags, or -1 if the table has none, or has a column for some label. */
int32_t mlb_predicted_tags_column(const mlb_schema *truth, const mlb_csv *csv);
mlb_status mlb_predicted_tags_begin(mlb_predicted_tags *self, mlb_context *context,
                                    const mlb_schema *truth);
/* Adds the table's current row. A tag that the truth lacks is an error unless `open`. */
mlb_status mlb_predicted_tags_add(mlb_predicted_tags *self, const mlb_schema *truth,
                                  const mlb_csv *csv, int32_t column, bool open);
void mlb_predicted_tags_clear(mlb_predicted_tags *self);

#endif
