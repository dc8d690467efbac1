#include "classifiers/knn/votes.h"

#include "core/memory.h"

mlb_status mlb_votes_init(mlb_votes *self, mlb_context *context, const mlb_labels *labels)
{
    self->labels = labels;
    MLB_CHECK(MLB_ALLOCATE(context, self->counts, labels->count));
    return MLB_ALLOCATE(context, self->present, (int64_t)labels->count + 1);
}

void mlb_votes_take(mlb_votes *self, const mlb_neighbors *neighbors, int32_t row, int32_t k)
{
    int32_t *restrict counts = self->counts, *restrict present = self->present, found = 0;
    for (int32_t i = 0; i < self->present_count; i++)
        counts[present[i]] = 0;
    for (int32_t n = 0; n < k; n++) {
        mlb_labelset set = mlb_labels_row(self->labels, mlb_neighbors_of(neighbors, row)[n]);
        for (int32_t i = 0; i < set.count; i++) {
            present[found] = set.items[i];
            found += counts[set.items[i]]++ == 0;
        }
    }
    self->present_count = found;
}

void mlb_votes_clear(mlb_votes *self)
{
    free(self->counts);
    free(self->present);
}
