/* Reading a data file in any format, whole or a batch of rows at a time. */
#ifndef MLB_IO_READER_H
#define MLB_IO_READER_H

#include "io/infer/roles.h"

typedef struct mlb_reader {
    mlb_source source;
    mlb_arguments settings;
    const mlb_schema *like; /* the training data's, or NULL */
    bool skips_labels;      /* their columns are then carried, if the file has them */
    const struct mlb_format *format;
    void *state;
    mlb_schema *schema;
    mlb_label_hints hints;
    const char *tag_column; /* NULL, or the name, as the schema holds it, of a column of tags */
    struct mlb_row_lines {  /* kept only for that column's messages */
        int64_t *items, count, capacity;
    } lines;
    int64_t rows;
} mlb_reader;

typedef struct mlb_format {
    size_t state_size;
    /* Fills the schema and settles its roles, as far as can be before the rows. */
    mlb_status (*open)(mlb_reader *reader);
    /* Makes a data set of up to `most` further rows. Without `like`, it is asked for all at once.
     */
    mlb_status (*read)(mlb_reader *reader, int32_t most, mlb_dataset **out);
    void (*close)(mlb_reader *reader);
} mlb_format;

extern const mlb_format mlb_arff_format, mlb_csv_format, mlb_libsvm_format;

/* Options: "read", "groups" and any of the caller's own; they must outlive the reader. The caller
 * closes `self`, after a failure too. */
mlb_status mlb_reader_open(mlb_reader *self, mlb_context *context, const char *path,
                           const mlb_schema *like, bool skips_labels, const char *const *options,
                           const mlb_parameter *own_options);
/* For a reader with `like` that skips labels. `*out` has no rows after the last. The caller frees
 * it, after a failure too. */
mlb_status mlb_reader_next(mlb_reader *self, int32_t most, mlb_dataset **out);
void mlb_reader_close(mlb_reader *self);
/* For formats: notes where a row began. */
mlb_status mlb_reader_count_row(mlb_reader *self, int64_t line);

mlb_status mlb_read_like(mlb_context *context, const char *path, const mlb_schema *like,
                         const char *const *options, mlb_dataset **out);
/* The columns and roles that a file has without options, from its header and without warnings. The
 * caller releases `*out`, after a failure too. */
mlb_status mlb_read_schema(mlb_context *context, const char *path, mlb_schema **out);

#endif
