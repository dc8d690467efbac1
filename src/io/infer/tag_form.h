/* What separates the tags in a file's cells, and whether the tags that this gave look right. */
#ifndef MLB_IO_INFER_TAG_FORM_H
#define MLB_IO_INFER_TAG_FORM_H

#include "io/infer/format.h"

/* The cells of the columns of tags, row by row. */
typedef struct mlb_tag_cells {
    const mlb_reader *reader;
    const mlb_dataset *data;
    mlb_index_list places; /* among the carried columns */
    char separator;
} mlb_tag_cells;

static inline int64_t mlb_tag_cell_count(const mlb_tag_cells *self)
{
    return (int64_t)self->data->features.rows * self->places.count;
}

static inline const char *mlb_tag_cell(const mlb_tag_cells *self, int64_t index)
{
    const char *text = mlb_dataset_carried(self->data, (int32_t)(index / self->places.count),
                                           self->places.items[index % self->places.count]);
    return text ? text : "";
}

mlb_status mlb_choose_tag_separator(mlb_tag_cells *self);
/* `by_row` numbers the tags as `tags` does. */
mlb_status mlb_warn_of_doubtful_tags(const mlb_tag_cells *self, const mlb_names *tags,
                                     const mlb_labels *by_row);

#endif
