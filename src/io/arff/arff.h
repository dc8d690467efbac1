/* The header of an ARFF file, or of KEEL's dialect of it. */
#ifndef MLB_IO_ARFF_ARFF_H
#define MLB_IO_ARFF_ARFF_H

#include "io/arff/scanner.h"
#include "io/infer/format.h"

/* Adds the declared columns, and notes what the header says about labels. */
mlb_status mlb_arff_read_header(mlb_arff_scanner *scanner, mlb_schema *schema,
                                mlb_label_hints *hints);

/* Finds MEKA's "-C n" in a relation name: the first n columns are labels, or the last -n. Returns
 * where the option starts, or NULL. */
const char *mlb_meka_option(const char *relation, int64_t *label_count);

#endif
