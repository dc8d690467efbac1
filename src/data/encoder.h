/* Rows as sparse float vectors whose plain squared distance is the scaler's, times gain^2.
 *
 * A numeric feature has one column, and a constant one has none. A nominal feature with two values
 * has one column if either is its origin. Otherwise it is one-hot, with length sqrt(1/2), less the
 * one-hot vector of its origin if that is a value. */
#ifndef MLB_DATA_ENCODER_H
#define MLB_DATA_ENCODER_H

#include "data/centring.h"

/* To make one: fit the scaler and begin; set the origins and count the values; list the values and
 * mark those that occur; lay out. */
typedef struct mlb_encoder {
    mlb_scaler scaler;
    mlb_centring centring;
    int64_t *first_value; /* per feature, and one past the last: into `seen` and `value_column` */
    bool *seen;           /* per nominal value */
    double gain;
    float smallest; /* a coordinate below this size is dropped */
    /* Worked out from those: */
    int32_t width;
    int32_t *first_column;  /* per feature, and one past the last */
    int32_t *origin_column; /* per feature: that of a one-hot origin, or -1 */
    int32_t *value_column;
} mlb_encoder;

mlb_status mlb_encoder_begin(mlb_encoder *self, mlb_context *context);
/* first_value[feature + 1] holds the number of each nominal feature's values. */
mlb_status mlb_encoder_list_values(mlb_encoder *self, mlb_context *context);
void mlb_encoder_lay_out(mlb_encoder *self);
void mlb_encoder_clear(mlb_encoder *self);

static inline int32_t mlb_encoder_values(const mlb_encoder *self, int32_t feature)
{
    return (int32_t)(self->first_value[feature + 1] - self->first_value[feature]);
}

/* One row's coordinates. Their columns ascend, unless a one-hot feature has an origin.
 *
 * An unseen category is at distance 1 from all others, which takes a direction that has no column.
 * `unseen_categories` has the squared lengths along those directions. */
typedef struct mlb_encoded_row {
    struct mlb_entries {
        int32_t count;
        int32_t *columns;
        float *values;
    } point, unseen_categories;
    mlb_row_buffer cells;
} mlb_encoded_row;

mlb_status mlb_encoded_row_init(mlb_encoded_row *self, mlb_context *context,
                                const mlb_encoder *encoder);
void mlb_encode_row(mlb_encoded_row *self, const mlb_encoder *encoder, mlb_row row);
/* What the unseen categories add to every squared distance. `keep` is a flag per column, or NULL
 * for all. */
float mlb_unseen_distance(const mlb_encoded_row *self, const bool *keep);
void mlb_encoded_row_clear(mlb_encoded_row *self);

#endif
