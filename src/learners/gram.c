#include "learners/gram.h"

#include <math.h>

#include "core/memory.h"
#include "core/parallel.h"

enum { WORD = 32, COLUMNS_AT_ONCE = 4 };

/* A packed row is short, or at most four times the size of the sparse one. */
mlb_gram_form mlb_gram_choose(const mlb_points *points, bool may_pack_bits)
{
    int64_t stored = mlb_points_stored(points);
    double room = MLB_MAX(32, 8.0 * (double)stored / MLB_MAX(1, points->count));
    for (int64_t e = 0; may_pack_bits && e < stored; e++)
        may_pack_bits = points->values[e] == 1;
    if (may_pack_bits && mlb_divide_up(points->width, WORD) <= room)
        return MLB_GRAM_BITS;
    return points->width <= room ? MLB_GRAM_DENSE : MLB_GRAM_INVERTED;
}

/* Writes a point into cells that are `step` apart, or wipes it from them. */
static void scatter(mlb_gram_form form, mlb_vector point, bool wipe, int64_t step, mlb_cell *cells)
{
    for (int32_t e = 0; e < point.count; e++) {
        int32_t column = point.columns[e];
        if (form == MLB_GRAM_DENSE)
            cells[column * step].real = wipe ? 0 : point.values[e];
        else if (wipe)
            cells[column / WORD * step].bits = 0;
        else
            cells[column / WORD * step].bits |= 1U << column % WORD;
    }
}

/* A column that most members have is stored whole, zeros and all, so that it is read without its
 * postings. Its length then tells it from the others. */
static mlb_status invert(mlb_gram *self, mlb_context *context)
{
    int32_t width = self->points->width;
    mlb_status status = MLB_OK;
    bool *whole = NULL;
    MLB_TRY(MLB_ALLOCATE(context, whole, width));
    MLB_TRY(MLB_ALLOCATE(context, self->starts, (int64_t)width + 2));
    for (int32_t m = 0; m < self->count; m++) {
        mlb_vector point = mlb_gram_member(self, m);
        for (int32_t e = 0; e < point.count; e++)
            self->starts[point.columns[e] + 2]++;
    }
    for (int32_t column = 0; column < width; column++) {
        int64_t cells = self->starts[column + 2];
        whole[column] = 2 * cells > self->count;
        self->starts[column + 2] = self->starts[column + 1] + (whole[column] ? self->count : cells);
    }
    MLB_TRY(MLB_ALLOCATE(context, self->postings, self->starts[width + 1]));
    MLB_TRY(MLB_ALLOCATE(context, self->cells, self->starts[width + 1]));
    for (int32_t m = 0; m < self->count; m++) {
        mlb_vector point = mlb_gram_member(self, m);
        for (int32_t e = 0; e < point.count; e++) {
            int64_t *next = &self->starts[point.columns[e] + 1],
                    place = whole[point.columns[e]] ? *next + m : (*next)++;
            self->postings[place] = m;
            self->cells[place].real = point.values[e];
        }
    }
    for (int32_t column = 0; column < width; column++)
        self->starts[column + 1] += whole[column] ? self->count : 0;
cleanup:
    free(whole);
    return status;
}

mlb_status mlb_gram_pack(mlb_gram *self, mlb_context *context)
{
    if (self->form == MLB_GRAM_INVERTED)
        return invert(self, context);
    self->depth = mlb_divide_up(self->points->width, self->form == MLB_GRAM_BITS ? WORD : 1);
    int64_t cells = mlb_padded_length(self->count) * self->depth;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->cells, cells));
    MLB_ZERO(self->cells, cells);
    for (int32_t m = 0; m < self->count; m++) {
        int64_t first = (int64_t)(m - m % MLB_GRAM_PANEL) * self->depth + m % MLB_GRAM_PANEL;
        scatter(self->form, mlb_gram_member(self, m), false, MLB_GRAM_PANEL, self->cells + first);
    }
    return MLB_OK;
}

void mlb_gram_clear(mlb_gram *self)
{
    free(self->cells);
    free(self->starts);
    free(self->postings);
    *self = (mlb_gram){0};
}

static double distance_from_origin(const mlb_gram *gram, mlb_vector point, const bool *keep)
{
    if (gram->term != MLB_ABSOLUTE_GAP)
        return mlb_vector_squared_length(point, keep);
    double sum = 0;
    for (int32_t e = 0; e < point.count; e++)
        if (!keep || keep[point.columns[e]])
            sum += fabsf(point.values[e]);
    return sum;
}

mlb_status mlb_column_mask_init(mlb_column_mask *self, mlb_context *context, const mlb_gram *gram,
                                const bool *keep)
{
    *self = (mlb_column_mask){.keep = keep};
    if (gram->form == MLB_GRAM_INVERTED) {
        MLB_CHECK(MLB_ALLOCATE(context, self->lengths, gram->count));
        for (int32_t m = 0; m < gram->count; m++)
            self->lengths[m] = distance_from_origin(gram, mlb_gram_member(gram, m), keep);
        return MLB_OK;
    }
    MLB_CHECK(MLB_ALLOCATE(context, self->used, gram->depth));
    MLB_CHECK(MLB_ALLOCATE(context, self->mask, gram->depth));
    for (int32_t column = 0; column < gram->points->width; column++)
        if (!keep || keep[column])
            self->mask[gram->form == MLB_GRAM_BITS ? column / WORD : column] |= 1U << column % WORD;
    for (int32_t cell = 0; cell < gram->depth; cell++)
        if (self->mask[cell])
            self->used[self->used_count++] = cell;
    return MLB_OK;
}

