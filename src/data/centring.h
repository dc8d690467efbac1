/* A typical value for each feature. Measuring from it keeps floats accurate on data with a large
 * offset, and leaves most cells of sparse, binary and nominal data at 0. */
#ifndef MLB_DATA_CENTRING_H
#define MLB_DATA_CENTRING_H

#include "data/scaler.h"

typedef struct mlb_centring {
    double *origin;         /* per feature */
    mlb_row_buffer shifted; /* the features whose origin is not 0 */
} mlb_centring;

/* With every origin at 0. */
mlb_status mlb_centring_init(mlb_centring *self, mlb_context *context, int32_t features);
/* Call it once the origins are set. */
void mlb_centring_finish(mlb_centring *self, const mlb_scaler *scaler);
/* Lists the row's cells that differ from their origin, with missing values filled and constant
 * features left out. Dense and sparse rows give the same list. `out` has room for every feature. */
void mlb_centring_cells(const mlb_centring *self, const mlb_scaler *scaler, mlb_row row,
                        mlb_row_buffer *out);
void mlb_centring_clear(mlb_centring *self);

#endif
