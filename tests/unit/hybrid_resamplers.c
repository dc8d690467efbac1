/* REMEDIAL, MLSMOTE, and resamplers in a chain. */
#include "support/naive.h"
#include "support/resampled.h"

enum { ROWS = 200, LABELS = 7, K = 4 };

TEST(remedial_by_hand)
{
    /* IRs 1, 2 and 6 with mean 3. Rows 3 and 4 have SCUMBLE 0.057 and 0.300; the mean is 0.045. */
    const mlb_dataset *data = dataset_on_a_line(NULL, "100 100 100 110 101 100 010 010");
    assert_string_equal(labelsets_text(resample(data, "remedial", 1).data),
                        "100 100 100 000 001 100 010 010 110 100");
    assert_string_equal(labelsets_text(resample(data, "remedial(keep_empty=false)", 1).data),
                        "100 100 100 110 001 100 010 010 100");
}

TEST(remedial_parts_the_rows_above_the_mean_and_keeps_label_counts)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        sample input = sample_mixed(seed, ROWS, LABELS);
        resampled out = resample(sample_dataset(input, false), "remedial", seed);
        double ratios[LABELS], cut = naive_ratios(input, ratios), scumble[ROWS], mean = 0;
        for (int32_t r = 0; r < ROWS; r++) {
            double product = 1, sum = 0, count = 0;
            for (int32_t l = 0; l < LABELS; l++) {
                product *= *label_at(input, r, l) ? ratios[l] : 1;
                sum += *label_at(input, r, l) ? ratios[l] : 0;
                count += *label_at(input, r, l);
            }
            scumble[r] = count > 0 ? 1 - pow(product, 1 / count) / (sum / count) : 0;
            mean += scumble[r] / ROWS;
        }
        for (int32_t r = 0; r < out.rows.rows; r++) {
            bool split = scumble[out.origins[r].parent] > mean;
            assert_int_equal(out.origins[r].kind, split ? MLB_SPLIT : MLB_KEPT);
            for (int32_t l = 0; split && l < LABELS; l++)
                assert_true(!*label_at(out.rows, r, l) || (ratios[l] > cut) == (r < ROWS));
        }
        for (int32_t l = 0; l < LABELS; l++)
            assert_int_equal(sample_positives(out.rows, l), sample_positives(input, l));
    }
}

TEST(mlsmote_by_hand)
{
    /* IRs 1, 3, 3 and 9 with median 3 and mean 4: the only minority label has one row. */
    const char *labelsets = "1000 1000 1000 1000 1000 1000 1000 1000 1110 0110 0100 0011";
    assert_int_equal(resample(dataset_on_a_line(NULL, labelsets), "mlsmote", 1).rows.rows, 12);
    CONTAINS(warnings, "no minority label has two rows");
    /* The second label's bag is rows 8, 9 and 10, whose nearest are 9, 8 and 9. */
    const mlb_dataset *data = dataset_on_a_line(NULL, "10 10 10 10 10 10 10 10 11 11 01");
    assert_string_equal(labelsets_text(resample(data, "mlsmote(k=1)", 1).data) + 33, "11 11 01");
    assert_string_equal(labelsets_text(resample(data, "mlsmote(k=1,labels=any)", 1).data) + 33,
                        "11 11 11");
    assert_string_equal(labelsets_text(resample(data, "mlsmote(k=9)", 1).data) + 33, "11 11 11");
    assert_string_equal(labelsets_text(resample(data, "mlsmote(k=9,labels=all)", 1).data) + 33,
                        "01 01 01");
}

/* The first of the commonest values, nearest first. */
static double naive_mode(sample bag, const int32_t *neighbors, int32_t k, int32_t column)
{
    double best = NAN;
    for (int32_t a = 0, most = 0; a < k; a++) {
        int32_t votes = 0;
        for (int32_t b = 0; b < k; b++)
            votes += *value_at(bag, neighbors[a], column) == *value_at(bag, neighbors[b], column);
        best = votes > most ? *value_at(bag, neighbors[a], column) : best;
        most = MLB_MAX(most, votes);
    }
    return best;
}

/* Checks the rows from `next` on that one label's bag gave, and returns the row after them. */
static int32_t check_bag(sample input, int32_t label, resampled out, int32_t next)
{
    sample bag = sample_zeros(0, input.columns, LABELS);
    int32_t rows[ROWS];
    bag.values = SCRATCH(double, (int64_t)ROWS *input.columns);
    bag.levels = input.levels;
    for (int32_t r = 0; r < ROWS; r++) {
        MLB_COPY(value_at(bag, bag.rows, 0), value_at(input, r, 0), input.columns);
        rows[bag.rows] = r;
        bag.rows += *label_at(input, r, label);
    }
    int32_t k = MLB_MIN(K, bag.rows - 1);
    mlb_scaler scaler = fitted_scaler(input, MLB_SCALE_RANGE);
    const int32_t *neighbors = naive_neighbors(&scaler, bag, bag, true, k);
    for (int32_t seed = 0; k > 0 && seed < bag.rows; seed++, next++, neighbors += k) {
        int32_t is_neighbor = 0;
        for (int32_t n = 0; n < k; n++)
            is_neighbor += rows[neighbors[n]] == out.origins[next].other;
        assert_true(out.origins[next].parent == rows[seed] && is_neighbor == 1);
        for (int32_t c = 3; c <= 4; c++)
            NEAR(*value_at(out.rows, next, c), naive_mode(bag, neighbors, k, c), 0);
        for (int32_t l = 0; l < LABELS; l++) {
            int32_t votes = *label_at(input, rows[seed], l);
            for (int32_t n = 0; n < k; n++)
                votes += *label_at(input, rows[neighbors[n]], l);
            assert_int_equal(*label_at(out.rows, next, l), 2 * votes > k + 1);
        }
    }
    return next;
}

