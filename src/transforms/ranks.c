#include "transforms/ranks.h"

#include "core/memory.h"
#include "core/sort.h"

enum { MOST_KNOTS = 1024, CELLS_IN_STEP = 32, ROWS_IN_STEP = 8 };
enum { KNOTS_IN_LINE = 8, LINES_AHEAD = 4 }; /* cache lines */

typedef struct {
    double value, weight;
} cell;

/* `below` of the feature's knots are at most the value. */
static inline double rank_of(const mlb_ranks *self, int32_t feature, double value, int64_t below)
{
    const double *values = self->values + self->starts[feature],
                 *ranks = self->ranks + self->starts[feature];
    int64_t count = self->counts[feature];
    if (below == 0 || below == count)
        return ranks[MLB_MAX(0, below - 1)];
    /* Halves cannot overflow. */
    double part = (value / 2 - values[below - 1] / 2) / (values[below] / 2 - values[below - 1] / 2);
    return ranks[below - 1] + (part > 0 ? part : 0) * (ranks[below] - ranks[below - 1]);
}

static mlb_status index_knots(mlb_ranks *self, mlb_context *context, int32_t features)
{
    MLB_CHECK(MLB_ALLOCATE(context, self->starts, (int64_t)features + 1));
    for (int32_t f = 0; f < features; f++)
        self->starts[f + 1] = self->starts[f] + self->counts[f];
    return MLB_ALLOCATE(context, self->at_zero, features);
}

static void rank_zeros(mlb_ranks *self, int32_t features)
{
    for (int32_t f = 0; f < features; f++)
        if (self->counts[f] > 0)
            self->at_zero[f] = rank_of(
                self, f, 0, mlb_count_at_most(self->values + self->starts[f], self->counts[f], 0));
}

static bool is_ranked(const mlb_schema *schema, int32_t feature)
{
    const mlb_column *column = mlb_schema_column(schema, MLB_FEATURE, feature);
    return column->type == MLB_NUMERIC && !column->weighted;
}

/* The cells that are not 0, feature by feature, with room for one more each. */
static mlb_status gather_cells(const mlb_dataset *data, mlb_context *context, int64_t *ends,
                               cell **out)
{
    const mlb_matrix *features = &data->features;
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t r = 0; r < features->rows; r++) {
            mlb_row row = mlb_matrix_row(features, r);
            for (int32_t e = 0; e < row.count; e++) {
                int32_t f = mlb_row_column(row, e);
                if (row.values[e] == 0 || !is_ranked(data->schema, f))
                    continue;
                if (pass == 1)
                    (*out)[ends[f]] = (cell){row.values[e], mlb_targets_weight(&data->targets, r)};
                ends[f]++;
            }
        }
        int64_t total = 0;
        for (int32_t f = 0; pass == 0 && f < features->columns; f++) {
            total += ends[f] + 1;
            ends[f] = total - ends[f] - 1;
        }
        if (pass == 0) {
            MLB_CHECK(mlb_check_budget(context, 16 * (double)total, "ranking the features"));
            MLB_CHECK(MLB_ALLOCATE(context, *out, total));
        }
    }
    return MLB_OK;
}

static int compare_cells(const void *a, const void *b)
{
    const cell *x = a, *y = b;
    return x->value != y->value ? (x->value > y->value) - (x->value < y->value)
                                : (x->weight > y->weight) - (x->weight < y->weight);
}

/* Without weights the values alone are sorted, which is several times as fast. */
static void sort_cells(cell *cells, int64_t count, bool weighted, double *scratch)
{
    if (weighted) {
        qsort(cells, (size_t)count, sizeof *cells, compare_cells);
        return;
    }
    double zeros = 0; /* their one cell weighs as much as all of them */
    for (int64_t c = 0; c < count; c++) {
        scratch[c] = cells[c].value;
        zeros = cells[c].value == 0 ? cells[c].weight : zeros;
    }
    mlb_sort_reals(scratch, count);
    for (int64_t c = 0; c < count; c++)
        cells[c] = (cell){scratch[c], scratch[c] == 0 ? zeros : 1};
}

