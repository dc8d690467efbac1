#include "support/naive.h"

TEST(statistics_follow_their_definitions)
{
    sample all = sample_mixed(3, 5000, 1);
    mlb_scaler by_range = fitted_scaler(all, MLB_SCALE_RANGE),
               by_sd = fitted_scaler(all, MLB_SCALE_SD);
    for (int32_t c = 0; c < 6; c++) {
        double low = INFINITY, high = -INFINITY, sum = 0, squares = 0, count = 0;
        int32_t tallies[4] = {0}, mode = 0;
        for (int32_t r = 0; r < all.rows; r++) {
            double x = *value_at(all, r, c);
            if (isnan(x))
                continue;
            low = fmin(low, x);
            high = fmax(high, x);
            sum += x;
            squares += x * x;
            count++;
            if (all.levels[c])
                tallies[(int)x]++;
        }
        for (int32_t v = 0; v < 4; v++)
            mode = tallies[v] > tallies[mode] ? v : mode;
        NEAR(by_range.fill[c], all.levels[c] ? mode : sum / count, 1e-11);
        NEAR(by_range.divisor[c], all.levels[c] ? 1 : high - low, 0);
        NEAR(by_sd.divisor[c],
             all.levels[c] ? 1 : sqrt((squares - sum * sum / count) / (count - 1)), 1e-9);
    }
    assert_true(mlb_scaler_is_constant(&by_range, 6));
}

TEST(layout_and_threads_change_no_bit)
{
    sample all = sample_mixed(4, 5000, 1);
    mlb_context_set_threads(context, 1);
    mlb_scaler dense = fitted_scaler(all, MLB_SCALE_SD), sparse;
    const mlb_dataset *data = sample_dataset(all, true);
    mlb_context_set_threads(context, 7);
    OK(mlb_scaler_fit(&sparse, context, &data->features, data->schema, MLB_SCALE_SD));
    assert_memory_equal(dense.divisor, sparse.divisor, 7 * sizeof(double));
    assert_memory_equal(dense.fill, sparse.fill, 7 * sizeof(double));
    mlb_scaler_clear(&sparse);
}

TEST(a_distance_by_hand)
{
    /* Columns: range 4; nominal with mode 2; constant; mean 3 and range 2; all missing. */
    sample training = sample_zeros(3, 5, 1);
    training.values = (double[]){0, 2, 9, 2, NAN, 4, 2, 9, 4, NAN, 1, 0, 9, NAN, NAN};
    training.levels[1] = 3;
    mlb_scaler scaler = fitted_scaler(training, MLB_SCALE_RANGE);
    mlb_row a = {5, NULL, (double[]){8, NAN, -1e308, NAN, 1}},
            b = {5, NULL, (double[]){0, 0, 1e308, 2, 2}};
    NEAR(mlb_scaler_distance(&scaler, a, b), 4 + 1 + 0 + 0.25 + 0, 1e-15);
}

TEST(a_range_beyond_a_double_is_refused)
{
    const mlb_dataset *data = dataset_on_a_line((double[]){-1.5e308, 1.5e308}, "0 1");
    mlb_scaler scaler;
    FAILS(mlb_scaler_fit(&scaler, context, &data->features, data->schema, MLB_SCALE_RANGE),
          MLB_ERROR_DATA, "feature 'x1' spans more than a double");
}

RUN_TESTS(CASE(statistics_follow_their_definitions), CASE(layout_and_threads_change_no_bit),
          CASE(a_distance_by_hand), CASE(a_range_beyond_a_double_is_refused))
