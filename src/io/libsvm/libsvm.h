/* LIBSVM's multi-label format, `l1,l2 i:v ...`, and Extreme Classification's, which adds a first
 * line `rows features labels`. */
#ifndef MLB_IO_LIBSVM_LIBSVM_H
#define MLB_IO_LIBSVM_LIBSVM_H

#include "data/dataset.h"
#include "io/stream/output.h"
#include "io/stream/source.h"

/* By the source's first lines. */
bool mlb_looks_like_libsvm(const mlb_source *source);
/* Columns that were named for their numbers keep those through any conversion. The first gives the
 * index that features named f0, f1, ... or f1, f2, ... count from, and else `default_value`. */
int32_t mlb_libsvm_first_index(const mlb_schema *schema, int32_t default_value);
bool mlb_is_label_number(const char *name);
/* Whether every label's name is its number; otherwise its position is. */
bool mlb_libsvm_labels_by_name(const mlb_schema *schema);
mlb_status mlb_libsvm_write(mlb_output *output, const mlb_dataset *data, int32_t first_index,
                            bool with_counts);

/* One line's numbers, as the file has them. Set `source` and zero the rest. */
typedef struct mlb_libsvm_line {
    mlb_source *source;
    bool present; /* false after the last */
    int32_t label_count, entry_count;
    int32_t *labels;
    struct mlb_libsvm_entry {
        int32_t index;
        double value;
    } * entries; /* by rising index */
    int64_t label_capacity, entry_capacity;
    mlb_string text;
} mlb_libsvm_line;

/* Reads the line of counts into `counts`, if the file starts with one; otherwise leaves them. */
mlb_status mlb_libsvm_counts(mlb_libsvm_line *self, int64_t counts[3]);
mlb_status mlb_libsvm_next(mlb_libsvm_line *self);
void mlb_libsvm_line_clear(mlb_libsvm_line *self);

#endif
