/* The resamplers that weigh rows by their neighbourhoods. */
#include "support/naive.h"
#include "support/resampled.h"

enum { ROWS = 120, LABELS = 5, K = 5 };
enum { MAJORITY, SAFE, BORDERLINE, RARE, OUTLIER };

typedef struct {
    sample input;
    mlb_scaler scaler;
    const int32_t *neighbors;
    double term[ROWS][LABELS], weight[ROWS];
    int type[ROWS][LABELS];
} naive_model;

static double opposed_share(const naive_model *self, int32_t row, int32_t label)
{
    double count = 0;
    for (int32_t n = 0; n < K; n++)
        count += *label_at(self->input, self->neighbors[row * K + n], label) !=
                 *label_at(self->input, row, label);
    return count / K;
}

static void weigh_label(naive_model *self, int32_t l)
{
    uint8_t minority = 2 * sample_positives(self->input, l) <= ROWS;
    double total = 0;
    for (int32_t r = 0; r < ROWS; r++) {
        double c = opposed_share(self, r, l);
        if (*label_at(self->input, r, l) != minority)
            continue;
        self->type[r][l] = SAFE + (c >= 0.3) + (c >= 0.7) + (c == 1);
        self->term[r][l] = c < 1 ? c : 0;
        total += self->term[r][l];
    }
    for (int32_t r = 0; r < ROWS && total > 0; r++) {
        self->term[r][l] /= total;
        self->weight[r] += self->term[r][l];
    }
    for (int32_t step = 0; step < ROWS * ROWS * K; step++) { /* enough passes to settle */
        int32_t at = step % (ROWS * K);
        int beside = self->type[self->neighbors[at]][l];
        if (self->type[at / K][l] == RARE && (beside == SAFE || beside == BORDERLINE))
            self->type[at / K][l] = BORDERLINE;
    }
}

static naive_model *naive_fit(uint64_t seed)
{
    naive_model *self = SCRATCH(naive_model, 1);
    self->input = sample_mixed(seed, ROWS, LABELS);
    self->scaler = fitted_scaler(self->input, MLB_SCALE_RANGE);
    self->neighbors = naive_neighbors(&self->scaler, self->input, self->input, true, K);
    for (int32_t l = 0; l < LABELS; l++)
        weigh_label(self, l);
    return self;
}

TEST(mlsol_decides_each_label_by_its_own_minority_parent)
{
    const double thresholds[] = {
        [SAFE] = 0.5, [BORDERLINE] = 0.75, [RARE] = 1 + 1e-5, [OUTLIER] = -1e-5};
    int32_t mixed = 0, decided_by[OUTLIER + 1] = {0};
    for (uint64_t seed = 0; seed < 8; seed++) {
        const naive_model *model = naive_fit(seed);
        sample input = model->input;
        resampled out = resample(sample_dataset(input, false), "mlsol(p=4)", seed);
        assert_int_equal(out.rows.rows, 5 * ROWS);
        for (int32_t r = ROWS; r < out.rows.rows; r++) {
            int32_t parents[2] = {out.origins[r].parent, out.origins[r].other};
            double to[2];
            bool differs_from[2] = {false, false};
            for (int p = 0; p < 2; p++)
                to[p] = sqrt(naive_distance(&model->scaler, input.levels, value_at(out.rows, r, 0),
                                            value_at(input, parents[p], 0)));
            for (int32_t l = 0; l < LABELS; l++) {
                int p = model->type[parents[0]][l] ==
                        MAJORITY; /* the minority parent, if they differ */
                int type = model->type[parents[p]][l];
                int giver = to[p] / (to[0] + to[1]) <= thresholds[type] ? p : 1 - p;
                assert_int_equal(*label_at(out.rows, r, l), *label_at(input, parents[giver], l));
                bool disputed = *label_at(input, parents[0], l) != *label_at(input, parents[1], l);
                differs_from[1 - giver] |= disputed;
                decided_by[type] += disputed;
            }
            mixed += differs_from[0] && differs_from[1];
        }
    }
    assert_true(mixed > 100);
    for (int type = SAFE; type <= OUTLIER; type++)
        assert_true(decided_by[type] > 10);
}

