/* Reading ARFF, and KEEL's dialect of it: first the header, then, with roles settled, the rows. */
#ifndef MLB_IO_ARFF_H
#define MLB_IO_ARFF_H

#include "io/arff_scanner.h"
#include "io/roles.h"

/* Adds the declared columns, and notes what the header says about labels. */
mlb_status mlb_arff_read_header(mlb_arff_scanner *scanner, mlb_schema *schema,
                                mlb_label_hints *hints);
/* Appends to `data`, which turns sparse at the first sparse row. */
mlb_status mlb_arff_read_rows(mlb_arff_scanner *scanner, mlb_dataset *data);

/* Finds MEKA's "-C n" in a relation name: the first n columns are labels, or the last -n. Returns
 * where the option starts, or NULL. */
const char *mlb_meka_option(const char *relation, int64_t *label_count);

#endif
