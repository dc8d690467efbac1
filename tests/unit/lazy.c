/* BRkNN, DMLkNN and IBLR against their definitions. */
#include "support/fitting.h"
#include "support/naive.h"

enum { ROWS = 550, QUERIES = 30, LABELS = 10, K = 6 };

static sample training, queries;

static int32_t *count_labels(const mlb_scaler *scaler, sample asked, bool skip_self)
{
    const int32_t *lists = naive_neighbors(scaler, training, asked, skip_self, K);
    int32_t *counts = SCRATCH(int32_t, (int64_t)asked.rows * LABELS);
    for (int32_t r = 0; r < asked.rows; r++)
        for (int32_t n = 0; n < K; n++)
            for (int32_t l = 0; l < LABELS; l++)
                counts[r * LABELS + l] += *label_at(training, lists[r * K + n], l);
    return counts;
}

/* Gives the counts of the training rows, each left out of its own list, and of the queries. */
static void make_data(uint64_t seed, const int32_t **own, const int32_t **asked)
{
    sample all = sample_mixed(seed, ROWS + QUERIES, LABELS);
    for (int32_t r = 0; r < all.rows; r++)
        *label_at(all, r, LABELS - 1) = (uint8_t)(seed % 2);
    training = sample_rows(all, 0, ROWS);
    queries = sample_rows(all, ROWS, all.rows);
    mlb_scaler scaler = fitted_scaler(training, MLB_SCALE_RANGE);
    *own = count_labels(&scaler, training, true);
    *asked = count_labels(&scaler, queries, false);
}

TEST(brknn_and_its_variants)
{
    const int32_t *own = NULL, *asked = NULL;
    make_data(2, &own, &asked);
    sample plain = fit_and_predict("brknn(k=6)", training, queries);
    sample a = fit_and_predict("brknn(k=6,variant=a)", training, queries);
    sample b = fit_and_predict("brknn(k=6,variant=b)", training, queries);
    int32_t empty_rows = 0;
    for (int32_t q = 0; q < QUERIES; q++) {
        const int32_t *counts = asked + (int64_t)q * LABELS;
        bool empty = !memchr(label_at(plain, q, 0), 1, LABELS);
        double cardinality = 0;
        for (int32_t l = 0; l < LABELS; l++)
            cardinality += counts[l];
        for (int32_t l = 0; l < LABELS; l++) {
            int32_t ahead = 0;
            for (int32_t other = 0; other < LABELS; other++)
                ahead += counts[other] > counts[l] || (counts[other] == counts[l] && other < l);
            NEAR(*value_at(b, q, l), counts[l] / (double)K, 0);
            assert_int_equal(*label_at(plain, q, l), counts[l] > K / 2);
            assert_int_equal(*label_at(a, q, l), empty ? ahead == 0 : counts[l] > K / 2);
            assert_int_equal(*label_at(b, q, l), ahead < round(cardinality / K));
        }
        empty_rows += empty;
    }
    assert_in_range(empty_rows, 1, QUERIES - 1);
    sample oof_scores = oof_scores_of("brknn(k=6)", sample_dataset(training, false));
    for (int32_t cell = 0; cell < ROWS * LABELS; cell++)
        NEAR(oof_scores.values[cell], own[cell] / (double)K, 0);
}

static double naive_dmlknn(const int32_t *own, const int32_t *counts, int32_t label, int32_t delta)
{
    const double s = 0.5, n = ROWS, m = sample_positives(training, label),
                 prior = (s + m) / (2 * s + n);
    double tallies[2] = {0, 0};
    for (int32_t r = 0; r < ROWS; r++) {
        bool similar = own[r * LABELS + label] == counts[label];
        for (int32_t l = 0; l < LABELS; l++)
            similar &= abs(own[r * LABELS + l] - counts[l]) <= delta;
        tallies[*label_at(training, r, label)] += similar;
    }
    double a = prior * (s + tallies[1]) / (s * LABELS + m),
           b = (1 - prior) * (s + tallies[0]) / (s * LABELS + n - m);
    return a / (a + b);
}

TEST(dmlknn_counts_only_similar_rows)
{
    for (int32_t delta = 0; delta <= K + 1; delta += 1 + delta / 3) {
        const int32_t *own = NULL, *asked = NULL;
        make_data((uint64_t)delta, &own, &asked);
        const mlb_model *model =
            fitted(sample_dataset(training, false), "dmlknn(k=6,s=0.5,delta=%d)", delta);
        for (const char *const *name = OPTIONS("portable", "avx2", "avx512"); *name; name++) {
            if (!use_kernels(*name))
                continue;
            sample ours = predictions(model, sample_dataset(queries, false));
            for (int32_t cell = 0; cell < QUERIES * LABELS; cell++)
                NEAR(ours.values[cell],
                     naive_dmlknn(own, asked + (cell - cell % LABELS), cell % LABELS, delta),
                     1e-14);
        }
        use_kernels("");
    }
}