TEST(mlsol_draws_seeds_by_weight_and_neighbours_evenly)
{
    const naive_model *model = naive_fit(1);
    resampled out = resample(sample_dataset(model->input, false), "mlsol(p=400)", 1);
    double drawn[ROWS] = {0}, by_place[K] = {0}, total = 0, draws = 400 * ROWS;
    for (int32_t r = ROWS; r < out.rows.rows; r++) {
        drawn[out.origins[r].parent]++;
        for (int32_t n = 0; n < K; n++)
            by_place[n] += model->neighbors[out.origins[r].parent * K + n] == out.origins[r].other;
    }
    for (int32_t r = 0; r < ROWS; r++)
        total += model->weight[r];
    for (int32_t r = 0; r < ROWS; r++)
        NEAR(drawn[r], draws * model->weight[r] / total,
             4.5 * sqrt(draws * model->weight[r] / total));
    for (int32_t n = 0; n < K; n++)
        NEAR(by_place[n], draws / K, 4.5 * sqrt(draws / K));
}

TEST(mlsol_by_hand)
{
    /* k = 2. Rows 0 and 1 see each other and row 2: C = 1/2, borderline. Row 6 is an outlier. */
    const double x[] = {0, 1, 2, 20, 21, 22, 23};
    resampled out = resample(dataset_on_a_line(x, "1 1 0 0 0 0 1"), "mlsol(p=30,k=2)", 1);
    assert_int_equal(out.rows.rows, 7 + 210);
    for (int32_t r = 7; r < out.rows.rows; r++) {
        mlb_origin origin = out.origins[r];
        assert_in_range(origin.parent, 0, 1);
        double way = (out.rows.values[r] - x[origin.parent]) / (x[origin.other] - x[origin.parent]);
        assert_int_equal(out.rows.on[r], origin.other < 2 || way <= 0.75);
    }
}

TEST(mlul_by_hand)
{
    /* k = 2. Rows 0 and 1 have S = 1/2 each, and row 2 crowds both: w + u is 3/4, 3/4 and -1/2, and
     * 0 for the rest. So row 2 alone has no chance of being kept. */
    const double x[] = {0, 1, 2, 20, 21, 22, 23};
    assert_string_equal(deleted_rows(dataset_on_a_line(x, "1 1 0 0 0 0 0"), "mlul(p=0.15,k=2)"),
                        "2");
}

/* With one row left to keep, its chance is its share of w + u - min(w + u). */
TEST(mlul_keeps_rows_in_proportion_to_their_worth)
{
    enum { RUNS = 3000 };
    const naive_model *model = naive_fit(2);
    double worth[ROWS], kept[ROWS] = {0}, least = INFINITY, total = 0, misfit = 0;
    for (int32_t i = 0; i < ROWS; i++) {
        double sum = 0, users = 0;
        for (int32_t at = 0; at < ROWS * K; at++) {
            users += model->neighbors[at] == i;
            for (int32_t l = 0; model->neighbors[at] == i && l < LABELS; l++)
                sum +=
                    model->term[at / K][l] *
                    (*label_at(model->input, i, l) == *label_at(model->input, at / K, l) ? 1 : -1);
        }
        worth[i] = model->weight[i] + (users > 0 ? sum / users : 0);
        least = fmin(least, worth[i]);
        total += worth[i];
    }
    const mlb_dataset *data = sample_dataset(model->input, false);
    for (uint64_t seed = 0; seed < RUNS; seed++)
        kept[resample(data, "mlul(p=0.995)", seed).origins[0].parent]++;
    for (int32_t i = 0; i < ROWS; i++) {
        double expected = RUNS * (worth[i] - least) / (total - ROWS * least);
        assert_true(expected > 0 || kept[i] == 0);
        misfit += expected > 0 ? (kept[i] - expected) * (kept[i] - expected) / expected : 0;
    }
    NEAR(misfit, ROWS - 2, 4 * sqrt(2 * ROWS)); /* chi-squared */
}

TEST(the_budget_is_the_floor_of_n_p)
{
    const mlb_dataset *data = sample_dataset(sample_mixed(1, 100, 4), false);
    assert_int_equal(resample(data, "mlsol(p=0.29)", 1).rows.rows, 129);
    assert_int_equal(resample(data, "mlsol(p=0.299)", 1).rows.rows, 129);
    assert_int_equal(resample(data, "mlsol(p=0.009)", 1).rows.rows, 100);
    CONTAINS(warnings, "raise p");
}

RUN_TESTS(CASE(mlsol_decides_each_label_by_its_own_minority_parent),
          CASE(mlsol_draws_seeds_by_weight_and_neighbours_evenly), CASE(mlsol_by_hand),
          CASE(mlul_by_hand), CASE(mlul_keeps_rows_in_proportion_to_their_worth),
          CASE(the_budget_is_the_floor_of_n_p))
