/* Rows as sparse float vectors, which is all that the solvers see of them. */
#ifndef MLB_LEARNERS_POINTS_H
#define MLB_LEARNERS_POINTS_H

#include "core/context.h"

typedef struct mlb_vector {
    int32_t count;
    const int32_t *columns; /* ascending */
    const float *values;
} mlb_vector;

/* Set `width` and zero the rest. */
typedef struct mlb_points {
    int32_t count, width;
    int64_t *starts;
    int32_t *columns;
    float *values;
    int64_t start_capacity, column_capacity, value_capacity;
} mlb_points;

mlb_status mlb_points_append(mlb_points *self, mlb_context *context, mlb_vector point);
/* Lengthens the last point by a column beyond those that it has. */
mlb_status mlb_points_extend(mlb_points *self, mlb_context *context, int32_t column, float value);
/* Fills each column's sample variance. */
/* `weights` is NULL if all are 1. */
mlb_status mlb_points_variances(const mlb_points *self, mlb_context *context, const double *weights,
                                double *out);
void mlb_points_clear(mlb_points *self);

static inline mlb_vector mlb_points_get(const mlb_points *self, int32_t point)
{
    int64_t start = self->starts[point];
    return (mlb_vector){(int32_t)(self->starts[point + 1] - start), self->columns + start,
                        self->values + start};
}

static inline int64_t mlb_points_stored(const mlb_points *self)
{
    return self->count ? self->starts[self->count] : 0;
}

static inline double mlb_points_bytes(const mlb_points *self)
{
    return 8 * ((double)mlb_points_stored(self) + self->count);
}

/* `keep` is a flag per column, or NULL for all. */
double mlb_vector_squared_length(mlb_vector self, const bool *keep);

#endif