/* Turns one feature's cells into its distinct values, ascending, each with its whole weight. */
static int64_t tally_values(cell *cells, int64_t count, const mlb_targets *targets, double total,
                            double *scratch)
{
    int64_t present = 0, distinct = 0;
    for (int64_t c = 0; c < count; c++) {
        total -= cells[c].weight;
        if (!isnan(cells[c].value))
            cells[present++] = cells[c];
    }
    if (count < targets->positives.rows)
        cells[present++] = (cell){0, fmax(total, 0)};
    sort_cells(cells, present, targets->weights != NULL, scratch);
    for (int64_t c = 0; c < present; c++) {
        if (distinct > 0 && cells[distinct - 1].value == cells[c].value)
            cells[distinct - 1].weight += cells[c].weight;
        else
            cells[distinct++] = cells[c];
    }
    return distinct;
}

/* With too many values, those are kept between which the rank passes a multiple of a step. */
static int32_t choose_knots(const cell *cells, int64_t count, double *values, double *ranks)
{
    const double steps = MOST_KNOTS / 2.0 - 2;
    double total = 0, below = 0, previous = 0;
    int32_t kept = 0;
    for (int64_t c = 0; c < count; c++)
        total += cells[c].weight;
    for (int64_t c = 0; c < count; c++) {
        double own = (below + cells[c].weight / 2) / total,
               next =
                   c + 1 < count ? (below + cells[c].weight + cells[c + 1].weight / 2) / total : 0;
        if (count <= MOST_KNOTS || c == 0 || floor(steps * previous) != floor(steps * own) ||
            floor(steps * own) != floor(steps * next) || c + 1 == count) {
            values[kept] = cells[c].value;
            ranks[kept++] = fmin(own, 1);
        }
        previous = own;
        below += cells[c].weight;
    }
    return kept;
}

mlb_status mlb_ranks_fit(mlb_ranks *self, mlb_context *context, const mlb_dataset *training)
{
    int32_t features = training->features.columns;
    mlb_status status = MLB_OK;
    int64_t *ends = NULL, knots = 0, value_capacity = 0, rank_capacity = 0;
    cell *cells = NULL;
    double total = 0, *scratch = NULL;
    for (int32_t row = 0; row < training->features.rows; row++)
        total += mlb_targets_weight(&training->targets, row);
    MLB_TRY(MLB_ALLOCATE(context, self->counts, features));
    MLB_TRY(MLB_ALLOCATE(context, ends, features));
    MLB_TRY(MLB_ALLOCATE(context, scratch, training->features.rows));
    MLB_TRY(gather_cells(training, context, ends, &cells));
    for (int32_t f = 0; f < features; f++) {
        int64_t start = f > 0 ? ends[f - 1] + 1 : 0;
        MLB_TRY(mlb_check_cancelled(context));
        MLB_TRY(MLB_RESERVE(context, self->values, value_capacity, knots + MOST_KNOTS));
        MLB_TRY(MLB_RESERVE(context, self->ranks, rank_capacity, knots + MOST_KNOTS));
        if (!is_ranked(training->schema, f))
            continue;
        int64_t distinct =
            tally_values(cells + start, ends[f] - start, &training->targets, total, scratch);
        self->counts[f] =
            choose_knots(cells + start, distinct, self->values + knots, self->ranks + knots);
        knots += self->counts[f];
    }
    MLB_TRY(index_knots(self, context, features));
    rank_zeros(self, features);
cleanup:
    free(ends);
    free(cells);
    free(scratch);
    return status;
}

/* The binary searches of several cells go in step, so that they wait for memory together. */
static void rank_cells(const mlb_ranks *self, const int32_t *columns, double *values, int32_t cells)
{
    int64_t first[CELLS_IN_STEP], left[CELLS_IN_STEP], longest = 0;
    for (int32_t c = 0; c < cells; c++) {
        first[c] = self->starts[columns[c]];
        left[c] = self->counts[columns[c]];
        longest = MLB_MAX(longest, left[c]);
    }
    for (; longest > 1; longest -= longest / 2) {
        for (int32_t c = 0; c < cells; c++) {
            int64_t half = left[c] / 2;
            if (half > 0)
                first[c] += half & -(int64_t)(self->values[first[c] + half - 1] <= values[c]);
            left[c] -= half;
        }
    }
    for (int32_t c = 0; c < cells; c++) {
        int32_t f = columns[c];
        if (left[c] == 0 || isnan(values[c]))
            continue;
        int64_t below = first[c] - self->starts[f] + (self->values[first[c]] <= values[c]);
        values[c] = rank_of(self, f, values[c], below) - self->at_zero[f];
    }
}

