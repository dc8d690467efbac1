/* The resamplers that delete rows whose neighbours have other labels. */
#include <stdio.h>

#include "support/naive.h"
#include "support/resampled.h"

enum { ROWS = 150, LABELS = 6 };

static const double line[] = {0, 1, 3, 10, 11, 13, 20, 21};
/* IRs 1, 6/3 and 6/1 with mean 3, so the last label is the minority one. */
static const char *const labelsets = "100 100 010 110 100 001 110 100";

TEST(mlenn_by_hand)
{
    /* With k = 2 one differing neighbour is enough. Rows 6 and 7 are at h = 1/2 from each other,
     * which is not above the threshold, but both also see row 5. That row is safe as a minority
     * row. */
    const mlb_dataset *data = dataset_on_a_line(line, labelsets);
    assert_string_equal(deleted_rows(data, "mlenn(k=1)"), "2");
    assert_string_equal(deleted_rows(data, "mlenn(k=1,threshold=0.4)"), "2 3 4 6 7");
    assert_string_equal(deleted_rows(data, "mlenn(k=2)"), "0 1 2 3 4 6 7");
}

TEST(mltl_by_hand)
{
    /* MeanIR 3 gives a threshold of 1/2, which h = 1/2 reaches. */
    const mlb_dataset *data = dataset_on_a_line(line, labelsets);
    assert_string_equal(deleted_rows(data, "mltl"), "2 3 4 6 7");
    assert_string_equal(deleted_rows(data, "mltl(mode=clean)"), "2 3 4 5 6 7");
    assert_string_equal(deleted_rows(data, "mltl(threshold=0.6)"), "2");
    mlb_dataset *none = NULL;
    FAILS(mlb_dataset_resample(data, context, "mltl(mode=clean,threshold=0)", NULL, &none, NULL),
          MLB_ERROR_DATA, "mltl would leave no rows");
}

static double naive_h(sample data, int32_t a, int32_t b)
{
    double one = 0, either = 0;
    for (int32_t l = 0; l < data.labels; l++) {
        one += *label_at(data, a, l) != *label_at(data, b, l);
        either += *label_at(data, a, l) || *label_at(data, b, l);
    }
    return either > 0 ? one / either : 0;
}

static void expect_deleted(sample input, const char *spec, const bool *marked)
{
    char expected[4 * ROWS + 1] = "", *at = expected;
    for (int32_t r = 0; r < ROWS; r++)
        if (marked[r])
            at += snprintf(at, 5, "%s%d", at > expected ? " " : "", r);
    assert_true(at > expected);
    assert_string_equal(deleted_rows(sample_dataset(input, true), spec), expected);
}

TEST(both_equal_their_definitions)
{
    bool thresholds_met[3] = {false};
    for (uint64_t seed = 0; seed < 18; seed++) {
        sample input = sample_mixed(seed, ROWS, LABELS);
        for (int32_t r = 0; r < ROWS; r++) /* from mild to severe imbalance */
            *label_at(input, r, LABELS - 1) =
                r < (seed % 3 == 0 ? 60 : 7 - 3 * (int32_t)(seed % 3));
        mlb_scaler scaler = fitted_scaler(input, MLB_SCALE_RANGE);
        const int32_t *neighbors = naive_neighbors(&scaler, input, input, true, 4);
        double ratios[LABELS], cut = naive_ratios(input, ratios), balance = 1 / sqrt(cut);
        int step = (balance < 0.5) + (balance < 0.3);
        thresholds_met[step] = true;
        bool edited[ROWS], cleaned[ROWS], undersampled[ROWS];
        for (int32_t r = 0; r < ROWS; r++) {
            int32_t kinds[2] = {0, 0}, different = 0;
            for (int32_t l = 0; l < LABELS; l++)
                kinds[ratios[l] > cut] += *label_at(input, r, l);
            for (int32_t n = 0; n < 4; n++)
                different += naive_h(input, r, neighbors[r * 4 + n]) > 0.5;
            edited[r] = kinds[1] == 0 && different >= 2;
            cleaned[r] =
                naive_h(input, r, neighbors[(int64_t)r * 4]) >= (double[]){0.5, 0.3, 0.15}[step];
            undersampled[r] = cleaned[r] && kinds[0] > 0;
        }
        expect_deleted(input, "mlenn(k=4)", edited);
        expect_deleted(input, "mltl(mode=clean)", cleaned);
        expect_deleted(input, "mltl", undersampled);
    }
    assert_true(thresholds_met[0] && thresholds_met[1] && thresholds_met[2]);
}

RUN_TESTS(CASE(mlenn_by_hand), CASE(mltl_by_hand), CASE(both_equal_their_definitions))
