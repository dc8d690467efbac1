#include "data/split.h"
#include "support/samples.h"

static int32_t *split(sample data, mlb_split_plan plan, uint64_t seed)
{
    int32_t *part_of = SCRATCH(int32_t, data.rows);
    OK(mlb_split_rows(context, &sample_dataset(data, false)->labels, plan,
                      mlb_stream_from_seed(seed), part_of));
    return part_of;
}

/* A label of -1 counts every row. */
static int32_t count_in(sample data, const int32_t *part_of, int32_t part, int32_t label)
{
    int32_t count = 0;
    for (int32_t r = 0; r < data.rows; r++)
        count += part_of[r] == part && (label < 0 || *label_at(data, r, label));
    return count;
}

/* The mean distance of a label's count in a part from its fair share. */
static double unevenness(sample data, const int32_t *part_of, int32_t parts)
{
    double sum = 0;
    for (int32_t l = 0; l < data.labels; l++)
        for (int32_t p = 0; p < parts; p++)
            sum += fabs(count_in(data, part_of, p, l) - (double)sample_positives(data, l) / parts);
    return sum / (data.labels * parts);
}

TEST(random_folds_are_even_and_follow_the_seed)
{
    sample data = sample_mixed(1, 103, 3);
    mlb_split_plan plan = {.parts = 5};
    const int32_t *part_of = split(data, plan, 1);
    for (int32_t p = 0; p < 5; p++)
        assert_in_range(count_in(data, part_of, p, -1), 20, 21);
    assert_memory_equal(part_of, split(data, plan, 1), 103 * sizeof *part_of);
    assert_memory_not_equal(part_of, split(data, plan, 2), 103 * sizeof *part_of);
}

TEST(stratified_folds_share_out_every_label)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        sample data = sample_mixed(seed, 300, 20);
        int32_t parts = 2 + (int32_t)seed % 9;
        const int32_t *part_of =
            split(data, (mlb_split_plan){.parts = parts, .stratified = true}, seed);
        const int32_t *at_random = split(data, (mlb_split_plan){.parts = parts}, seed);
        assert_true(unevenness(data, part_of, parts) < 0.5 * unevenness(data, at_random, parts));
        for (int32_t p = 0; p < parts; p++) {
            NEAR(count_in(data, part_of, p, -1), 300.0 / parts, 1);
            for (int32_t l = 0; l < data.labels; l++)
                assert_true(sample_positives(data, l) < parts || count_in(data, part_of, p, l) > 0);
        }
    }
}

TEST(no_part_is_empty)
{
    sample data = sample_mixed(1, 6, 4);
    const int32_t *part_of = split(data, (mlb_split_plan){.parts = 6, .stratified = true}, 1);
    for (int32_t p = 0; p < 6; p++)
        assert_int_equal(count_in(data, part_of, p, -1), 1);
    FAILS(mlb_split_rows(context, &sample_dataset(data, false)->labels,
                         (mlb_split_plan){.parts = 7}, mlb_stream_from_seed(1),
                         SCRATCH(int32_t, 6)),
          MLB_ERROR_DATA, "6 rows cannot fill 7 parts");
}

RUN_TESTS(CASE(random_folds_are_even_and_follow_the_seed),
          CASE(stratified_folds_share_out_every_label), CASE(no_part_is_empty))
