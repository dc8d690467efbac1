/* The learners that go through the adapter, many classes, and label powerset. */
#include "classifiers/reduction/base_models.h"
#include "support/fitting.h"
#include "support/naive.h"

enum { ROWS = 90, QUERIES = 30, LABELS = 3, MOST_CLASSES = 1 << LABELS };

static sample training, queries;

/* Adds a 0/1 numeric column and one with a large offset to the mixed ones. */
static void make_data(uint64_t seed)
{
    sample all = sample_mixed(seed, ROWS + QUERIES, LABELS);
    all.levels[4] = 0;
    for (int32_t r = 0; r < all.rows; r++)
        *value_at(all, r, 1) += 1e7;
    training = sample_rows(all, 0, ROWS);
    queries = sample_rows(all, ROWS, all.rows);
}

static int32_t class_of(sample data, int32_t row)
{
    int32_t bits = 0;
    for (int32_t l = 0; l < LABELS; l++)
        bits = 2 * bits + *label_at(data, row, l);
    return bits;
}

static double filled(const mlb_scaler *scaler, sample data, int32_t row, int32_t column)
{
    return mlb_scaler_filled(scaler, column, *value_at(data, row, column));
}

/* The variance of a range-scaled column within a class, or over all rows if that is -1. */
static double naive_variance(const mlb_scaler *scaler, int32_t column, int32_t class, double *mean)
{
    double rows = 0, squares = 0;
    *mean = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t r = 0; r < ROWS; r++) {
            double z = (filled(scaler, training, r, column) - scaler->fill[column]) /
                       scaler->divisor[column];
            if (class >= 0 && class_of(training, r) != class)
                continue;
            rows += pass == 0;
            *mean += pass == 0 ? z : 0;
            squares += pass == 1 ? (z - *mean) * (z - *mean) : 0;
        }
        *mean /= pass == 0 ? rows : 1;
    }
    return squares / rows;
}

static double naive_log_likelihood(const mlb_scaler *scaler, int32_t query, int32_t class, double s)
{
    const int32_t numeric[] = {0, 1, 2, 5}, counted[] = {3, 4}, values[] = {4, 2};
    double largest = 0, mean = 0, rows = 0;
    for (int32_t r = 0; r < ROWS; r++)
        rows += class_of(training, r) == class;
    double sum = log(rows);
    for (int32_t i = 0; i < MLB_COUNT(numeric); i++)
        largest = fmax(largest, naive_variance(scaler, numeric[i], -1, &mean));
    for (int32_t i = 0; rows > 0 && i < MLB_COUNT(numeric); i++) {
        int32_t c = numeric[i];
        double variance = naive_variance(scaler, c, class, &mean) + 1e-9 * largest;
        double z = (filled(scaler, queries, query, c) - scaler->fill[c]) / scaler->divisor[c];
        sum -= (log(variance) + (z - mean) * (z - mean) / variance) / 2;
    }
    for (int32_t i = 0; i < MLB_COUNT(counted); i++) {
        double count = 0;
        for (int32_t r = 0; r < ROWS; r++)
            count +=
                class_of(training, r) == class && filled(scaler, training, r, counted[i]) ==
                                                      filled(scaler, queries, query, counted[i]);
        sum += log((count + s) / (rows + s * values[i]));
    }
    return sum;
}

/* What lp makes of one query's unnormalised class probabilities. */
static void expect_powerset(sample ours, int32_t query, const double *classes, double tolerance)
{
    double total = 0;
    int32_t likeliest = 0;
    for (int32_t c = 0; c < MOST_CLASSES; c++) {
        total += classes[c];
        likeliest = classes[c] > classes[likeliest] ? c : likeliest;
    }
    assert_int_equal(class_of(ours, query), likeliest);
    for (int32_t l = 0; l < LABELS; l++) {
        double sum = 0;
        for (int32_t c = 0; c < MOST_CLASSES; c++)
            sum += (c >> (LABELS - 1 - l) & 1) * classes[c];
        NEAR(*value_at(ours, query, l), sum / total, tolerance);
    }
}

