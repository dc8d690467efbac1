#ifndef MLB_DATA_FINGERPRINT_H
#define MLB_DATA_FINGERPRINT_H

#include "data/dataset.h"

/* A hash of all that a model's results depend on, whatever the layout or the file's format.
 * `groups` is NULL or the name of a carried column. Stored results are found by it, so it must not
 * change for data that a release accepted. */
uint64_t mlb_dataset_fingerprint(const mlb_dataset *self, const char *groups);
/* Extends a fingerprint by a column's name and, if it is carried, by its cells. */
uint64_t mlb_fingerprint_column(uint64_t hash, const mlb_dataset *data, const char *name);

#endif
