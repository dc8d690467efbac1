/* Two faults that iterative stratification leaves: a label can miss a part because its rows went
 * with rarer labels, and parts drift from their sizes. */
#include <math.h>

#include "data/splitter.h"

/* Whether its part would still have rows, and every label that should reach it. */
static bool can_leave(const splitter *self, int32_t unit)
{
    int32_t part = self->part[unit];
    for (int64_t at = self->unit_labels.starts[unit]; at < self->unit_labels.starts[unit + 1];
         at++) {
        int32_t label = self->unit_labels.items[at];
        if (can_reach_every_part(self, label) && have(self, label)[part] == self->times[at])
            return false;
    }
    return self->part_rows[part] > self->size[unit];
}

static void move(splitter *self, int32_t unit, int32_t part)
{
    book(self, unit, self->part[unit], -1);
    book(self, unit, part, 1);
}

/* Brings `label` to a part that lacks it, and sends a unit of the same size back. */
static void mend_gap(splitter *self, int32_t label, int32_t part)
{
    const int32_t *units = mlb_group_members(&self->units_with, label);
    for (int32_t i = 0; i < mlb_group_size(&self->units_with, label); i++) {
        int32_t unit = units[i], donor = self->part[unit];
        if (!can_leave(self, unit))
            continue;
        move(self, unit, part);
        int32_t start = mlb_random_below(&self->random, self->units);
        for (int32_t step = 0; step < self->units; step++) {
            int32_t other = (int32_t)(((int64_t)start + step) % self->units);
            if (self->part[other] == part && self->size[other] == self->size[unit] &&
                can_leave(self, other)) {
                move(self, other, donor);
                break;
            }
        }
        return;
    }
}

/* The change in the sum over labels and parts of wish^2 / expected count. */
static double harm_of_move(const splitter *self, int32_t unit, int32_t to)
{
    int32_t from = self->part[unit];
    double harm = 0;
    for (int64_t at = self->unit_labels.starts[unit]; at < self->unit_labels.starts[unit + 1];
         at++) {
        int32_t label = self->unit_labels.items[at];
        double times = self->times[at];
        harm += times / self->positives[label] *
                ((times + 2 * label_wish_of(self, label, from)) / self->share[from] +
                 (times - 2 * label_wish_of(self, label, to)) / self->share[to]);
    }
    return harm;
}

/* The least harmful part to which a move would bring sizes nearer their shares, or -1. */
static int32_t best_destination(const splitter *self, int32_t unit, double *harm)
{
    double wish_to_beat = row_wish_of(self, self->part[unit]) + self->size[unit] + 1e-6;
    int32_t best = -1;
    for (int32_t p = 0; p < self->parts; p++) {
        if (row_wish_of(self, p) <= wish_to_beat || (best < 0 && !can_leave(self, unit)))
            continue;
        double candidate = harm_of_move(self, unit, p);
        if (best < 0 || candidate < *harm) {
            best = p;
            *harm = candidate;
        }
    }
    return best;
}

/* Harmless moves first; each pass then tolerates more, until no move would help the sizes. */
static mlb_status even_out_sizes(splitter *self, mlb_context *context)
{
    for (double tolerated = 0; !isinf(tolerated);) {
        MLB_CHECK(mlb_check_cancelled(context));
        double least_refused = INFINITY;
        bool moved = false;
        for (int32_t unit = 0; unit < self->units; unit++) {
            double harm = 0;
            int32_t to = best_destination(self, unit, &harm);
            if (to >= 0 && harm <= tolerated) {
                move(self, unit, to);
                moved = true;
            } else if (to >= 0) {
                least_refused = fmin(least_refused, harm);
            }
        }
        tolerated = fmax(2 * tolerated, moved && isinf(least_refused) ? 0 : least_refused);
    }
    return MLB_OK;
}

mlb_status mlb_splitter_refine(splitter *self, mlb_context *context)
{
    for (int32_t label = 0; label < self->labels; label++) {
        MLB_CHECK(mlb_check_cancelled(context));
        for (int32_t p = 0; can_reach_every_part(self, label) && p < self->parts; p++)
            if (have(self, label)[p] == 0)
                mend_gap(self, label, p);
    }
    return even_out_sizes(self, context);
}
