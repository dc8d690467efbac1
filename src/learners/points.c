#include "learners/points.h"

#include "core/memory.h"

static mlb_status reserve_entries(mlb_points *self, mlb_context *context, int64_t count)
{
    MLB_CHECK(MLB_RESERVE(context, self->axes, self->axis_capacity, count));
    return MLB_RESERVE(context, self->values, self->value_capacity, count);
}

mlb_status mlb_points_append(mlb_points *self, mlb_context *context, mlb_vector point)
{
    int64_t start = mlb_points_stored(self);
    MLB_CHECK(MLB_RESERVE(context, self->starts, self->start_capacity, (int64_t)self->count + 2));
    MLB_CHECK(reserve_entries(self, context, start + point.count));
    MLB_COPY(self->axes + start, point.axes, point.count);
    MLB_COPY(self->values + start, point.values, point.count);
    self->starts[self->count++] = start;
    self->starts[self->count] = start + point.count;
    return MLB_OK;
}

mlb_status mlb_points_extend(mlb_points *self, mlb_context *context, int32_t axis, float value)
{
    int64_t end = mlb_points_stored(self);
    MLB_CHECK(reserve_entries(self, context, end + 1));
    self->axes[end] = axis;
    self->values[end] = value;
    self->starts[self->count]++;
    return MLB_OK;
}

mlb_status mlb_points_variances(const mlb_points *self, mlb_context *context, double *out)
{
    struct {
        double mean;
        int32_t stored;
    } *axes = NULL;
    int64_t entries = mlb_points_stored(self);
    MLB_CHECK(MLB_ALLOCATE(context, axes, self->width));
    for (int64_t e = 0; e < entries; e++) {
        axes[self->axes[e]].mean += self->values[e];
        axes[self->axes[e]].stored++;
    }
    for (int32_t a = 0; a < self->width; a++) {
        axes[a].mean /= self->count;
        out[a] = (self->count - axes[a].stored) * axes[a].mean * axes[a].mean;
    }
    for (int64_t e = 0; e < entries; e++) {
        double deviation = self->values[e] - axes[self->axes[e]].mean;
        out[self->axes[e]] += deviation * deviation;
    }
    for (int32_t a = 0; a < self->width; a++)
        out[a] /= MLB_MAX(1, self->count - 1);
    free(axes);
    return MLB_OK;
}

void mlb_points_clear(mlb_points *self)
{
    free(self->starts);
    free(self->axes);
    free(self->values);
    *self = (mlb_points){0};
}

double mlb_vector_squared_length(mlb_vector self, const bool *keep)
{
    double sum = 0;
    for (int32_t e = 0; e < self.count; e++)
        if (!keep || keep[self.axes[e]])
            sum += (double)self.values[e] * self.values[e];
    return sum;
}