TEST(mlsmote_equals_its_definition)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        sample input = sample_mixed(seed, ROWS, LABELS);
        resampled out = resample(sample_dataset(input, seed % 2), "mlsmote(k=4)", seed);
        double ratios[LABELS], cut = naive_ratios(input, ratios);
        int32_t next = ROWS;
        for (int32_t l = 0; l < LABELS; l++)
            if (ratios[l] > cut)
                next = check_bag(input, l, out, next);
        assert_true(out.rows.rows == next && next > ROWS);
    }
}

TEST(mlsmote_with_a_budget_goes_round_the_bags)
{
    const mlb_dataset *data = dataset_on_a_line(
        NULL, "100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 010 010 001 001 001");
    resampled out = resample(data, "mlsmote(p=0.62)", 1);
    int32_t seeded[20] = {0};
    assert_string_equal(labelsets_text(out.data) + 80,
                        "010 001 010 001 010 001 010 001 010 001 010 001");
    for (int32_t r = 20; r < 32; r++)
        seeded[out.origins[r].parent]++;
    assert_memory_equal(seeded + 15, ((int32_t[]){3, 3, 2, 2, 2}), 5 * sizeof(int32_t));
}

TEST(each_column_has_its_own_uniform_share)
{
    sample input = sample_mixed(1, ROWS, LABELS);
    resampled out = resample(sample_dataset(input, false), "mlsmote(p=50)", 1);
    double sum = 0, squares = 0, products = 0, count = 50 * ROWS;
    for (int32_t r = ROWS; r < out.rows.rows; r++) {
        const double *seed = value_at(input, out.origins[r].parent, 0),
                     *other = value_at(input, out.origins[r].other, 0);
        double u = (*value_at(out.rows, r, 0) - seed[0]) / (other[0] - seed[0]) - 0.5;
        sum += u;
        squares += u * u;
        products += u * ((*value_at(out.rows, r, 1) - seed[1]) / (other[1] - seed[1]) - 0.5);
    }
    NEAR(sum / count, 0, 0.012);
    NEAR(squares / count, 1.0 / 12, 0.003);
    NEAR(products / count, 0, 0.004);
}

TEST(rhwrsmt_is_remedial_then_mlsmote)
{
    /* REMEDIAL takes the common label off rows 8 and 9, so the rows made from them lack it too. */
    const mlb_dataset *small = dataset_on_a_line(NULL, "10 10 10 10 10 10 10 10 11 11");
    assert_string_equal(labelsets_text(resample(small, "rhwrsmt", 1).data) + 24,
                        "01 01 10 10 01 01");
    for (uint64_t seed = 0; seed < 5; seed++) {
        const mlb_dataset *data = sample_dataset(sample_mixed(seed, ROWS, LABELS), seed % 2);
        expect_same_rows(
            resample(data, "rhwrsmt(k=3,keep_empty=false,cut=median)", seed).data,
            resample(data, "remedial(keep_empty=false,cut=median)+mlsmote(k=3,cut=median)", seed)
                .data);
    }
}

/* Each input row has a column of its own, so an output row's non-zeros name its true parents. */
TEST(provenance_names_every_parent_through_a_chain)
{
    sample input = sample_zeros(ROWS, ROWS, LABELS);
    input.on = sample_mixed(1, ROWS, LABELS).on;
    for (int32_t r = 0; r < ROWS; r++)
        *value_at(input, r, r) = 1 + r % 7;
    mlb_dataset *rows = NULL;
    mlb_report *report = NULL;
    OK(mlb_dataset_resample(sample_dataset(input, true), context,
                            "ml_rus+mlsmote+lp_ros+rhwrsmt(cut=median)", NULL, &rows, &report));
    sample out = sample_of(owned(rows));
    const mlb_table *table = mlb_report_table(report, "provenance");
    int32_t with_more = 0;
    assert_int_equal(mlb_table_rows(table), out.rows);
    for (int32_t r = 0; r < out.rows; r++) {
        bool named[ROWS] = {false};
        double other = report_number(report, "provenance", r, "other_parent");
        named[(int)report_number(report, "provenance", r, "parent")] = true;
        if (!isnan(other))
            named[(int)other] = true;
        char *more = (char *)mlb_table_text(table, r, mlb_table_find(table, "more_parents"));
        with_more += *more != '\0';
        while (*more)
            named[strtol(more, &more, 10)] = true;
        for (int32_t c = 0; c < ROWS; c++)
            assert_int_equal(named[c], *value_at(out, r, c) != 0);
        assert_int_equal(
            !isnan(other),
            strcmp(mlb_table_text(table, r, mlb_table_find(table, "kind")), "synthetic") == 0);
    }
    assert_true(with_more > 0);
    mlb_report_free(report);
}

RUN_TESTS(CASE(remedial_by_hand),
          CASE(remedial_parts_the_rows_above_the_mean_and_keeps_label_counts),
          CASE(mlsmote_by_hand), CASE(mlsmote_equals_its_definition),
          CASE(mlsmote_with_a_budget_goes_round_the_bags),
          CASE(each_column_has_its_own_uniform_share), CASE(rhwrsmt_is_remedial_then_mlsmote),
          CASE(provenance_names_every_parent_through_a_chain))