void mlb_ranks_apply(const mlb_ranks *self, mlb_row_buffer *row)
{
    for (int32_t e = 0; e < row->count; e += CELLS_IN_STEP)
        rank_cells(self, row->columns + e, row->values + e, MLB_MIN(CELLS_IN_STEP, row->count - e));
}

/* For one feature, whose cells are `stride` apart. The searches stay in registers. */
static void rank_down(const mlb_ranks *self, int32_t feature, double *cells, int64_t stride,
                      int32_t count)
{
    const double *knots = self->values + self->starts[feature];
    double values[ROWS_IN_STEP];
    int64_t first[ROWS_IN_STEP] = {0};
    for (int32_t r = 0; r < ROWS_IN_STEP; r++)
        values[r] = cells[MLB_MIN(r, count - 1) * stride];
    for (int64_t left = self->counts[feature]; left > 1; left -= left / 2)
        for (int32_t r = 0; r < ROWS_IN_STEP; r++)
            first[r] += left / 2 & -(int64_t)(knots[first[r] + left / 2 - 1] <= values[r]);
    for (int32_t r = 0; r < count; r++) {
        int64_t below = first[r] + (knots[first[r]] <= values[r]);
        if (!isnan(values[r]))
            cells[r * stride] = rank_of(self, feature, values[r], below) - self->at_zero[feature];
    }
}

/* Feature by feature, so that its knots stay in the cache. The next ones are fetched meanwhile. */
void mlb_ranks_apply_dense(const mlb_ranks *self, mlb_matrix *rows)
{
    int64_t width = rows->columns;
    for (int32_t f = 0; f < width; f++) {
        int64_t ahead = self->starts[f + 1], end = self->starts[MLB_MIN(f + 2, width)];
        for (int32_t row = 0; self->counts[f] > 0 && row < rows->rows; row += ROWS_IN_STEP) {
            for (int line = 0; line < LINES_AHEAD && ahead < end; line++, ahead += KNOTS_IN_LINE) {
                __builtin_prefetch(self->values + ahead);
                __builtin_prefetch(self->ranks + ahead);
            }
            rank_down(self, f, rows->values + row * width + f, width,
                      MLB_MIN(ROWS_IN_STEP, rows->rows - row));
        }
    }
}

mlb_status mlb_ranks_serialize(mlb_ranks *self, mlb_archive *archive, const mlb_schema *input)
{
    int32_t features = input->counts[MLB_FEATURE];
    bool sound = true;
    MLB_CHECK(mlb_archive_integers(archive, "counts", &self->counts, features, MOST_KNOTS + 1));
    if (archive->loading)
        MLB_CHECK(index_knots(self, archive->context, features));
    int64_t knots = self->starts[features];
    MLB_CHECK(mlb_archive_reals(archive, "values", &self->values, knots, MLB_FINITE));
    MLB_CHECK(mlb_archive_reals(archive, "ranks", &self->ranks, knots, MLB_PROBABILITY));
    if (!archive->loading)
        return MLB_OK;
    for (int32_t f = 0; f < features; f++) {
        sound &= self->counts[f] == 0 || is_ranked(input, f);
        for (int64_t k = self->starts[f] + 1; k < self->starts[f + 1]; k++)
            sound &= self->values[k - 1] < self->values[k];
    }
    MLB_CHECK(mlb_archive_require(archive, sound, "a feature's ranks"));
    rank_zeros(self, features);
    return MLB_OK;
}

void mlb_ranks_clear(mlb_ranks *self)
{
    free(self->counts);
    free(self->values);
    free(self->ranks);
    free(self->starts);
    free(self->at_zero);
}
