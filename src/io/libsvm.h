/* LIBSVM's multi-label format, `l1,l2 i:v ...`, and Extreme Classification's, which adds a first
 * line `rows features labels`. */
#ifndef MLB_IO_LIBSVM_H
#define MLB_IO_LIBSVM_H

#include "data/dataset.h"
#include "io/output.h"
#include "io/source.h"

/* By the source's first lines. */
bool mlb_looks_like_libsvm(const mlb_source *source);
/* Features count from 0 after the line of counts, and from 1 without it. */
mlb_status mlb_libsvm_write(mlb_output *output, const mlb_dataset *data, bool with_counts);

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