void mlb_column_mask_clear(mlb_column_mask *self)
{
    free(self->used);
    free(self->mask);
    free(self->lengths);
    *self = (mlb_column_mask){0};
}

mlb_status mlb_gram_workspace_init(mlb_gram_workspace *self, mlb_context *context,
                                   const mlb_gram *gram, const mlb_learning_kernels *kernels)
{
    *self = (mlb_gram_workspace){.gram = gram, .kernels = kernels};
    if (gram->form == MLB_GRAM_INVERTED)
        return MLB_ALLOCATE(context, self->products, gram->count);
    return MLB_ALLOCATE(context, self->queries, (int64_t)gram->depth * MLB_GRAM_STRIP);
}

/* |a - b| = |a| + |b| - 2 overlap(a, b) */
static inline double overlap(double a, double b)
{
    return (fabs(a) + fabs(b) - fabs(a - b)) / 2;
}

/* How many of the query's columns from this entry on count and are stored whole. */
static int32_t whole_run(const mlb_gram *gram, const bool *keep, mlb_vector query, int32_t entry)
{
    int32_t run = 0;
    for (; run < MLB_MIN(COLUMNS_AT_ONCE, query.count - entry); run++) {
        int32_t column = query.columns[entry + run];
        if ((keep && !keep[column]) ||
            gram->starts[column + 1] - gram->starts[column] < gram->count)
            break;
    }
    return run;
}

/* Their zeros add exactly 0. `run` is a constant, so that the compiler makes vectors of members. */
static inline void add_whole_columns(const mlb_gram *gram, mlb_vector query, int32_t entry,
                                     int32_t run, double *restrict products)
{
    const mlb_cell *cells[COLUMNS_AT_ONCE];
    double values[COLUMNS_AT_ONCE];
    for (int32_t c = 0; c < run; c++) {
        cells[c] = gram->cells + gram->starts[query.columns[entry + c]];
        values[c] = query.values[entry + c];
    }
    if (gram->term == MLB_ABSOLUTE_GAP) {
        for (int32_t m = 0; m < gram->count; m++)
            for (int32_t c = 0; c < run; c++)
                products[m] += overlap(values[c], cells[c][m].real);
        return;
    }
    for (int32_t m = 0; m < gram->count; m++)
        for (int32_t c = 0; c < run; c++)
            products[m] += values[c] * cells[c][m].real;
}

static void add_postings(const mlb_gram *gram, int32_t column, double value, double *products)
{
    int64_t at = gram->starts[column], end = gram->starts[column + 1];
    for (; gram->term == MLB_ABSOLUTE_GAP && at < end; at++)
        products[gram->postings[at]] += overlap(value, gram->cells[at].real);
    for (; at < end; at++)
        products[gram->postings[at]] += value * gram->cells[at].real;
}

/* In double, since a distance is here a small difference of larger sums. */
static void measure_inverted(mlb_gram_workspace *self, const mlb_column_mask *column_mask,
                             mlb_vector query, float *out)
{
    const mlb_gram *gram = self->gram;
    const bool *keep = column_mask->keep;
    const double *lengths = column_mask->lengths;
    double *products = self->products, length = distance_from_origin(gram, query, keep);
    for (int32_t e = 0, run = 0; e < query.count; e += run == COLUMNS_AT_ONCE ? run : 1) {
        run = whole_run(gram, keep, query, e);
        if (run == COLUMNS_AT_ONCE)
            add_whole_columns(gram, query, e, COLUMNS_AT_ONCE, products);
        else if (run > 0)
            add_whole_columns(gram, query, e, 1, products);
        else if (!keep || keep[query.columns[e]])
            add_postings(gram, query.columns[e], query.values[e], products);
    }
    if (gram->term == MLB_PRODUCT)
        for (int32_t m = 0; m < gram->count; m++)
            out[m] = (float)products[m];
    else
        for (int32_t m = 0; m < gram->count; m++)
            out[m] = (float)fabs(length + lengths[m] - 2 * products[m]);
    MLB_ZERO(products, gram->count);
    MLB_ZERO(out + gram->count, mlb_padded_length(gram->count) - gram->count);
}

void mlb_gram_workspace_measure(mlb_gram_workspace *self, const mlb_column_mask *column_mask,
                                const mlb_vector *queries, int32_t count, float *out)
{
    const mlb_gram *gram = self->gram;
    int64_t stride = mlb_padded_length(gram->count);
    if (gram->form == MLB_GRAM_INVERTED) {
        for (int32_t q = 0; q < count; q++)
            measure_inverted(self, column_mask, queries[q], out + q * stride);
        return;
    }
    for (int32_t q = 0; q < count; q++)
        scatter(gram->form, queries[q], false, MLB_GRAM_STRIP, self->queries + q);
    mlb_gram_strip strip = {self->queries,
                            gram->cells,
                            count,
                            gram->depth,
                            stride,
                            column_mask->used,
                            column_mask->used_count,
                            column_mask->mask,
                            gram->term,
                            out};
    (gram->form == MLB_GRAM_BITS ? self->kernels->measure_bits
                                 : self->kernels->measure_reals)(&strip);
    for (int32_t q = 0; q < count; q++)
        scatter(gram->form, queries[q], true, MLB_GRAM_STRIP, self->queries + q);
}

void mlb_gram_workspace_clear(mlb_gram_workspace *self)
{
    free(self->queries);
    free(self->products);
    *self = (mlb_gram_workspace){0};
}
