#include "classifiers/knn/votes.h"

#include "core/memory.h"

mlb_status mlb_votes_init(mlb_votes *self, mlb_context *context, const mlb_targets *targets)
{
    int64_t labels = targets->positives.count;
    self->targets = targets;
    if (mlb_targets_have_unknown(targets)) {
        MLB_CHECK(MLB_ALLOCATE(context, self->abstaining, labels));
        MLB_CHECK(MLB_ALLOCATE(context, self->shares, labels));
        MLB_CHECK(MLB_ALLOCATE(context, self->totals, 2 * labels));
        mlb_targets_weigh_labels(targets, self->totals, self->totals + labels);
    }
    MLB_CHECK(MLB_ALLOCATE(context, self->counts, labels));
    return MLB_ALLOCATE(context, self->present, labels + 1);
}

/* A half goes towards k / 2, so that on and off are treated alike. */
static int32_t count_for(double share, int32_t k)
{
    return (int32_t)lround(share * k + (share < 0.5 ? 1e-9 : -1e-9));
}

static void allow_for_unknown(mlb_votes *self, const int32_t *neighbors, int32_t k)
{
    const double *on = self->totals, *known = on + self->targets->positives.count;
    for (int32_t n = 0; n < k; n++) {
        mlb_labelset unknown = mlb_targets_unknown(self->targets, neighbors[n]);
        for (int32_t i = 0; i < unknown.count; i++)
            self->abstaining[unknown.items[i]]++;
    }
    for (int32_t i = 0; i < self->present_count; i++) {
        int32_t label = self->present[i];
        self->shares[label] = (double)self->counts[label] / (k - self->abstaining[label]);
        self->counts[label] = count_for(self->shares[label], k);
    }
    for (int32_t n = 0; n < k; n++) {
        mlb_labelset unknown = mlb_targets_unknown(self->targets, neighbors[n]);
        for (const int32_t *label = unknown.items; label < unknown.items + unknown.count; label++) {
            if (self->abstaining[*label] == k && on[*label] > 0) {
                self->counts[*label] = count_for(on[*label] / known[*label], k);
                self->shares[*label] = (double)self->counts[*label] / k;
                self->present[self->present_count] = *label;
                self->present_count += self->counts[*label] > 0;
            }
            self->abstaining[*label] = 0;
        }
    }
}

void mlb_votes_take(mlb_votes *self, const mlb_neighbors *neighbors, int32_t row, int32_t k)
{
    int32_t *restrict counts = self->counts, *restrict present = self->present, found = 0;
    for (int32_t i = 0; i < self->present_count; i++)
        counts[present[i]] = 0;
    for (int32_t n = 0; n < k; n++) {
        mlb_labelset set =
            mlb_labels_row(&self->targets->positives, mlb_neighbors_of(neighbors, row)[n]);
        for (int32_t i = 0; i < set.count; i++) {
            present[found] = set.items[i];
            found += counts[set.items[i]]++ == 0;
        }
    }
    self->present_count = found;
    if (self->shares)
        allow_for_unknown(self, mlb_neighbors_of(neighbors, row), k);
}

void mlb_votes_clear(mlb_votes *self)
{
    free(self->counts);
    free(self->present);
    free(self->abstaining);
    free(self->shares);
    free(self->totals);
}