TEST(naive_bayes_equals_its_definition)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        make_data(seed);
        mlb_scaler scaler = fitted_scaler(training, MLB_SCALE_RANGE);
        double s = seed % 2 ? 1 : 0.25;
        sample ours =
            predictions(fitted(sample_dataset(training, seed % 3), "lp(base=naive_bayes(s=%g))", s),
                        sample_dataset(queries, false));
        for (int32_t q = 0; q < QUERIES; q++) {
            double classes[MOST_CLASSES];
            for (int32_t c = 0; c < MOST_CLASSES; c++)
                classes[c] = exp(naive_log_likelihood(&scaler, q, c, s));
            expect_powerset(ours, q, classes, 1e-5);
        }
    }
}

/* With four neighbours, classes often tie. */
TEST(lp_over_knn_breaks_ties_by_labelset_order)
{
    make_data(1);
    mlb_scaler scaler = fitted_scaler(training, MLB_SCALE_SD);
    const int32_t *lists = naive_neighbors(&scaler, training, queries, false, 4);
    sample ours = fit_and_predict("lp(base=knn(k=4,scale=sd))", training, queries);
    for (int32_t q = 0; q < QUERIES; q++) {
        double classes[MOST_CLASSES] = {0};
        for (int32_t n = 0; n < 4; n++)
            classes[class_of(training, lists[q * 4 + n])]++;
        expect_powerset(ours, q, classes, 1e-15);
    }
}

TEST(br_over_knn_is_brknn_also_when_tuned)
{
    make_data(2);
    for (const char *const *rule = OPTIONS("0.5", "f1", "cardinality"); *rule; rule++) {
        const mlb_dataset *data = sample_dataset(training, false),
                          *asked = sample_dataset(queries, true);
        expect_same_predictions(
            predictions(fitted(data, "br(base=knn(k=7),threshold=%s)", *rule), asked),
            predictions(fitted(data, "brknn(k=7,threshold=%s)", *rule), asked), 0);
    }
}

/* Sums of tenths must tie as counts do, and lie on the same side of a threshold. */
TEST(lp_over_knn_scores_as_brknn)
{
    make_data(3);
    expect_same_predictions(fit_and_predict("lp(base=knn,threshold=0.3)", training, queries),
                            fit_and_predict("brknn(k=10,threshold=0.3)", training, queries), 0);
}

/* As a normal column, a word that a class never has would give a score of exactly 0 or 1. */
TEST(a_binary_column_stays_binary_after_resampling)
{
    sample words = sample_zeros(60, 2, 2);
    for (int32_t r = 0; r < words.rows; r++) {
        *label_at(words, r, 0) = r % 6 == 0;
        *label_at(words, r, 1) = r % 6 != 0;
        *value_at(words, r, 0) = r % 12 == 0;
        *value_at(words, r, 1) = r % 5 == 0;
    }
    sample ours = fit_and_predict("br(base=naive_bayes,resample=mlsmote)", words, words);
    for (int32_t cell = 0; cell < ours.rows * ours.labels; cell++)
        EXPECT(ours.values[cell] > 1e-3 && ours.values[cell] < 1 - 1e-3, "a score is %g",
               ours.values[cell]);
}

/* The rows of two classes, or of all if `second` is -1, with one label for being in the first. */
static const mlb_dataset *two_class_problem(int32_t first, int32_t second)
{
    sample self = training;
    self.labels = 1;
    self.on = SCRATCH(uint8_t, ROWS);
    for (int32_t r = 0; r < ROWS; r++) {
        int32_t class = class_of(training, r);
        self.on[r] = class == first                  ? MLB_ON
                     : second < 0 || class == second ? MLB_OFF
                                                     : MLB_UNKNOWN;
    }
    return sample_dataset(self, false);
}

static bool occurs(int32_t class)
{
    return two_class_problem(class, -1)->targets.positives.starts[ROWS] > 0;
}

TEST(linear_learners_take_each_class_against_the_rest)
{
    make_data(3);
    double classes[QUERIES][MOST_CLASSES];
    for (int32_t c = 0; c < MOST_CLASSES; c++) {
        sample one = predictions(fitted(two_class_problem(c, -1), "br(base=logistic)"),
                                 sample_dataset(queries, false));
        for (int32_t q = 0; q < QUERIES; q++)
            classes[q][c] = one.values[q];
    }
    sample ours = fit_and_predict("lp(base=logistic)", training, queries);
    for (int32_t q = 0; q < QUERIES; q++)
        expect_powerset(ours, q, classes[q], 1e-9);
}

