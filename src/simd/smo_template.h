/* The two passes of an SMO step, written once for every vector width. Each looks for the first row
 * with the largest key: it finds that row's panel, and then computes the panel's keys again. */
#include "simd/vectors_template.h"

/* Per lane, the largest key so far and where its panel starts. */
typedef struct {
    reals key;
    words start;
} leader;

INLINE TARGET void challenge(leader *self, reals key, words start)
{
    self->start = where_above(key, self->key, start, self->start);
    self->key = larger(key, self->key);
}

INLINE TARGET int64_t leading_panel(leader self, float best, int64_t length)
{
    if (length == MLB_GRAM_PANEL)
        return 0;
    return least_lane(where_above(spread(best), self.key, ~(words){0}, self.start));
}

/* A kernel row is seldom in the nearer caches, and ends before the hardware would fetch ahead. */
INLINE void prefetch_panel(const float *row, int64_t first, int64_t length)
{
    int64_t ahead = first + 8 * (int64_t)MLB_GRAM_PANEL;
    if (ahead < length) {
        __builtin_prefetch(row + ahead);
        __builtin_prefetch(row + ahead + MLB_GRAM_PANEL / 2);
    }
}

/* `reaching` has a bit for each of the panel's rows that has the best key. */
INLINE int32_t first_of(int64_t panel, uint32_t reaching)
{
    return reaching ? (int32_t)panel + __builtin_ctz(reaching) : -1;
}

INLINE TARGET mlb_smo_choice update_residuals(const mlb_smo_arrays arrays, int64_t length,
                                              const float *a, const float *b, float step)
{
    leader lead = {spread(-INFINITY), {0}};
    words start = {0};
    for (int64_t first = 0; first < length; first += MLB_GRAM_PANEL, start += MLB_GRAM_PANEL) {
        reals most = {0};
        prefetch_panel(b, first, length);
        UNROLLED
        for (int64_t part = 0; part < MLB_GRAM_PANEL; part += LANES) {
            int64_t at = first + part;
            reals residual = subtract_product(load_reals(arrays.residuals + at), spread(step),
                                              load_reals(a + at) - load_reals(b + at));
            store_reals(arrays.residuals + at, residual);
            reals key = residual + load_reals(arrays.rising + at);
            most = part ? larger(key, most) : key;
        }
        challenge(&lead, most, start);
    }
    float best = largest_lane(lead.key);
    int64_t panel = leading_panel(lead, best, length);
    uint32_t reaching = 0;
    UNROLLED
    for (int64_t part = 0; part < MLB_GRAM_PANEL; part += LANES)
        reaching |= lanes_within(spread(best), load_reals(arrays.residuals + panel + part) +
                                                   load_reals(arrays.rising + panel + part))
                    << part;
    return (mlb_smo_choice){best > -INFINITY ? first_of(panel, reaching) : -1, best};
}

/* A single panel gets its own copy of each pass, in which the keys are computed only once. */
static TARGET mlb_smo_choice smo_step(const mlb_smo_arrays *given, const float *a, const float *b,
                                      float step)
{
    return given->length == MLB_GRAM_PANEL ? update_residuals(*given, MLB_GRAM_PANEL, a, b, step)
                                           : update_residuals(*given, given->length, a, b, step);
}

/* A riser, and what its possible partners need of it. */
typedef struct {
    reals residual, diagonal;
    const float *row;
    mlb_smo_arrays arrays;
} pairing;

INLINE TARGET reals gaps_at(const pairing *self, int64_t at)
{
    return self->residual -
           (load_reals(self->arrays.residuals + at) + load_reals(self->arrays.falling + at));
}

/* Second-order selection (Fan, Chen and Lin 2005): the gain is gap^2 / curvature. The estimate is
 * in proportion to its root. Halving a float's exponent gives 1 / root within 4%, and does so alike
 * on every CPU. */
INLINE TARGET reals gains_at(const pairing *self, int64_t at, bool estimated)
{
    reals between = load_reals(self->row + at);
    if (estimated)
        return gaps_at(self, at) * (reals)(0x5f3759dfU - ((words)(1 - between) >> 1));
    reals gap = larger(gaps_at(self, at), spread(0));
    reals curvature = subtract_product(self->diagonal + load_reals(self->arrays.diagonal + at),
                                       spread(2), between);
    return gap * gap / larger(curvature, spread(MLB_LEAST_CURVATURE));
}

INLINE TARGET int32_t best_partner(const pairing *self, int64_t length, bool estimated)
{
    leader lead = {{0}, {0}};
    words start = {0};
    for (int64_t first = 0; first < length; first += MLB_GRAM_PANEL, start += MLB_GRAM_PANEL) {
        prefetch_panel(self->row, first, length);
        reals most = gains_at(self, first, estimated);
        UNROLLED
        for (int64_t part = LANES; part < MLB_GRAM_PANEL; part += LANES)
            most = larger(gains_at(self, first + part, estimated), most);
        challenge(&lead, most, start);
    }
    float best = largest_lane(lead.key);
    int64_t panel = leading_panel(lead, best, length);
    uint32_t reaching = 0;
    UNROLLED
    for (int64_t part = 0; part < MLB_GRAM_PANEL; part += LANES)
        reaching |= lanes_within(spread(best), gains_at(self, panel + part, estimated)) << part;
    return best > 0 ? first_of(panel, reaching) : -1;
}

static TARGET mlb_smo_choice smo_partner(const mlb_smo_arrays *given, int32_t riser,
                                         const float *row)
{
    const pairing self = {spread(given->residuals[riser]), spread(given->diagonal[riser]), row,
                          *given};
    int32_t partner = given->length == MLB_GRAM_PANEL ? best_partner(&self, MLB_GRAM_PANEL, false)
                      : given->estimates_gains        ? best_partner(&self, given->length, true)
                                                      : best_partner(&self, given->length, false);
    float gap = partner < 0 ? 0 : given->residuals[riser] - given->residuals[partner];
    if (gap >= MLB_SMO_TOLERANCE)
        return (mlb_smo_choice){partner, gap};
    reals widest = {0};
    for (int64_t at = 0; at < given->length; at += LANES)
        widest = larger(gaps_at(&self, at), widest);
    return (mlb_smo_choice){partner, largest_lane(widest)};
}