enum { MOST_INPUTS = LABELS + 10 };

/* The shares; then, with features, the numeric columns and an indicator per nominal value, of which
 * a two-valued column needs one. */
static sample inputs_of(sample rows, const int32_t *counts, const mlb_scaler *scaler,
                        bool with_features)
{
    sample inputs = sample_zeros(rows.rows, MOST_INPUTS, 1);
    for (int32_t r = 0; r < rows.rows; r++) {
        double *to = value_at(inputs, r, 0);
        for (int32_t l = 0; l < LABELS; l++)
            *to++ = counts[r * LABELS + l] / (double)K;
        for (int32_t c = 0; with_features && c < rows.columns; c++) {
            double value = mlb_scaler_filled(scaler, c, *value_at(rows, r, c));
            for (int32_t level = 0; level < (rows.levels[c] > 2 ? rows.levels[c] : 1); level++)
                *to++ = rows.levels[c] > 2 ? value == level : value;
        }
    }
    return inputs;
}

static void standardise(sample inputs, sample others)
{
    for (int32_t c = 0; c < MOST_INPUTS; c++) {
        double mean = 0, squares = 0;
        for (int32_t r = 0; r < ROWS; r++)
            mean += *value_at(inputs, r, c);
        for (int32_t r = 0; r < ROWS; r++)
            squares += pow(*value_at(inputs, r, c) - mean / ROWS, 2);
        for (int32_t r = 0; r < ROWS + QUERIES; r++) {
            double *value = r < ROWS ? value_at(inputs, r, c) : value_at(others, r - ROWS, c);
            *value = squares > 0 ? (*value - mean / ROWS) / sqrt(squares / (ROWS - 1)) : 0;
        }
    }
}

/* Newton's method, one weight at a time. The last is the intercept. */
static void naive_regression(sample inputs, int32_t label, double ridge, double *weights)
{
    double *margins = SCRATCH(double, ROWS);
    for (double largest = 1; largest > 1e-7;) {
        largest = 0;
        for (int32_t c = 0; c <= MOST_INPUTS; c++) {
            double curvature = c < MOST_INPUTS ? 2 * ridge : 0, slope = curvature * weights[c];
            for (int32_t r = 0; r < ROWS; r++) {
                double x = c < MOST_INPUTS ? *value_at(inputs, r, c) : 1,
                       p = 1 / (1 + exp(-margins[r]));
                slope += (p - *label_at(training, r, label)) * x;
                curvature += p * (1 - p) * x * x;
            }
            weights[c] -= slope / curvature;
            for (int32_t r = 0; r < ROWS; r++)
                margins[r] -= slope / curvature * (c < MOST_INPUTS ? *value_at(inputs, r, c) : 1);
            largest = fmax(largest, fabs(slope / curvature));
        }
    }
}

TEST(iblr_is_ridge_regression_on_standardised_inputs)
{
    for (int with_features = 0; with_features < 2; with_features++) {
        const int32_t *own = NULL, *asked = NULL;
        make_data((uint64_t)with_features, &own, &asked);
        mlb_scaler scaler = fitted_scaler(training, MLB_SCALE_NONE);
        sample inputs = inputs_of(training, own, &scaler, with_features),
               others = inputs_of(queries, asked, &scaler, with_features);
        standardise(inputs, others);
        sample ours = fit_and_predict(
            with_features ? "iblr_plus(k=6,ridge=2)" : "iblr(k=6,ridge=2)", training, queries);
        for (int32_t l = 0; l < LABELS - 1; l += 4) {
            double weights[MOST_INPUTS + 1] = {0};
            naive_regression(inputs, l, 2, weights);
            for (int32_t q = 0; q < QUERIES; q++) {
                double margin = weights[MOST_INPUTS];
                for (int32_t c = 0; c < MOST_INPUTS; c++)
                    margin += weights[c] * *value_at(others, q, c);
                NEAR(*value_at(ours, q, l), 1 / (1 + exp(-margin)), 1e-4);
            }
        }
        NEAR(*value_at(ours, 0, LABELS - 1), with_features, 0);
    }
    assert_string_equal(warnings, "");
    fit_and_predict("iblr(iterations=2)", training, queries);
    CONTAINS(warnings, "at its cap of 2 iterations");
}

RUN_TESTS(CASE(brknn_and_its_variants), CASE(dmlknn_counts_only_similar_rows),
          CASE(iblr_is_ridge_regression_on_standardised_inputs))
