/* The lists that a search returns. */
#include "core/memory.h"
#include "neighbors/neighbors.h"

mlb_status mlb_neighbors_allocate(mlb_context *context, int32_t rows, int32_t k, mlb_neighbors *out)
{
    int64_t cells = (int64_t)rows * k;
    *out = (mlb_neighbors){.rows = rows, .k = k};
    MLB_CHECK(MLB_ALLOCATE(context, out->indices, cells));
    MLB_CHECK(MLB_ALLOCATE(context, out->distances, cells));
    for (int64_t cell = 0; cell < cells; cell++) {
        out->indices[cell] = INT32_MAX;
        out->distances[cell] = INFINITY;
    }
    return MLB_OK;
}

mlb_status mlb_neighbors_prefix(const mlb_neighbors *self, mlb_context *context, int32_t k,
                                mlb_neighbors *out)
{
    MLB_CHECK(mlb_neighbors_allocate(context, self->rows, k, out));
    out->path = self->path;
    for (int64_t row = 0; row < self->rows; row++) {
        MLB_COPY(out->indices + row * k, self->indices + row * self->k, k);
        MLB_COPY(out->distances + row * k, self->distances + row * self->k, k);
    }
    return MLB_OK;
}

void mlb_neighbors_offer(mlb_neighbors *self, int32_t row, int32_t reference, double distance)
{
    int32_t *indices = self->indices + (int64_t)row * self->k;
    double *distances = self->distances + (int64_t)row * self->k;
    int32_t at = self->k;
    while (at > 0 && (distance < distances[at - 1] ||
                      (distance == distances[at - 1] && reference < indices[at - 1]))) {
        if (at < self->k) {
            indices[at] = indices[at - 1];
            distances[at] = distances[at - 1];
        }
        at--;
    }
    if (at < self->k) {
        indices[at] = reference;
        distances[at] = distance;
    }
}

void mlb_neighbors_include_self(mlb_neighbors *self)
{
    for (int32_t row = 0; row < self->rows; row++)
        mlb_neighbors_offer(self, row, row, 0);
}

void mlb_neighbors_clear(mlb_neighbors *self)
{
    free(self->indices);
    free(self->distances);
    *self = (mlb_neighbors){0};
}
