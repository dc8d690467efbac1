/* A row's labels as one cell of tags, which our readers take back. */
#ifndef MLB_IO_TAG_WRITER_H
#define MLB_IO_TAG_WRITER_H

#include "data/schema.h"

/* The column's name, where another column has the usual one. */
#define MLB_PREDICTED_TAGS "predicted_tags"

typedef struct mlb_tag_writer {
    const mlb_schema *schema;
    char separator; /* 0 for JSON lists */
    mlb_texts tags;
    mlb_string cell;
} mlb_tag_writer;

/* The column from which the labels were read, or else "tags". */
const char *mlb_tags_column_name(const mlb_schema *schema);
/* The tag that a label was read from: its name, without the column's where that was added. */
const char *mlb_tag_of_label(const mlb_schema *schema, int32_t label);

/* Tags get the separator that they were read with if it was | ; or , and else a |. If a label's
 * name would then be misread, cells are JSON lists. */
void mlb_tag_writer_init(mlb_tag_writer *self, const mlb_schema *schema);
/* `*out` is valid until the next call. */
mlb_status mlb_tag_writer_cell(mlb_tag_writer *self, mlb_context *context, const uint8_t *on,
                               const char **out);
void mlb_tag_writer_clear(mlb_tag_writer *self);

#endif
