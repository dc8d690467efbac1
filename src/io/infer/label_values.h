/* What the cells of label columns mean: on, off or unknown. What a blank or a -1 means depends on
 * the other cells, so it is checked once the whole file is read. */
#ifndef MLB_IO_INFER_LABEL_VALUES_H
#define MLB_IO_INFER_LABEL_VALUES_H

#include "data/dataset.h"
#include "io/stream/source.h"

/* Beside MLB_OFF, MLB_ON and MLB_UNKNOWN. */
enum { MLB_NO_MEANING = -1 };

/* Starts zeroed. */
typedef struct mlb_label_values {
    mlb_source *source;
    mlb_names spellings; /* those that the user or the training data gave a meaning */
    uint8_t *meanings;
    int64_t meaning_capacity;
    struct mlb_label_evidence {
        bool on, off;
        int64_t gap_line; /* of its first blank or mark such as NA; 0 if there is none */
        int32_t gap;      /* among `gaps` */
    } * evidence;         /* per label */
    int32_t labels;
    mlb_names gaps;
    int64_t unknown_cells, unknown_line; /* of cells that no given meaning covers */
    int64_t minus_one_line, zero_line;
    int32_t minus_one_label;
} mlb_label_values;

/* `option` and then `inherited` are lists such as blank=off,-1=unknown; either may be NULL. */
mlb_status mlb_label_values_init(mlb_label_values *self, mlb_source *source, const char *option,
                                 const char *inherited);
/* The meaning that was given to a spelling, if any. */
int mlb_label_values_given(const mlb_label_values *self, const char *text);
/* That, or else the meaning that a cell has until the file shows otherwise. */
int mlb_label_values_meaning(const mlb_label_values *self, const char *text);
/* Makes room for the evidence of so many labels. */
mlb_status mlb_label_values_begin(mlb_label_values *self, int32_t labels);
mlb_status mlb_label_values_read(mlb_label_values *self, const mlb_column *label, const char *text,
                                 int64_t line, int *out);
/* Refuses what stayed ambiguous, and notes the meanings in the schema. `trusts_blanks` is for a
 * file that we wrote, whose blanks are unknown. */
mlb_status mlb_label_values_finish(mlb_label_values *self, mlb_schema *schema, bool trusts_blanks);
void mlb_label_values_clear(mlb_label_values *self);

#endif
