#include "support/naive.h"

static double *held_copy(const double *values, int32_t count)
{
    double *copy = SCRATCH(double, count);
    MLB_COPY(copy, values, count);
    return copy;
}

mlb_scaler fitted_scaler(sample training, mlb_scale scale)
{
    const mlb_dataset *data = sample_dataset(training, false);
    mlb_scaler scaler;
    OK(mlb_scaler_fit(&scaler, context, &data->features, data->schema, scale));
    mlb_scaler copy = {scaler.columns, held_copy(scaler.divisor, scaler.columns),
                       held_copy(scaler.ceiling, scaler.columns),
                       held_copy(scaler.fill, scaler.columns)};
    mlb_scaler_clear(&scaler);
    return copy;
}

double naive_distance(const mlb_scaler *scaler, const int32_t *levels, const double *a,
                      const double *b)
{
    double sum = 0;
    for (int32_t c = 0; c < scaler->columns; c++) {
        double x = isnan(a[c]) ? scaler->fill[c] : a[c], y = isnan(b[c]) ? scaler->fill[c] : b[c];
        if (isinf(scaler->divisor[c]))
            continue;
        double difference = levels[c] ? (double)(x != y) : (x - y) / scaler->divisor[c];
        sum += difference * difference;
    }
    return sum;
}

typedef struct {
    double distance;
    int32_t row;
} candidate;

static int compare_candidates(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    if (x->distance != y->distance)
        return x->distance < y->distance ? -1 : 1;
    return x->row - y->row;
}

int32_t *naive_neighbors(const mlb_scaler *scaler, sample references, sample queries,
                         bool skip_self, int32_t k)
{
    int32_t *lists = SCRATCH(int32_t, (int64_t)queries.rows * k);
    candidate *all = SCRATCH(candidate, references.rows);
    for (int32_t q = 0; q < queries.rows; q++) {
        size_t count = 0;
        for (int32_t r = 0; r < references.rows; r++)
            if (!skip_self || r != q)
                all[count++] =
                    (candidate){naive_distance(scaler, references.levels, value_at(queries, q, 0),
                                               value_at(references, r, 0)),
                                r};
        qsort(all, count, sizeof *all, compare_candidates);
        for (int32_t n = 0; n < k; n++)
            lists[q * k + n] = all[n].row;
    }
    return lists;
}
