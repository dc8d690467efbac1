#ifndef MLB_IO_ARFF_WRITE_H
#define MLB_IO_ARFF_WRITE_H

#include "data/dataset.h"
#include "io/stream/output.h"

typedef struct mlb_arff_style {
    enum { MLB_LABELS_BY_XML, MLB_LABELS_BY_MEKA, MLB_LABELS_BY_OUTPUTS } labels;
    bool sparse;
    bool header_only, without_carried; /* for a schema file */
} mlb_arff_style;

/* Columns keep their order, except that for MEKA the labels move to the front. */
mlb_status mlb_arff_write(mlb_output *output, const mlb_dataset *data, mlb_arff_style style);

#endif
