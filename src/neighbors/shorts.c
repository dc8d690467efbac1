#include "neighbors/shorts.h"

#include <math.h>

/* Keys reach twice the square of this. With the offset of two padding rows they fit 31 bits. */
#define LONGEST_POINT 21000.0
#define PADDING_OFFSET 1000000000U

/* Rounding moves a point near the centre as much as the farthest, whereas a float's error shrinks
 * with the point. Points that are small beside that error have many candidates to measure in
 * double. */
enum { BLURRED_BELOW_LONGEST_BY = 12, ONE_BLURRED_IN = 20 };

double mlb_shorts_scale(const mlb_packed *const sets[2], int32_t depth, bool forced)
{
    double largest = 0;
    int64_t blurred = 0, count = 0;
    for (int set = 0; set < 2; set++)
        for (int32_t row = 0; row < sets[set]->count; row++)
            largest = MLB_MAX(largest, sets[set]->offsets[row].real);
    double least = largest / (BLURRED_BELOW_LONGEST_BY * BLURRED_BELOW_LONGEST_BY);
    for (int set = 0; set < 2; set++)
        for (int32_t row = 0; row < sets[set]->count; row++, count++)
            blurred += sets[set]->offsets[row].real < least;
    /* Rounding may lengthen a point by half a unit on each column. */
    double room = LONGEST_POINT - sqrt(depth);
    bool worthwhile = forced || blurred * ONE_BLURRED_IN <= count;
    return worthwhile && largest >= 1 ? room / sqrt(2 * largest) : 0;
}

typedef struct {
    float moved[MLB_WIDEST_PANEL]; /* squared */
    uint32_t lengths[MLB_WIDEST_PANEL];
    uint32_t pairs[MLB_WIDEST_PANEL];
} panel_sums;

/* Shifts one column of a panel's rows into their pairs. */
static void round_column(panel_sums *restrict sums, const mlb_cell *restrict cells, int32_t panel,
                         float scale)
{
    const float rounder = 0x1.8p23F; /* adding it leaves no fraction */
    for (int32_t r = 0; r < panel; r++) {
        float exact = cells[r].real * scale, whole = (exact + rounder) - rounder;
        int32_t value = (int32_t)whole;
        sums->moved[r] += (exact - whole) * (exact - whole);
        sums->lengths[r] += (uint32_t)(value * value);
        sums->pairs[r] = sums->pairs[r] << 16 | ((uint32_t)value & 0xffff);
    }
}

double mlb_shorts_round(mlb_packed *self, int32_t depth, int32_t panel, double scale)
{
    const mlb_cell *from = self->cells;
    mlb_cell *to = self->cells;
    float farthest = 0;
    for (int32_t first = 0; first < self->padded; first += panel) {
        panel_sums sums = {0};
        for (int32_t column = 0; column < depth; column++, from += panel) {
            round_column(&sums, from, panel, (float)scale);
            if (column % 2 == 0 && column + 1 < depth)
                continue;
            for (int32_t r = 0; r < panel; r++) {
                (to++)->bits = sums.pairs[r];
                sums.pairs[r] = 0;
            }
        }
        for (int32_t r = 0; r < panel; r++) {
            farthest = MLB_MAX(farthest, sums.moved[r]);
            self->offsets[first + r].bits =
                first + r < self->count ? sums.lengths[r] / 2 : PADDING_OFFSET;
        }
    }
    /* With the error of those float sums, and of the float coordinates and their scaling. */
    return sqrt(farthest * (1 + depth * 0x1p-22)) + LONGEST_POINT * 0x1p-22;
}
