/* Labels given as a list of tags in one column or several. */
#ifndef MLB_IO_INFER_TAGS_H
#define MLB_IO_INFER_TAGS_H

#include "io/infer/format.h"

/* Replaces the reader's columns of tags, which were carried, by a label per tag. */
mlb_status mlb_tags_to_labels(mlb_reader *reader, mlb_dataset *data);

#endif
