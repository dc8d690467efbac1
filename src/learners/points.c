#include "learners/points.h"

#include "core/memory.h"

static mlb_status reserve_entries(mlb_points *self, mlb_context *context, int64_t count)
{
    MLB_CHECK(MLB_RESERVE(context, self->columns, self->column_capacity, count));
    return MLB_RESERVE(context, self->values, self->value_capacity, count);
}

mlb_status mlb_points_append(mlb_points *self, mlb_context *context, mlb_vector point)
{
    int64_t start = mlb_points_stored(self);
    MLB_CHECK(MLB_RESERVE(context, self->starts, self->start_capacity, (int64_t)self->count + 2));
    MLB_CHECK(reserve_entries(self, context, start + point.count));
    MLB_COPY(self->columns + start, point.columns, point.count);
    MLB_COPY(self->values + start, point.values, point.count);
    self->starts[self->count++] = start;
    self->starts[self->count] = start + point.count;
    return MLB_OK;
}

mlb_status mlb_points_extend(mlb_points *self, mlb_context *context, int32_t column, float value)
{
    int64_t end = mlb_points_stored(self);
    MLB_CHECK(reserve_entries(self, context, end + 1));
    self->columns[end] = column;
    self->values[end] = value;
    self->starts[self->count]++;
    return MLB_OK;
}

mlb_status mlb_points_variances(const mlb_points *self, mlb_context *context, const double *weights,
                                double *out)
{
    struct {
        double mean, stored;
    } *columns = NULL;
    double total = 0, lightest = 1;
    MLB_CHECK(MLB_ALLOCATE(context, columns, self->width));
    for (int32_t p = 0; p < self->count; p++) {
        double weight = weights ? weights[p] : 1;
        total += weight;
        lightest = MLB_MIN(lightest, weight);
        for (int64_t e = self->starts[p]; e < self->starts[p + 1]; e++) {
            columns[self->columns[e]].mean += weight * self->values[e];
            columns[self->columns[e]].stored += weight;
        }
    }
    for (int32_t a = 0; a < self->width; a++) {
        columns[a].mean /= total;
        out[a] = (total - columns[a].stored) * columns[a].mean * columns[a].mean;
    }
    for (int32_t p = 0; p < self->count; p++) {
        for (int64_t e = self->starts[p]; e < self->starts[p + 1]; e++) {
            double deviation = self->values[e] - columns[self->columns[e]].mean;
            out[self->columns[e]] += (weights ? weights[p] : 1) * (deviation * deviation);
        }
    }
    for (int32_t a = 0; a < self->width; a++)
        out[a] /= MLB_MAX(lightest, total - lightest);
    free(columns);
    return MLB_OK;
}

void mlb_points_clear(mlb_points *self)
{
    free(self->starts);
    free(self->columns);
    free(self->values);
    *self = (mlb_points){0};
}

double mlb_vector_squared_length(mlb_vector self, const bool *keep)
{
    double sum = 0;
    for (int32_t e = 0; e < self.count; e++)
        if (!keep || keep[self.columns[e]])
            sum += (double)self.values[e] * self.values[e];
    return sum;
}
