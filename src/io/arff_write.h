#ifndef MLB_IO_ARFF_WRITE_H
#define MLB_IO_ARFF_WRITE_H

#include "data/dataset.h"
#include "io/output.h"

/* Columns keep their order, except that for MEKA the labels move to the front. */
mlb_status mlb_arff_write(mlb_output *output, const mlb_dataset *data, bool meka, bool sparse);

#endif
