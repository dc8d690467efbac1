/* A pass of dual coordinate descent, one problem to a lane, written once for every vector width.
 * learners/linear/dual_descent.h has the problem. */
#include <float.h>

#include "simd/vectors_template.h"

enum { DUAL_PARTS = MLB_DUAL_LANES / LANES, MOST_ROW_STEPS = 20, ROWS_AHEAD = 4 };

/* Over-relaxation: a step takes a row's squared length as this share of what it is. Any share above
 * a half still descends. An accelerated lane goes without, since its momentum would overshoot. */
#define LENGTH_SHARE 0.65F

/* Negated where `signs` is negative. */
INLINE TARGET reals signed_as(reals values, reals signs)
{
    return (reals)((words)values ^ ((words)signs & 0x80000000U));
}

INLINE TARGET reals pick_above(reals a, reals b, reals yes, reals no)
{
    return (reals)where_above(a, b, (words)yes, (words)no);
}

/* One row in some lanes, with signs as if it were positive. */
typedef struct {
    reals cost, dual, logit, margin;
    reals gap; /* a result: about what the row added to the duality gap before its step */
} coordinate;

/* At the optimum, dual = 2 cost max(0, 1 - margin). */
INLINE TARGET void hinge_step(coordinate *self, reals length, reals running)
{
    reals bend = 2 * self->cost, stiffness = 1 + length * bend;
    reals excess = bend * (1 - self->margin) - self->dual;
    reals dual = larger(self->dual + excess * (running / stiffness), spread(0));
    self->gap = (dual - self->dual) * excess * (stiffness / larger(2 * bend, spread(1e-30F)));
    self->dual = dual;
}

/* At the optimum, dual = cost / (1 + exp(logit)) with logit = margin. Newton's method finds the
 * logit. It cannot diverge if no step crosses 0, where the sigmoid changes from convex to concave.
 */
INLINE TARGET void logistic_step(coordinate *self, reals length, reals running)
{
    const reals near = spread(0.5F), zero = spread(0);
    const reals first_dual = self->dual, first_excess = self->margin - self->logit;
    reals bend = self->dual * (1 - self->dual * (1 / larger(self->cost, spread(1e-30F))));
    reals moving = pick_above(self->cost, zero, running, zero);
    for (int step = 0; step < MOST_ROW_STEPS; step++) {
        reals excess = self->margin + length * (self->dual - first_dual) - self->logit;
        reals move = excess * (moving / (1 + length * bend)), logit = self->logit + move;
        logit = pick_above(zero, logit * self->logit, zero, logit);
        reals tail = exponential(-magnitude(logit)), share = 1 / (1 + tail);
        reals lesser = self->cost * tail * share;
        self->dual = pick_above(moving, zero, pick_above(logit, zero, lesser, self->cost * share),
                                self->dual);
        bend = pick_above(moving, zero, lesser * share, bend);
        self->logit = logit;
        if (!lanes_within(near, magnitude(move)))
            break;
        moving = pick_above(near, magnitude(move), zero, moving);
    }
    self->gap = magnitude((self->dual - first_dual) * first_excess) * (1 + length * bend) / 2;
}

/* Without the constant, which is the row's last entry. Two sums, so that an addition need not wait
 * for the last. */
INLINE TARGET void row_times_weights(const mlb_dual_pass *pass, int32_t row, reals out[DUAL_PARTS])
{
    const mlb_lane_rows *x = &pass->x;
    reals sums[2][DUAL_PARTS] = {{{0}}};
    int64_t entry = x->starts[row], end = x->starts[row + 1] - 1;
    for (; entry + 1 < end; entry += 2) {
        UNROLLED
        for (int s = 0; s < 2; s++) {
            const float *weights = pass->weights + (int64_t)x->columns[entry + s] * MLB_DUAL_LANES;
            UNROLLED
            for (int64_t p = 0; p < DUAL_PARTS; p++)
                sums[s][p] = add_product(sums[s][p], spread(x->values[entry + s]),
                                         load_reals(weights + p * LANES));
        }
    }
    const float *last = pass->weights + (int64_t)x->columns[entry] * MLB_DUAL_LANES;
    float value = entry < end ? x->values[entry] : 0;
    UNROLLED
    for (int64_t p = 0; p < DUAL_PARTS; p++)
        out[p] = add_product(sums[0][p], spread(value), load_reals(last + p * LANES)) + sums[1][p];
}

