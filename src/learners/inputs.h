/* X, as a learner gets it from the adapter: the features and, in a chain, a 0/1 column per label.
 * Scaling is fitted once on the whole training set. A column that a problem may not use counts as
 * constant. */
#ifndef MLB_LEARNERS_INPUTS_H
#define MLB_LEARNERS_INPUTS_H

#include "data/centring.h"
#include "data/dataset.h"
#include "serialize/archive.h"

typedef struct mlb_inputs {
    const mlb_matrix *rows; /* after fitting, NULL unless the learner keeps them */
    mlb_scaler scaler;
    mlb_centring centring;
    int32_t *categories; /* per column: its number of values if it is nominal or 0/1, and else 0 */
    /* For tables of statistics, a column has a slot per category, or two if it is numeric. Per
     * column, and one past the last: */
    int64_t *first_slot;
    mlb_row_buffer *cells; /* scratch for one thread */
} mlb_inputs;

/* A row's cells that are not 0, once missing values are filled, numbers are scaled and centred, and
 * constant columns are left out. A category is its position, or the number of values if training
 * did not declare it. Valid until the next call. */
mlb_row mlb_inputs_row(const mlb_inputs *self, mlb_row row);

static inline int64_t mlb_inputs_slots(const mlb_inputs *self)
{
    return self->first_slot[self->scaler.columns];
}

/* For the adapter. These two leave `rows` NULL; `labels` is the number of a chain's columns, or 0.
 */
mlb_status mlb_inputs_fit(mlb_inputs *self, mlb_context *context, const mlb_dataset *data,
                          const mlb_dataset *original, mlb_scale scale, int32_t labels);
mlb_status mlb_inputs_serialize(mlb_inputs *self, mlb_archive *archive, const mlb_schema *schema,
                                int32_t labels);
void mlb_inputs_clear(mlb_inputs *self);

#endif
