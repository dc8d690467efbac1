/* The data layer's types as groups of an archive. What is loaded is the caller's, after a failure
 * too. */
#ifndef MLB_DATA_SERIALIZE_H
#define MLB_DATA_SERIALIZE_H

#include "data/dataset.h"
#include "data/scaler.h"
#include "serialize/archive.h"

mlb_status mlb_archive_schema(mlb_archive *self, const char *name, mlb_schema **schema);
mlb_status mlb_archive_labels(mlb_archive *self, const char *name, mlb_labels *labels, int32_t rows,
                              int32_t count);
/* Features and targets, but no groups. Carried cells are not kept, and load as missing. */
mlb_status mlb_archive_dataset(mlb_archive *self, const char *name, mlb_schema *schema,
                               mlb_dataset **data);
/* After that: the carried cells that are learned from, if there are any. */
mlb_status mlb_archive_input_cells(mlb_archive *self, const char *name, mlb_dataset *data);
/* The group "scaler". Without a schema every column is numeric. */
mlb_status mlb_archive_scaler(mlb_archive *self, const mlb_schema *schema, int32_t columns,
                              mlb_scaler *scaler);

#endif
