#include "measures/imbalance.h"

#include <math.h>

#include "core/memory.h"
#include "core/sort.h"

mlb_status mlb_imbalance_measure(mlb_imbalance *self, mlb_context *context,
                                 const mlb_labels *labels)
{
    double *sorted = NULL;
    *self = (mlb_imbalance){.mean_ratio = NAN, .median_ratio = NAN};
    MLB_CHECK(MLB_ALLOCATE(context, self->positives, labels->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->ratio, labels->count));
    MLB_CHECK(MLB_ALLOCATE(context, sorted, labels->count));
    mlb_labels_count(labels, self->positives);
    for (int32_t l = 0; l < labels->count; l++)
        self->most_positives = MLB_MAX(self->most_positives, self->positives[l]);
    int32_t occurring = 0;
    double sum = 0;
    for (int32_t l = 0; l < labels->count; l++) {
        self->ratio[l] = NAN;
        if (self->positives[l] == 0)
            continue;
        self->ratio[l] = (double)self->most_positives / self->positives[l];
        sorted[occurring++] = self->ratio[l];
        sum += self->ratio[l];
    }
    if (occurring > 0) {
        mlb_sort_reals(sorted, occurring);
        self->mean_ratio = sum / occurring;
        self->median_ratio = (sorted[(occurring - 1) / 2] + sorted[occurring / 2]) / 2;
    }
    free(sorted);
    return MLB_OK;
}

void mlb_imbalance_clear(mlb_imbalance *self)
{
    free(self->positives);
    free(self->ratio);
    *self = (mlb_imbalance){0};
}

double mlb_imbalance_scumble(const mlb_imbalance *self, mlb_labelset set)
{
    if (set.count < 2)
        return 0;
    /* Relative to the first label, so that equal ratios give exactly 0. */
    double sum = 0, log_sum = 0;
    for (int32_t i = 0; i < set.count; i++) {
        double relative = self->ratio[set.items[i]] / self->ratio[set.items[0]];
        sum += relative;
        log_sum += log(relative);
    }
    return fmax(0, 1 - exp(log_sum / set.count) / (sum / set.count));
}

double mlb_imbalance_mean_scumble(const mlb_imbalance *self, const mlb_labels *labels)
{
    /* A running mean stays exact while all rows agree, however many they are. */
    double mean = 0;
    for (int32_t row = 0; row < labels->rows; row++)
        mean += (mlb_imbalance_scumble(self, mlb_labels_row(labels, row)) - mean) / (row + 1);
    return mean;
}
