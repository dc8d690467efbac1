/* The state of a split, for the first assignment and for refining it. A unit is a group, or a row
 * if there are no groups. */
#ifndef MLB_SPLIT_SPLITTER_H
#define MLB_SPLIT_SPLITTER_H

#include <math.h>

#include "core/random.h"
#include "data/labels.h"

typedef struct {
    int32_t parts, units, labels;
    mlb_random random;
    double *share;         /* per part, summing to 1 */
    double *misfit_change; /* per part: how moving one unit there would change the misfit */
    int32_t *group_of;     /* per unit; units are numbered in the order in which they are dealt */
    int32_t *size;         /* per unit, in rows */
    int32_t *part;         /* per unit */
    /* The labels of each unit, and in how many of its rows each is on. */
    mlb_labels unit_labels;
    int32_t *times;
    mlb_ragged units_with; /* per label */
    int32_t *positives;    /* per label, in rows */
    int32_t *rows_left;    /* per label: positives not yet placed */
    int32_t *units_left;
    int32_t *have;      /* labels x parts, in rows */
    int32_t *part_rows; /* per part */
    int32_t rows, unplaced, empty_parts;
} splitter;

static inline int32_t *have(const splitter *self, int32_t label)
{
    return self->have + (int64_t)label * self->parts;
}

/* Adds the unit to a part's counts (sign 1) or takes it out again (sign -1). */
static inline void count_unit(splitter *self, int32_t unit, int32_t part, int32_t sign)
{
    for (int64_t at = self->unit_labels.starts[unit]; at < self->unit_labels.starts[unit + 1];
         at++) {
        int32_t label = self->unit_labels.items[at];
        have(self, label)[part] += sign * self->times[at];
        self->rows_left[label] -= sign * self->times[at];
        self->units_left[label] -= sign;
    }
    self->empty_parts -= self->part_rows[part] == 0;
    self->part_rows[part] += sign * self->size[unit];
    self->empty_parts += self->part_rows[part] == 0;
    self->unplaced -= sign;
}

static inline void place(splitter *self, int32_t unit, int32_t part)
{
    count_unit(self, unit, part, 1);
    self->part[unit] = part;
}

static inline bool can_reach_every_part(const splitter *self, int32_t label)
{
    return mlb_ragged_size(&self->units_with, label) >= self->parts;
}

/* How many more rows the part should get, of all rows or of those with a label. */
static inline double rows_wanted(const splitter *self, int32_t part)
{
    return self->share[part] * self->rows - self->part_rows[part];
}

static inline double positives_wanted(const splitter *self, int32_t label, int32_t part)
{
    return self->share[part] * self->positives[label] - have(self, label)[part];
}

/* Whether a part misses its wanted size by enough to matter: over a tenth, and over one row. */
static inline bool mlb_is_off_share(double miss, double wanted)
{
    return fabs(miss) > fmax(1, wanted / 10);
}

#endif
