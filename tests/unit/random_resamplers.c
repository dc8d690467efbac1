/* The resamplers that clone or delete rows at random. */
#include "support/resampled.h"

TEST(ml_ros_by_hand)
{
    /* IRs 1, 8 and 8 with mean 17/3. One clone each brings the rare labels to IR 4. */
    const mlb_dataset *data = dataset_on_a_line(NULL, "100 100 100 100 100 100 100 100 010 001");
    assert_string_equal(labelsets_text(resample(data, "ml_ros(p=1)", 1).data) + 40, "010 001");
    assert_string_equal(labelsets_text(resample(data, "ml_ros(p=0.1)", 1).data) + 40, "010");
    assert_int_equal(resample(data, "ml_ros(p=1,cut=median)", 1).rows.rows, 10);
    CONTAINS(warnings, "ml_ros left the data unchanged: no label is rarer than the cut");
}

/* Replays the rounds, checking that each clone has the label whose turn it is. */
TEST(ml_ros_goes_round_the_minority_labels)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        enum { ROWS = 200, LABELS = 9 };
        sample input = sample_mixed(seed, ROWS, LABELS);
        int32_t budget = seed % 2 ? 6 : ROWS, rows = ROWS;
        resampled out = resample(sample_dataset(input, false),
                                 seed % 2 ? "ml_ros(p=0.03)" : "ml_ros(p=1)", seed);
        double ratios[LABELS], cut = naive_ratios(input, ratios);
        bool active[LABELS];
        for (int32_t l = 0; l < LABELS; l++)
            active[l] = ratios[l] > cut;
        for (int32_t turn = 0; turn < ROWS * LABELS && rows < ROWS + budget; turn++) {
            int32_t l = turn % LABELS;
            active[l] = active[l] && ratios[l] > cut;
            if (!active[l])
                continue;
            EXPECT(rows < out.rows.rows && *label_at(out.rows, rows, l), "row %d lacks label %d",
                   rows, l);
            assert_int_equal(out.origins[rows].kind, MLB_CLONED);
            naive_ratios(sample_rows(out.rows, 0, ++rows), ratios);
            active[l] = ratios[l] > cut;
        }
        assert_int_equal(out.rows.rows, rows);
        assert_true(rows > ROWS);
    }
}

/* Labelsets of 9, 7, 2, 1 and 1 rows, so M = 4. */
#define UNEVEN "100 100 100 100 100 100 100 100 100 010 010 010 010 010 010 010 110 110 001 000"

static int32_t rows_with(sample data, const uint8_t *labelset)
{
    int32_t count = 0;
    for (int32_t r = 0; r < data.rows; r++)
        count += memcmp(label_at(data, r, 0), labelset, (size_t)data.labels) == 0;
    return count;
}

static void expect_sizes(const char *spec, int32_t first, int32_t second, int32_t third,
                         int32_t last_two)
{
    sample out = resample(dataset_on_a_line(NULL, UNEVEN), spec, 1).rows;
    assert_int_equal(rows_with(out, (uint8_t[]){1, 0, 0}), first);
    assert_int_equal(rows_with(out, (uint8_t[]){0, 1, 0}), second);
    assert_int_equal(rows_with(out, (uint8_t[]){1, 1, 0}), third);
    assert_int_equal(out.rows - first - second - third, last_two);
}

TEST(powerset_resamplers_by_hand)
{
    expect_sizes("lp_ros(p=0.25)", 9, 7, 3, 6);             /* G = 5: shares of 1, 2 and 2 */
    expect_sizes("lp_ros(p=1)", 9, 7, 4, 8);                /* all stop at M */
    expect_sizes("lp_ros(p=1,rule=thesis)", 9, 7, 9, 16);   /* round(20 / 3) = 7 each */
    expect_sizes("lp_ros(p=0.05,rule=thesis)", 9, 7, 3, 4); /* at least one each */
    expect_sizes("lp_rus(p=0.25)", 6, 5, 2, 2);             /* G = 5: shares of 2 and 3 */
    expect_sizes("lp_rus(p=1)", 4, 4, 2, 2);
}