TEST(the_svm_takes_each_pair_of_classes)
{
    make_data(4);
    double classes[QUERIES][MOST_CLASSES];
    for (int32_t second = 0; second < MOST_CLASSES; second++) {
        for (int32_t q = 0; q < QUERIES; q++)
            classes[q][second] = occurs(second);
        for (int32_t first = 0; first < second && occurs(second); first++) {
            sample pair = predictions(
                fitted(two_class_problem(first, second), "br(base=svm(calibration=none))"),
                sample_dataset(queries, false));
            for (int32_t q = 0; q < QUERIES && occurs(first); q++)
                classes[q][pair.on[q] ? first : second] *= M_E;
        }
    }
    sample ours = fit_and_predict("lp", training, queries);
    for (int32_t q = 0; q < QUERIES; q++)
        expect_powerset(ours, q, classes[q], 1e-12);
}

TEST(lp_of_one_label_is_br)
{
    make_data(5);
    const mlb_dataset *data = two_class_problem(0, -1);
    for (const char *const *base = OPTIONS("svm", "logistic", "naive_bayes", "knn"); *base; base++)
        expect_same_predictions(predictions(fitted(data, "lp(base=%s)", *base), data),
                                predictions(fitted(data, "br(base=%s)", *base), data), 1e-13);
}

/* The chosen features, then the first labels of a chain as nominal ones; the next is the label. */
static const mlb_dataset *link_inputs(sample from, const mlb_member *member, int32_t place)
{
    sample self = sample_zeros(from.rows, from.columns + place, 1);
    for (int32_t c = 0; c < self.columns; c++) {
        bool label = c >= from.columns;
        self.levels[c] = label ? 2 : from.levels[c];
        for (int32_t r = 0; r < from.rows && (label || !member->columns || member->columns[c]); r++)
            *value_at(self, r, c) =
                label ? *label_at(from, r, member->chain[c - from.columns]) : *value_at(from, r, c);
    }
    for (int32_t r = 0; r < from.rows; r++)
        self.on[r] = *label_at(from, r, member->chain[place]);
    return sample_dataset(self, false);
}

/* On all rows in place of a bootstrap sample, so that the scaling is the same. */
TEST(the_adapter_chains_and_narrows_as_separate_fits_would)
{
    for (int variant = 0; variant < 4; variant++) {
        make_data((uint64_t)variant);
        const char *base = variant % 2 ? "knn(k=5)" : "naive_bayes";
        const mlb_dataset *data = sample_dataset(training, variant / 2);
        const mlb_model *model = fitted(data, "cc(base=%s,order=[2,0,1])", base);
        mlb_base_models *models = model->pipeline.state;
        mlb_member *member = models->members.items;
        /* Fits again on fewer columns, which a chain's spec cannot ask for. */
        member->columns = calloc((size_t)training.columns, sizeof(bool));
        assert_non_null(member->columns);
        member->columns[0] = member->columns[3] = member->columns[5] = true;
        models->methods->clear(models->models);
        memset(models->models, 0, models->methods->state_size);
        mlb_problem_set problems =
            mlb_base_models_problem_set(models, &(mlb_training){.data = data});
        OK(mlb_base_models_fit(models, context, &model->spec->arguments, &problems));
        sample ours = predictions(model, sample_dataset(queries, variant / 2)), decided = queries;
        decided.on = ours.on;
        for (int32_t place = 0; place < LABELS; place++) {
            sample link =
                predictions(fitted(link_inputs(training, member, place), "br(base=%s)", base),
                            link_inputs(decided, member, place));
            for (int32_t q = 0; q < QUERIES; q++)
                NEAR(*value_at(ours, q, member->chain[place]), link.values[q], 1e-9);
        }
    }
}

TEST(balancing_gives_each_class_the_same_prior)
{
    const double equal[] = {1, 1, 1, 1, 1, 1};
    const mlb_dataset *data = dataset_on_a_line(equal, "10 10 10 10 01 11");
    for (const char *const *base = OPTIONS("naive_bayes", "knn"); *base; base++) {
        NEAR(predictions(fitted(data, "lp(base=%s)", *base), data).values[1], 2.0 / 6, 1e-12);
        NEAR(predictions(fitted(data, "lp(base=%s(balanced=true))", *base), data).values[1],
             2.0 / 3, 1e-12);
    }
}

