/* Three faults that iterative stratification leaves: common labels are uneven and rare ones can
 * miss a part, both because their rows went with rarer labels; and parts drift from their sizes. */
#include "split/refine.h"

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
    count_unit(self, unit, self->part[unit], -1);
    place(self, unit, part);
}

/* Brings `label` to a part that lacks it, and sends a unit of the same size back. */
static void mend_gap(splitter *self, int32_t label, int32_t part)
{
    const int32_t *units = mlb_ragged_items(&self->units_with, label);
    for (int32_t i = 0; i < mlb_ragged_size(&self->units_with, label); i++) {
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

/* Fills self->misfit_change, per part: how a move there would change the misfit, which is the sum
 * over labels and parts of shortfall^2 / expected count. Size counts as a label that every row has.
 */
static void weigh_moves(const splitter *self, int32_t unit)
{
    double *misfit_change = self->misfit_change, size = self->size[unit];
    /* The misfit is the sum of have^2 / expected count, less a constant. */
    double own_squares = size * size / self->rows;
    for (int32_t p = 0; p < self->parts; p++)
        misfit_change[p] = size / self->rows * self->part_rows[p];
    for (int64_t at = self->unit_labels.starts[unit]; at < self->unit_labels.starts[unit + 1];
         at++) {
        int32_t label = self->unit_labels.items[at];
        double weight = (double)self->times[at] / self->positives[label];
        own_squares += weight * self->times[at];
        for (int32_t p = 0; p < self->parts; p++)
            misfit_change[p] += weight * have(self, label)[p];
    }
    int32_t from = self->part[unit];
    double of_leaving = (own_squares - 2 * misfit_change[from]) / self->share[from];
    for (int32_t p = 0; p < self->parts; p++)
        misfit_change[p] = of_leaving + (own_squares + 2 * misfit_change[p]) / self->share[p];
}

/* The part to which a move harms least, or -1. With `for_size`, only a move that brings sizes
 * nearer their shares counts. */
static int32_t best_destination(const splitter *self, int32_t unit, bool for_size)
{
    double wish_to_beat = rows_wanted(self, self->part[unit]) + self->size[unit] + 1e-6;
    int32_t best = -1;
    for (int32_t p = 0; p < self->parts; p++) {
        if (p == self->part[unit] || (for_size && rows_wanted(self, p) <= wish_to_beat))
            continue;
        if (best < 0)
            weigh_moves(self, unit);
        if (best < 0 || self->misfit_change[p] < self->misfit_change[best])
            best = p;
    }
    return best;
}

static mlb_status even_out_labels(splitter *self, mlb_context *context)
{
    const int passes = 2; /* later ones gain little */
    const double rounding = 1e-12;
    bool any_labels = self->unit_labels.starts[self->units] > 0;
    for (int pass = 0; any_labels && pass < passes; pass++) {
        MLB_CHECK(mlb_check_cancelled(context));
        for (int32_t unit = 0; unit < self->units; unit++) {
            int32_t to = best_destination(self, unit, false);
            if (self->misfit_change[to] < -rounding && can_leave(self, unit))
                move(self, unit, to);
        }
    }
    return MLB_OK;
}

/* First the moves that do not raise the misfit. Each pass then allows a larger rise, until no move
 * would help the sizes. */
static mlb_status even_out_sizes(splitter *self, mlb_context *context)
{
    for (double tolerated = 0; !isinf(tolerated);) {
        MLB_CHECK(mlb_check_cancelled(context));
        double least_refused = INFINITY;
        bool moved = false;
        for (int32_t unit = 0; unit < self->units; unit++) {
            int32_t to = best_destination(self, unit, true);
            if (to < 0 || !can_leave(self, unit))
                continue;
            if (self->misfit_change[to] <= tolerated) {
                move(self, unit, to);
                moved = true;
            } else {
                least_refused = fmin(least_refused, self->misfit_change[to]);
            }
        }
        tolerated = fmax(2 * tolerated, moved && isinf(least_refused) ? 0 : least_refused);
    }
    return MLB_OK;
}

static bool swap_helps_sizes(const splitter *self, int32_t larger, int32_t smaller)
{
    int32_t from = self->part[larger], to = self->part[smaller];
    int32_t net = self->size[larger] - self->size[smaller];
    return net > 0 && rows_wanted(self, to) > rows_wanted(self, from) + net + 1e-6 &&
           (mlb_is_off_share(rows_wanted(self, from), self->share[from] * self->rows) ||
            mlb_is_off_share(rows_wanted(self, to), self->share[to] * self->rows));
}

/* Each unit is counted in its new part before the other is checked, so that it can supply the
 * labels that the other takes away. */
static bool can_swap(splitter *self, int32_t a, int32_t b)
{
    count_unit(self, a, self->part[b], 1);
    count_unit(self, b, self->part[a], 1);
    bool allowed = can_leave(self, a) && can_leave(self, b);
    count_unit(self, a, self->part[b], -1);
    count_unit(self, b, self->part[a], -1);
    return allowed;
}

/* With few groups no single move may help. Only sizes that are well off get a swap, since chasing
 * the last row would lead every seed to the same split. */
static void swap_groups(splitter *self)
{
    const int32_t few = 500;
    for (bool swapped = self->units < self->rows && self->units <= few; swapped;) {
        swapped = false;
        for (int32_t a = 0; a < self->units; a++) {
            for (int32_t b = 0; b < self->units; b++) {
                if (!swap_helps_sizes(self, a, b) || !can_swap(self, a, b))
                    continue;
                int32_t from = self->part[a];
                move(self, a, self->part[b]);
                move(self, b, from);
                swapped = true;
            }
        }
    }
}

mlb_status mlb_splitter_refine(splitter *self, mlb_context *context)
{
    for (int32_t label = 0; label < self->labels; label++) {
        MLB_CHECK(mlb_check_cancelled(context));
        for (int32_t p = 0; can_reach_every_part(self, label) && p < self->parts; p++)
            if (have(self, label)[p] == 0)
                mend_gap(self, label, p);
    }
    MLB_CHECK(even_out_labels(self, context));
    MLB_CHECK(even_out_sizes(self, context));
    swap_groups(self);
    return MLB_OK;
}
