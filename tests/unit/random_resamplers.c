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

RUN_TESTS(CASE(ml_ros_by_hand), CASE(ml_ros_goes_round_the_minority_labels))
