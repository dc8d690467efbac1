#include "split/split.h"
#include "support/samples.h"

static int32_t *split(sample data, mlb_split_plan plan, uint64_t seed)
{
    int32_t *part_of = SCRATCH(int32_t, data.rows);
    mlb_dataset *grouped = NULL;
    OK(mlb_dataset_group_by(sample_dataset(data, false), context, plan.groups, &grouped));
    OK(mlb_split_rows(context, owned(grouped), plan, mlb_stream_from_seed(seed), part_of));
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
    FAILS(mlb_split_rows(context, sample_dataset(data, false), (mlb_split_plan){.parts = 7},
                         mlb_stream_from_seed(1), SCRATCH(int32_t, 6)),
          MLB_ERROR_DATA, "6 rows cannot fill 7 parts");
}

TEST(shares_are_met_and_rare_labels_reach_the_small_parts)
{
    const double shares[] = {70, 15, 15};
    for (uint64_t seed = 0; seed < 20; seed++) {
        sample data = sample_mixed(seed, 400, 6);
        for (int32_t r = 0; r < data.rows; r++)
            *label_at(data, r, 5) = r % 140 == (int32_t)seed; /* three rows */
        mlb_split_plan plan = {.parts = 3, .shares = shares, .stratified = seed % 4 > 0};
        const int32_t *part_of = split(data, plan, seed);
        for (int32_t p = 0; p < 3; p++) {
            assert_int_equal(count_in(data, part_of, p, -1), 4 * shares[p]);
            for (int32_t l = 0; plan.stratified && l < 5; l++)
                NEAR(count_in(data, part_of, p, l), sample_positives(data, l) * shares[p] / 100,
                     2.5);
            assert_true(!plan.stratified || count_in(data, part_of, p, 5) == 1);
        }
    }
}

TEST(groups_stay_whole_and_are_stratified_as_units)
{
    double unevenness_by_kind[2] = {0, 0};
    for (uint64_t seed = 0; seed < 20; seed++) {
        sample data = sample_mixed(seed / 2, 600, 8);
        mlb_random random = {seed / 2};
        for (int32_t r = 0; r < data.rows; r++) /* about 150 groups, a few of them large */
            *value_at(data, r, 6) = floor(200 * pow(mlb_random_uniform(&random), 2));
        const int32_t *part_of =
            split(data, (mlb_split_plan){.parts = 4, .stratified = seed % 2, .groups = "x7"}, seed);
        for (int32_t a = 0; a < data.rows; a++)
            for (int32_t b = 0; b < a; b++)
                assert_true(*value_at(data, a, 6) != *value_at(data, b, 6) ||
                            part_of[a] == part_of[b]);
        for (int32_t p = 0; p < 4; p++)
            NEAR(count_in(data, part_of, p, -1), 150, 2);
        unevenness_by_kind[seed % 2] += unevenness(data, part_of, 4);
    }
    assert_true(unevenness_by_kind[1] < 0.7 * unevenness_by_kind[0]);
}

/* Group g has sizes[g] rows. */
static sample grouped_rows(const int32_t *sizes, int32_t groups)
{
    int32_t rows = 0;
    for (int32_t g = 0; g < groups; g++)
        rows += sizes[g];
    sample data = sample_mixed(1, rows, 3);
    for (int32_t g = 0, r = 0; g < groups; g++)
        for (int32_t i = 0; i < sizes[g]; i++)
            *value_at(data, r++, 6) = g;
    return data;
}

TEST(large_groups_reach_the_small_part_too)
{
    enum { GROUPS = 200, SEEDS = 60 };
    int32_t sizes[GROUPS];
    for (int32_t g = 0; g < GROUPS; g++)
        sizes[g] = g < 40 ? 20 : 1 + g % 4; /* the first 800 of 1200 rows are in large groups */
    sample data = grouped_rows(sizes, GROUPS);
    for (int stratified = 0; stratified < 2; stratified++) {
        double in_large_groups = 0;
        mlb_split_plan plan = {2, (double[]){80, 20}, stratified, .groups = "x7"};
        for (uint64_t seed = 0; seed < SEEDS; seed++)
            in_large_groups += count_in(sample_rows(data, 0, 800), split(data, plan, seed), 1, -1);
        NEAR(in_large_groups / SEEDS / 240, 2.0 / 3, 0.06);
    }
}

TEST(a_few_groups_give_fair_sizes_and_follow_the_seed)
{
    sample awkward = grouped_rows((int32_t[]){30, 30, 20, 20, 20}, 5);
    sample varied = grouped_rows((int32_t[]){11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53}, 12);
    int32_t repeats = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        mlb_split_plan plan = {.parts = 2, .stratified = seed % 2, .groups = "x7"};
        assert_int_equal(count_in(awkward, split(awkward, plan, seed), 0, -1), 60);
        repeats += memcmp(split(varied, plan, seed), split(varied, plan, seed + 100),
                          (size_t)varied.rows * sizeof(int32_t)) == 0;
    }
    assert_true(repeats <= 2);
}

TEST(group_values_go_by_their_meaning)
{
    const mlb_dataset *data =
        dataset_from_arff("@attribute g numeric\n@attribute y {0,1}\n@data\n7,1\n7.0,1\n"
                          "90071992547409931,0\n90071992547409932,0\n",
                          NULL, OPTIONS("labels=y", "groups=g"));
    int32_t part_of[4];
    mlb_report *report = NULL;
    UNDER_FAILING_ALLOCATIONS(
        mlb_dataset_split(data, context, OPTIONS("shares=1,1,1", "groups=g"), part_of, &report));
    assert_true(part_of[0] == part_of[1] && part_of[2] != part_of[3]);
    NEAR(report_number(report, "gaps", 0, "parts_missed"), 2, 0);
    mlb_report_free(report);
    FAILS(mlb_dataset_split(data, context, OPTIONS("folds=4", "groups=g"), part_of, NULL),
          MLB_ERROR_DATA, "3 groups cannot fill 4 parts");
    FAILS(mlb_dataset_split(dataset_on_a_line((double[]){1, NAN}, "0 1"), context,
                            OPTIONS("folds=2", "groups=x1"), part_of, NULL),
          MLB_ERROR_DATA, "data row 2 has no valid 'x1'");
}

RUN_TESTS(CASE(random_folds_are_even_and_follow_the_seed),
          CASE(stratified_folds_share_out_every_label), CASE(no_part_is_empty),
          CASE(shares_are_met_and_rare_labels_reach_the_small_parts),
          CASE(groups_stay_whole_and_are_stratified_as_units),
          CASE(large_groups_reach_the_small_part_too),
          CASE(a_few_groups_give_fair_sizes_and_follow_the_seed),
          CASE(group_values_go_by_their_meaning))
