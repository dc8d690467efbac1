#include "resamplers/minority.h"

#include "core/memory.h"

enum { CUT_MEAN, CUT_MEDIAN };
const char *const mlb_cut_names[] = {"mean", "median", NULL};

mlb_status mlb_minority_find(mlb_minority *self, const mlb_resampling *run)
{
    const mlb_labels *labels = &run->input->targets.positives;
    *self = (mlb_minority){0};
    MLB_CHECK(mlb_imbalance_measure(&self->imbalance, run->context, labels));
    MLB_CHECK(MLB_ALLOCATE(run->context, self->is_minority, labels->count));
    self->cut = mlb_arguments_integer(run->arguments, "cut") == CUT_MEDIAN
                    ? self->imbalance.median_ratio
                    : self->imbalance.mean_ratio;
    for (int32_t l = 0; l < labels->count; l++) {
        self->is_minority[l] = mlb_clearly_above(self->imbalance.ratio[l], self->cut);
        self->count += self->is_minority[l];
    }
    return MLB_OK;
}

int32_t mlb_minority_among(const mlb_minority *self, mlb_labelset set)
{
    int32_t count = 0;
    for (int32_t i = 0; i < set.count; i++)
        count += self->is_minority[set.items[i]];
    return count;
}

void mlb_minority_clear(mlb_minority *self)
{
    mlb_imbalance_clear(&self->imbalance);
    free(self->is_minority);
}