TEST(a_pair_without_rows_splits_its_vote)
{
    const mlb_dataset *data = dataset_on_a_line(NULL, "11 11 11 00 00 00");
    sample scores = predictions(fitted(data, "clr(base=naive_bayes)"), data);
    EXPECT_VALUES(sample_dataset(sample_rows(scores, 2, 4), false), 0.75, 0.75, 0.25, 0.25);
}

static double macro_f1(const mlb_dataset *truth, sample answers)
{
    mlb_report *report = NULL;
    OK(mlb_score(context, truth, answers.values, answers.on, NULL, &report));
    double f1 = report_number(report, "metrics", 0, "macro_f1");
    mlb_report_free(report);
    return f1;
}

TEST(every_reduction_tunes_thresholds_over_the_small_learners)
{
    sample all = sample_mixed(6, 500, LABELS);
    const mlb_dataset *data = sample_dataset(sample_rows(all, 0, 250), false),
                      *test = sample_dataset(sample_rows(all, 250, 500), false);
    double all_on = macro_f1(test, predictions(fitted(data, "baseline(rule=all_on)"), test));
    for (const char *const *name = OPTIONS("br", "cc", "clr", "ebr", "ecc", "lp"); *name; name++) {
        for (const char *const *base = OPTIONS("naive_bayes", "knn(scale=sd)"); *base; base++) {
            const mlb_model *model = fitted(data, "%s(base=%s,threshold=f1)", *name, *base);
            const double *cuts = model->pipeline.thresholds.cuts;
            double f1 = macro_f1(test, predictions(model, test));
            EXPECT(f1 > all_on + 0.15 && (cuts[0] != 0.5 || cuts[1] != 0.5 || cuts[2] != 0.5),
                   "%s over %s: %.3f against %.3f", *name, *base, f1, all_on);
        }
    }
}

TEST(too_many_or_too_large_models_are_refused)
{
    sample wide = sample_zeros(15000, 1, 14);
    for (int32_t cell = 0; cell < wide.rows * wide.labels; cell++)
        wide.on[cell] = cell / wide.labels >> cell % wide.labels & 1;
    mlb_model *model = NULL;
    FAILS(mlb_model_fit(context, "lp", sample_dataset(wide, false), NULL, &model), MLB_ERROR_DATA,
          "svm would need 112492500 models for 15000 classes");
    CONTAINS(warnings, "a labelset that no other row has");
    wide = sample_zeros(4, 2000, 2);
    wide.on[0] = wide.on[3] = 1;
    const mlb_dataset *data = sample_dataset(wide, true);
    mlb_context_set_memory(context, 150000);
    FAILS(mlb_model_fit(context, "clr(base=naive_bayes)", data, NULL, &model), MLB_ERROR_MEMORY,
          "3 base models need about 188 KiB");
    make_data(0);
    FAILS(mlb_model_fit(context, "ebr(base=knn,members=100,threshold=0.5)",
                        sample_dataset(training, false), NULL, &model),
          MLB_ERROR_MEMORY, "base models need about");
    FAILS(mlb_model_fit(context, "knn", data, NULL, &model), MLB_ERROR_USAGE, "use br(base=knn)");
}

RUN_TESTS(CASE(naive_bayes_equals_its_definition), CASE(lp_over_knn_breaks_ties_by_labelset_order),
          CASE(br_over_knn_is_brknn_also_when_tuned), CASE(lp_over_knn_scores_as_brknn),
          CASE(a_binary_column_stays_binary_after_resampling),
          CASE(linear_learners_take_each_class_against_the_rest),
          CASE(the_svm_takes_each_pair_of_classes), CASE(lp_of_one_label_is_br),
          CASE(the_adapter_chains_and_narrows_as_separate_fits_would),
          CASE(balancing_gives_each_class_the_same_prior),
          CASE(a_pair_without_rows_splits_its_vote),
          CASE(every_reduction_tunes_thresholds_over_the_small_learners),
          CASE(too_many_or_too_large_models_are_refused))