/* Groups move towards M and never past it, and the budget is spent as far as there is room. */
TEST(powerset_resamplers_keep_their_limits)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        sample input = sample_mixed(seed, 200, 2 + (int32_t)seed % 7);
        bool grow = seed % 2, generous = seed % 4 < 2;
        const char *specs[2][2] = {{"lp_rus(p=0.05)", "lp_rus(p=1)"},
                                   {"lp_ros(p=0.05)", "lp_ros(p=1)"}};
        sample out = resample(sample_dataset(input, false), specs[grow][generous], seed).rows;
        int32_t groups = 0, room = 0, sign = grow ? 1 : -1;
        bool first[200];
        for (int32_t r = 0; r < 200; r++)
            groups += first[r] = rows_with(sample_rows(input, 0, r), label_at(input, r, 0)) == 0;
        for (int32_t r = 0; r < 200; r++) {
            int32_t before = rows_with(input, label_at(input, r, 0));
            int32_t allowed = (int32_t)fmax(0, floor(sign * (200.0 / groups - before)));
            assert_in_range(sign * (rows_with(out, label_at(input, r, 0)) - before), 0, allowed);
            room += first[r] * allowed;
        }
        assert_int_equal(sign * (out.rows - 200), MLB_MIN(room, generous ? 200 : 10));
    }
}

TEST(clones_and_deletions_are_drawn_evenly)
{
    enum { RUNS = 900 };
    const mlb_dataset *data = dataset_on_a_line(NULL, "10 10 10 10 10 10 10 10 10 01 01 01");
    const char *const *specs = OPTIONS("lp_rus", "ml_rus", "lp_ros", "ml_ros"); /* G = 1 */
    for (int s = 0; specs[s]; s++) {
        double copies[12] = {0};
        for (uint64_t seed = 0; seed < RUNS; seed++) {
            resampled out = resample(data, specs[s], seed);
            for (int32_t r = 0; r < out.rows.rows; r++)
                copies[out.origins[r].parent]++;
        }
        for (int32_t r = 0; r < 12; r++) {
            double change = s < 2 ? -(r < 9) * RUNS / 9.0 : (r >= 9) * RUNS / 3.0;
            NEAR(copies[r] - RUNS, change, 4 * sqrt(fabs(change)));
        }
    }
}

TEST(ml_rus_by_hand)
{
    /* IRs 1 and 3 with mean 2. Rows 0 and 1 have the minority label, so only rows 2 to 5 may go. */
    assert_string_equal(deleted_rows(dataset_on_a_line(NULL, "11 11 10 10 10 10"), "ml_rus(p=1)"),
                        "2 3 4 5");
    /* IRs 1, 1 and 4 with mean 2. The first two lose a row each in turn, until one is at IR 2. */
    const mlb_dataset *data = dataset_on_a_line(NULL, "100 100 100 100 010 010 010 010 001");
    assert_string_equal(labelsets_text(resample(data, "ml_rus(p=0.34)", 1).data),
                        "100 100 010 010 010 001");
    assert_string_equal(labelsets_text(resample(data, "ml_rus(p=1)", 1).data), "100 001");
}

static bool has_minority(sample data, int32_t row, const double *ratios, double cut)
{
    for (int32_t l = 0; l < data.labels; l++)
        if (*label_at(data, row, l) && ratios[l] > cut)
            return true;
    return false;
}

TEST(ml_rus_spares_minority_rows_and_stops_only_for_a_reason)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        enum { ROWS = 200, LABELS = 9 };
        sample input = sample_mixed(seed, ROWS, LABELS);
        double ratios[LABELS], cut = naive_ratios(input, ratios);
        sample out = resample(sample_dataset(input, false),
                              seed % 2 ? "ml_rus(p=0.05)" : "ml_rus(p=1)", seed)
                         .rows;
        int32_t spared = 0, left_of_commonest = 0;
        for (int32_t r = 0; r < ROWS; r++)
            spared += has_minority(input, r, ratios, cut) ||
                      rows_with(sample_rows(input, r, r + 1), (uint8_t[LABELS]){0});
        for (int32_t r = 0; r < out.rows; r++) {
            spared -= has_minority(out, r, ratios, cut) ||
                      rows_with(sample_rows(out, r, r + 1), (uint8_t[LABELS]){0});
            left_of_commonest += *label_at(out, r, 0) && !has_minority(out, r, ratios, cut);
        }
        assert_int_equal(spared, 0);
        if (seed % 2)
            assert_int_equal(out.rows, ROWS - 10);
        else /* the commonest label's IR stays far below the cut, so it runs out of rows */
            assert_int_equal(left_of_commonest, 0);
    }
}

RUN_TESTS(CASE(ml_ros_by_hand), CASE(ml_ros_goes_round_the_minority_labels),
          CASE(powerset_resamplers_by_hand), CASE(powerset_resamplers_keep_their_limits),
          CASE(clones_and_deletions_are_drawn_evenly), CASE(ml_rus_by_hand),
          CASE(ml_rus_spares_minority_rows_and_stops_only_for_a_reason))
