/* The coordinates that learners give to rows. Their plain squared distance is the space's.
 *
 * A numeric column has one axis. A nominal one has one if training shows two values, and otherwise
 * one per value, of length sqrt(1/2). A column that is constant in training has none. */
#ifndef MLB_LEARNERS_ENCODER_H
#define MLB_LEARNERS_ENCODER_H

#include "data/dataset.h"
#include "data/scaler.h"
#include "learners/points.h"
#include "serialize/archive.h"

/* No training coordinate is larger, so that sums of their squares stay within a float. */
#define MLB_FARTHEST_COORDINATE 1e12

typedef struct mlb_frame {
    mlb_space space;
    double *origin; /* per column, the value whose coordinates are 0, if there is one */
    bool *seen;     /* per declared nominal value, whether training has it */
    /* Worked out from those: */
    int32_t width;
    int32_t *first_axis;  /* per column, and one past the last */
    int64_t *first_value; /* likewise, into `seen` and `value_axis` */
    int32_t *value_axis;
    mlb_row_buffer off_origin; /* the columns in which 0 is not at the origin */
} mlb_frame;

/* `centred` moves the origin to the mean or mode of
 * columns that are mostly not 0, which keeps floats accurate and sparse rows sparse. */
mlb_status mlb_frame_fit(mlb_frame *self, mlb_context *context, const mlb_dataset *data,
                         mlb_scale scale, bool centred);
/* Fails on a training row that floats cannot hold. */
mlb_status mlb_frame_place_all(const mlb_frame *self, mlb_context *context, const mlb_dataset *data,
                               mlb_points *out);
/* Turns a flag per column into a new array with a flag per axis; NULL stays NULL. */
mlb_status mlb_frame_axes_of(const mlb_frame *self, mlb_context *context, const bool *columns,
                             bool **out);
mlb_status mlb_frame_transfer(mlb_frame *self, mlb_archive *archive, const mlb_schema *schema);
void mlb_frame_clear(mlb_frame *self);

/* One row's coordinates. A nominal value that training never showed is at distance 1 from all that
 * it did, which takes a further direction: `strays` has the squared lengths along those. */
typedef struct mlb_placement {
    struct mlb_entries {
        int32_t count;
        int32_t *axes;
        float *values;
    } point, strays;
} mlb_placement;

mlb_status mlb_placement_init(mlb_placement *self, mlb_context *context, const mlb_frame *frame);
mlb_vector mlb_placement_set(mlb_placement *self, const mlb_frame *frame, mlb_row row);
/* What the strays add to every squared distance. `keep` is a flag per axis, or NULL for all. */
float mlb_placement_excess(const mlb_placement *self, const bool *keep);
void mlb_placement_clear(mlb_placement *self);

#endif