INLINE TARGET void add_entry(const mlb_dual_pass *pass, int64_t entry,
                             const reals changes[DUAL_PARTS], bool masked)
{
    int32_t column = pass->x.columns[entry];
    float *weights = pass->weights + (int64_t)column * MLB_DUAL_LANES;
    reals value = spread(pass->x.values[entry]);
    UNROLLED
    for (int64_t p = 0; p < DUAL_PARTS; p++) {
        reals change = changes[p];
        if (masked)
            change = (reals)((integers)change &
                             ((integers)load_reals(pass->column_ends + p * LANES) > column));
        store_reals(weights + p * LANES,
                    add_product(load_reals(weights + p * LANES), value, change));
    }
}

INLINE TARGET void add_to_weights(const mlb_dual_pass *pass, int32_t row,
                                  const reals changes[DUAL_PARTS])
{
    int64_t first = pass->x.starts[row], end = pass->x.starts[row + 1] - 1;
    while (end > first && pass->x.columns[end - 1] >= pass->least_column_end)
        add_entry(pass, --end, changes, true);
    for (int64_t entry = first; entry < end; entry++)
        add_entry(pass, entry, changes, false);
}

/* The rows come in random order, so each thing is asked for once its address is known. */
INLINE void prefetch_rows(const mlb_dual_pass *pass, int32_t place)
{
    const mlb_lane_rows *x = &pass->x;
    if (place + 2 * ROWS_AHEAD >= x->count)
        return;
    int32_t far = x->rows[place + 2 * ROWS_AHEAD], row = x->rows[place + ROWS_AHEAD];
    __builtin_prefetch(x->starts + far);
    __builtin_prefetch(pass->lengths + far);
    __builtin_prefetch(pass->rows[row].costs);
    __builtin_prefetch(pass->rows[row].duals);
    if (pass->logistic)
        __builtin_prefetch(pass->rows[row].logits);
    UNROLLED
    for (int64_t line = 0; line < 3; line++) {
        int64_t entry = MLB_MIN(x->starts[row] + 16 * line, x->starts[row + 1] - 1);
        __builtin_prefetch(x->columns + entry);
        __builtin_prefetch(x->values + entry);
    }
    if (pass->wide) {
        row = x->rows[place + 1];
        for (int64_t entry = x->starts[row], end = x->starts[row + 1]; entry < end; entry++)
            __builtin_prefetch(pass->weights + (int64_t)x->columns[entry] * MLB_DUAL_LANES);
    }
}

static TARGET void descend_dual(mlb_dual_pass *given)
{
    const mlb_dual_pass pass = *given;
    reals gaps[DUAL_PARTS] = {{0}}, totals[DUAL_PARTS] = {{0}}, balances[DUAL_PARTS];
    memcpy(balances, pass.balances, sizeof balances);
    for (int32_t place = 0; place < pass.x.count; place++) {
        int32_t row = pass.x.rows[place];
        mlb_dual_row *state = &pass.rows[row];
        reals margins[DUAL_PARTS], changes[DUAL_PARTS];
        uint32_t changed = 0;
        row_times_weights(&pass, row, margins);
        prefetch_rows(&pass, place);
        UNROLLED
        for (int64_t p = 0; p < DUAL_PARTS; p++) {
            reals cost = load_reals(state->costs + p * LANES),
                  dual = load_reals(state->duals + p * LANES),
                  running = load_reals(pass.running + p * LANES);
            reals freedom = load_reals(pass.freedoms + p * LANES),
                  intercept = load_reals(pass.centres + p * LANES) + freedom * balances[p],
                  share = load_reals(pass.shares + p * LANES);
            reals length = (pass.lengths[row] * share + freedom) *
                           pick_above(spread(1), share, spread(1), spread(LENGTH_SHARE));
            coordinate own = {magnitude(cost), dual,
                              .margin = signed_as(margins[p] + intercept, cost)};
            if (pass.logistic) {
                own.logit = load_reals(state->logits + p * LANES);
                logistic_step(&own, length, running);
                store_reals(state->logits + p * LANES, own.logit);
            } else {
                hinge_step(&own, length, running);
            }
            store_reals(state->duals + p * LANES, own.dual);
            gaps[p] += own.gap;
            totals[p] += own.dual;
            changes[p] = signed_as(own.dual - dual, cost);
            balances[p] += changes[p];
            changes[p] *= share;
            changed |= lanes_within(spread(FLT_MIN), magnitude(changes[p]));
        }
        if (changed)
            add_to_weights(&pass, row, changes);
    }
    memcpy(given->balances, balances, sizeof balances);
    memcpy(given->gaps, gaps, sizeof gaps);
    memcpy(given->totals, totals, sizeof totals);
}
