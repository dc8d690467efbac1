/* The coordinates that learners give to rows. Their plain squared distance is the scaler's.
 *
 * A numeric feature has one column. A nominal one has one if training shows two values, and
 * otherwise one per value, of length sqrt(1/2). A feature that is constant in training has none. */
#ifndef MLB_LEARNERS_ENCODER_H
#define MLB_LEARNERS_ENCODER_H

#include "data/dataset.h"
#include "data/scaler.h"
#include "learners/points.h"
#include "serialize/archive.h"

/* No training coordinate is larger, so that sums of their squares stay within a float. */
#define MLB_FARTHEST_COORDINATE 1e12

typedef struct mlb_encoder {
    mlb_scaler scaler;
    double *origin; /* per feature, the value whose coordinates are 0, if there is one */
    bool *seen;     /* per declared nominal value, whether training has it */
    /* Worked out from those: */
    int32_t width;
    int32_t *first_column; /* per feature, and one past the last */
    int64_t *first_value;  /* likewise, into `seen` and `value_column` */
    int32_t *value_column;
    mlb_row_buffer off_origin; /* the features in which 0 is not at the origin */
} mlb_encoder;

/* `centred` moves the origin to the mean or mode of
 * features that are mostly not 0, which keeps floats accurate and sparse rows sparse. */
mlb_status mlb_encoder_fit(mlb_encoder *self, mlb_context *context, const mlb_dataset *data,
                           mlb_scale scale, bool centred);
/* Fails on a training row that floats cannot hold. */
mlb_status mlb_encoder_transform(const mlb_encoder *self, mlb_context *context,
                                 const mlb_dataset *data, mlb_points *out);
/* Turns a flag per feature into a new array with a flag per column; NULL stays NULL. */
mlb_status mlb_encoder_columns_of(const mlb_encoder *self, mlb_context *context,
                                  const bool *features, bool **out);
mlb_status mlb_encoder_serialize(mlb_encoder *self, mlb_archive *archive, const mlb_schema *schema);
void mlb_encoder_clear(mlb_encoder *self);

/* One row's coordinates. A nominal value that training never showed is at distance 1 from all that
 * it did, which takes a further direction: `unseen_categories` has the squared lengths along those.
 */
typedef struct mlb_encoded_row {
    struct mlb_entries {
        int32_t count;
        int32_t *columns;
        float *values;
    } point, unseen_categories;
} mlb_encoded_row;

mlb_status mlb_encoded_row_init(mlb_encoded_row *self, mlb_context *context,
                                const mlb_encoder *encoder);
mlb_vector mlb_encode_row(mlb_encoded_row *self, const mlb_encoder *encoder, mlb_row row);
/* What the unseen categories add to every squared distance. `keep` is a flag per column, or NULL
 * for all. */
float mlb_unseen_distance(const mlb_encoded_row *self, const bool *keep);
void mlb_encoded_row_clear(mlb_encoded_row *self);

#endif
