/* MLSOL: draw a seed in proportion to how hostile its neighbourhood is, and interpolate it with a
 * random neighbour. Where the two disagree on a label, the new row takes the minority parent's
 * value if it lies close enough to that parent; the rarer that parent's kind is locally, the
 * farther it may lie, but an outlier never passes its value on. */
#include "core/memory.h"
#include "core/sort.h"
#include "resamplers/interpolate.h"
#include "resamplers/local_imbalance.h"

typedef enum { SAFE, BORDERLINE, RARE, OUTLIER } cell_type;

/* The largest share of the way from the minority parent at which its value still holds. */
static const double reach[] = {[SAFE] = 0.5, [BORDERLINE] = 0.75, [RARE] = 1, [OUTLIER] = -1};

typedef struct {
    mlb_resampling *run;
    mlb_local_imbalance local;
    cell_type *types;   /* per minority cell */
    double *cumulative; /* of the rows' weights */
    mlb_interpolator interpolator;
    int32_t *labels;
} mlsol;

static cell_type type_by_share(int64_t opposed, int64_t k)
{
    if (10 * opposed < 3 * k)
        return SAFE;
    if (10 * opposed < 7 * k)
        return BORDERLINE;
    return opposed < k ? RARE : OUTLIER;
}

static bool has_settled_neighbor(const mlsol *self, int32_t row, int32_t label)
{
    const mlb_neighbors *neighbors = &self->local.neighbors;
    for (int32_t n = 0; n < neighbors->k; n++) {
        int64_t cell =
            mlb_local_imbalance_cell(&self->local, mlb_neighbors_of(neighbors, row)[n], label);
        if (cell >= 0 && self->types[cell] <= BORDERLINE)
            return true;
    }
    return false;
}

/* A rare cell beside a safe or borderline one becomes borderline, until nothing changes. */
static mlb_status assign_types(mlsol *self)
{
    const mlb_labels *cells = &self->local.cells;
    MLB_CHECK(MLB_ALLOCATE(self->run->context, self->types, cells->starts[cells->rows]));
    for (int64_t at = 0; at < cells->starts[cells->rows]; at++)
        self->types[at] = type_by_share(self->local.opposed[at], self->local.neighbors.k);
    for (bool changed = true; changed;) {
        MLB_CHECK(mlb_check_cancelled(self->run->context));
        changed = false;
        for (int32_t row = 0; row < cells->rows; row++) {
            for (int64_t at = cells->starts[row]; at < cells->starts[row + 1]; at++) {
                if (self->types[at] == RARE && has_settled_neighbor(self, row, cells->items[at])) {
                    self->types[at] = BORDERLINE;
                    changed = true;
                }
            }
        }
    }
    return MLB_OK;
}

/* d(new, seed) / (d(new, seed) + d(new, other)), and 0.5 where that is undefined. */
static double share_of_the_way(const mlsol *self, mlb_row seed, mlb_row other)
{
    mlb_row interpolated = mlb_row_buffer_view(&self->interpolator.row);
    double to_seed = sqrt(mlb_scaler_distance(&self->local.scaler, interpolated, seed));
    double to_other = sqrt(mlb_scaler_distance(&self->local.scaler, interpolated, other));
    double share = to_seed / (to_seed + to_other);
    return isnan(share) ? 0.5 : share;
}

static mlb_labelset decide_labels(const mlsol *self, int32_t seed, int32_t other, double share)
{
    const mlb_targets *targets = &self->run->input->targets;
    const mlb_labels *labels = &targets->positives;
    mlb_index_pair label = {.a = mlb_labels_row(labels, seed), .b = mlb_labels_row(labels, other)};
    int32_t count = 0;
    while (mlb_index_pair_next(&label)) {
        bool on = label.in_a; /* the seed decides, unless both parents know the label and differ */
        if (label.in_a != label.in_b &&
            mlb_targets_know(targets, label.in_a ? other : seed, label.index)) {
            bool minority_value = !self->local.flipped[label.index];
            bool from_seed = label.in_a == minority_value;
            int64_t cell =
                mlb_local_imbalance_cell(&self->local, from_seed ? seed : other, label.index);
            bool within_reach = (from_seed ? share : 1 - share) <= reach[self->types[cell]];
            on = within_reach == minority_value;
        }
        if (on)
            self->labels[count++] = label.index;
    }
    return (mlb_labelset){count, self->labels};
}

static mlb_status add_synthetic_row(mlsol *self, int32_t number)
{
    const mlb_matrix *features = &self->run->input->features;
    const mlb_neighbors *neighbors = &self->local.neighbors;
    mlb_random random = mlb_stream_open(self->run->stream, "synthetic row", number);
    double point = mlb_random_uniform(&random) * self->cumulative[features->rows - 1];
    int32_t seed = (int32_t)mlb_count_at_most(self->cumulative, features->rows - 1, point);
    int32_t other = mlb_neighbors_of(neighbors, seed)[mlb_random_below(&random, neighbors->k)];
    mlb_interpolate(&self->interpolator, seed, other, &random);
    double share =
        share_of_the_way(self, mlb_matrix_row(features, seed), mlb_matrix_row(features, other));
    return mlb_resampling_add(
        self->run, (mlb_origin){.kind = MLB_SYNTHETIC, .parent = seed, .other = other},
        mlb_row_buffer_view(&self->interpolator.row), decide_labels(self, seed, other, share));
}

static mlb_status run_mlsol(mlb_resampling *run)
{
    const mlb_dataset *input = run->input;
    mlb_status status = MLB_OK;
    mlsol self = {.run = run};
    int64_t budget = mlb_resampling_budget(run);
    double total = 0;
    run->why_unchanged = "no minority row has neighbours of both classes, so none can be a seed";
    MLB_TRY(mlb_resampling_expect(run, budget));
    MLB_TRY(mlb_local_imbalance_measure(&self.local, run));
    MLB_TRY(assign_types(&self));
    MLB_TRY(MLB_ALLOCATE(run->context, self.cumulative, input->features.rows));
    MLB_TRY(MLB_ALLOCATE(run->context, self.labels, input->targets.positives.count));
    MLB_TRY(mlb_interpolator_init(&self.interpolator, run->context, input));
    for (int32_t row = 0; row < input->features.rows; row++)
        self.cumulative[row] = total += self.local.weight[row];
    MLB_TRY(mlb_resampling_keep(run, NULL));
    for (int32_t number = 0; total > 0 && number < budget; number++)
        MLB_TRY(add_synthetic_row(&self, number));
cleanup:
    mlb_local_imbalance_clear(&self.local);
    mlb_interpolator_clear(&self.interpolator);
    free(self.types);
    free(self.cumulative);
    free(self.labels);
    return status;
}

static const mlb_parameter parameters[] = {
    MLB_GROWTH_PARAMETER("0.3"),
    MLB_NEIGHBORS_PARAMETER("k", "5", "neighbours"),
    MLB_SCALE_PARAMETER,
    {0},
};

const mlb_resampler mlb_mlsol = {
    .descriptor = {.name = "mlsol",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "makes synthetic rows where minority labels are locally outnumbered",
                   .citation = "Liu and Tsoumakas (2020), Synthetic oversampling of multi-label "
                               "data based on local label distribution",
                   .parameters = parameters,
                   .neighbors_parameter = "k"},
    .run = run_mlsol,
};
