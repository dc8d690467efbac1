/* The solver and its kernels against libsvm, and against themselves under every setting that must
 * not matter. */
#include "classifiers/reduction/base_models.h"
#include "learners/svm/machines.h"
#include "support/fitting.h"
#include "support/libsvm.h"

typedef enum { DENSE, OFFSET, SPARSE, BINARY, MIXED, FAMILY_COUNT } family;
enum { QUERIES = 40 };

static double random_cell(family kind, mlb_random *random)
{
    if (kind == DENSE || kind == OFFSET)
        return mlb_random_normal(random) + (kind == OFFSET ? 1e6 : 0);
    return mlb_random_below(random, 16) ? 0 : kind == BINARY ? 1 : mlb_random_normal(random);
}

/* Label 0 follows the features, label 1 is on in one row in 101, and label 2 is noise. A tenth of
 * the rows repeat an earlier row's features, with their own labels. */
static sample random_problem(family kind, uint64_t seed, int32_t rows)
{
    mlb_random random = mlb_stream_open(mlb_stream_from_seed(seed), "svm", kind);
    sample self = kind == MIXED ? sample_mixed(seed, rows, 3)
                                : sample_zeros(rows, kind < SPARSE ? 9 : 150, 3);
    for (int32_t r = 0; r < rows; r++) {
        double pull = 0;
        for (int32_t c = 0; kind != MIXED && c < self.columns; c++) {
            self.levels[c] = kind == BINARY ? 2 : 0;
            *value_at(self, r, c) = random_cell(kind, &random);
            pull += (c % 2 ? 1 : -1) * (c < self.columns / 2 * 2) * *value_at(self, r, c);
        }
        if (r % 10 == 9)
            MLB_COPY(value_at(self, r, 0), value_at(self, mlb_random_below(&random, r), 0),
                     self.columns);
        if (kind != MIXED)
            *label_at(self, r, 0) = pull + mlb_random_normal(&random) > 0.5;
        *label_at(self, r, 1) = r % 101 == 7;
        *label_at(self, r, 2) = mlb_random_below(&random, 3) == 0;
    }
    return self;
}

static const mlb_machines *machines_of(const mlb_model *model)
{
    return ((const mlb_base_models *)model->pipeline.state)->models;
}

/* w'Kw / 2 - sum |w|, with the oracle's kernel on the rows that the support vectors came from. */
static double dual_objective(const mlb_machines *machines, int32_t label, const oracle *rival)
{
    const mlb_machine *machine = &machines->items[label];
    int32_t *row_of = SCRATCH(int32_t, machines->support.count), found = 0;
    const mlb_dataset *data = sample_dataset(rival->training, false);
    mlb_encoded_row encoded = {0};
    OK(mlb_encoded_row_init(&encoded, context, &machines->encoder));
    for (int32_t row = 0; row < rival->training.rows && found < machines->support.count; row++) {
        mlb_vector a =
            mlb_encode_vector(&encoded, &machines->encoder, mlb_matrix_row(&data->features, row));
        mlb_vector b = mlb_points_get(&machines->support, found);
        if (a.count == b.count && !memcmp(a.columns, b.columns, 4 * (size_t)a.count) &&
            !memcmp((const void *)a.values, (const void *)b.values, 4 * (size_t)a.count))
            row_of[found++] = row;
    }
    mlb_encoded_row_clear(&encoded);
    assert_int_equal(found, machines->support.count);
    double objective = 0, sum = 0;
    for (int32_t a = 0; a < machine->count; a++) {
        sum += machine->weights[a];
        objective -= fabs(machine->weights[a]);
        for (int32_t b = 0; b < machine->count; b++)
            objective += machine->weights[a] * machine->weights[b] / 2 *
                         oracle_kernel(rival, row_of[machine->vectors[a]], rival->training,
                                       row_of[machine->vectors[b]]);
    }
    NEAR(sum, 0, 1e-9 * fabs(objective));
    return objective;
}

static double worst_objective, worst_decision;

static void expect_libsvms_answer(const oracle *rival, const char *arguments, sample queries,
                                  bool sparse)
{
    const mlb_model *model = fitted(sample_dataset(rival->training, sparse),
                                    "br(base=svm(calibration=none,%s))", arguments);
    sample ours = predictions(model, sample_dataset(queries, sparse));
    for (int32_t l = 0; l < queries.labels; l++) {
        oracle_answer theirs = oracle_solve(rival, NULL, rival->training.rows, l, queries);
        double gap = fabs(dual_objective(machines_of(model), l, rival) / theirs.objective - 1);
        EXPECT(gap <= 1e-4, "%s, label %d: the objective is off by %g", arguments, l, gap);
        worst_objective = fmax(worst_objective, gap);
        for (int32_t q = 0; q < queries.rows; q++) {
            double score = *value_at(ours, q, l),
                   miss = fabs(log(score / (1 - score)) - theirs.decisions[q]);
            EXPECT(miss <= 0.01, "%s, label %d: a decision is off by %g", arguments, l, miss);
            worst_decision = fmax(worst_decision, miss);
        }
    }
}

TEST(solutions_are_libsvms)
{
    for (family kind = DENSE; kind < FAMILY_COUNT; kind++) {
        for (int32_t seed = 0; seed < 2; seed++) {
            int32_t rows = 202 + seed * 101;
            sample all = random_problem(kind, (uint64_t)seed, rows + QUERIES),
                   queries = sample_rows(all, rows, all.rows);
            oracle rival = oracle_for(sample_rows(all, 0, rows), MLB_SCALE_SD);
            rival.balanced = seed;
            expect_libsvms_answer(&rival, seed ? "balanced=true" : "", queries, seed);
            if (seed)
                continue;
            rival = oracle_for(rival.training, MLB_SCALE_RANGE);
            rival.c = 30;
            rival.gamma = 0.7;
            expect_libsvms_answer(&rival, "c=30,gamma=0.7,scale=range", queries, true);
            if (kind == OFFSET) /* libsvm's own floats cannot hold those products */
                continue;
            rival.kernel = MLB_POLY;
            rival.c = 0.5;
            rival.gamma = 0.2;
            rival.coef0 = 1;
            expect_libsvms_answer(&rival, "kernel=poly,c=0.5,gamma=0.2,coef0=1,scale=range",
                                  queries, false);
            rival.kernel = MLB_LINEAR;
            rival.balanced = true;
            expect_libsvms_answer(&rival, "kernel=linear,c=0.5,balanced=true,scale=range", queries,
                                  false);
        }
    }
    print_message("worst: objective %.2g, decision %.2g\n", worst_objective, worst_decision);
    assert_string_equal(warnings, "");
}

TEST(the_families_reach_every_form)
{
    const mlb_gram_form expected[FAMILY_COUNT] = {
        [SPARSE] = MLB_GRAM_INVERTED, [BINARY] = MLB_GRAM_BITS};
    for (family kind = DENSE; kind < FAMILY_COUNT; kind++) {
        const mlb_model *model = fitted(sample_dataset(random_problem(kind, 1, 200), false), "br");
        assert_int_equal(mlb_gram_choose(&machines_of(model)->support, true), expected[kind]);
    }
}

TEST(a_shift_changes_no_linear_or_rbf_model)
{
    sample near = random_problem(DENSE, 3, 150), far = sample_of(sample_dataset(near, false));
    for (int32_t cell = 0; cell < far.rows * far.columns; cell++)
        far.values[cell] += 1e7;
    for (const char *const *spec =
             OPTIONS("br(base=svm(kernel=linear,calibration=none))",
                     "br(base=svm(calibration=none))", "br(base=logistic)", "br(base=linear_svm)");
         *spec; spec++)
        expect_same_predictions(fit_and_predict(*spec, near, near),
                                fit_and_predict(*spec, far, far), 0.002);
}

TEST(unseen_nominal_values_are_at_distance_one)
{
    sample all = sample_mixed(4, 160, 2), queries = sample_rows(all, 120, 160);
    all.levels[3] = 5;
    all.levels[4] = 3;
    for (int32_t q = 0; q < queries.rows; q++)
        *value_at(queries, q, 3 + q % 2) = all.levels[3 + q % 2] - 1;
    oracle rival = oracle_for(sample_rows(all, 0, 120), MLB_SCALE_SD);
    expect_libsvms_answer(&rival, "", queries, false);
}

/* The least budget leaves room for a handful of rows, and the middle one for a bag's matrix only.
 */
TEST(the_cache_gives_the_bits_of_the_whole_matrix)
{
    const char *const *specs =
        OPTIONS("br", "cc", "clr", "cc(base=svm(kernel=poly,c=0.1,scale=range))",
                "ebr(members=2,threshold=0.5)", "ecc(members=2,features=0.6,threshold=0.5)");
    for (family kind = SPARSE; kind < FAMILY_COUNT; kind++) {
        const mlb_dataset *data = sample_dataset(random_problem(kind, 5, 400), true);
        for (const char *const *spec = specs; *spec; spec++) {
            mlb_context_set_memory(context, 0);
            sample whole = predictions(fitted(data, "%s", *spec), data);
            for (int32_t threads = 1; threads <= 2; threads++) {
                mlb_context_set_threads(context, threads);
                mlb_context_set_memory(context, threads == 1 ? 1000000 : 350000);
                expect_same_predictions(predictions(fitted(data, "%s", *spec), data), whole, 0);
            }
        }
    }
    mlb_model *model = NULL;
    mlb_context_set_memory(context, 50000);
    FAILS(mlb_model_fit(context, "br", sample_dataset(random_problem(DENSE, 5, 400), false), NULL,
                        &model),
          MLB_ERROR_MEMORY, "training the SVMs needs about");
}

TEST(kernels_with_fused_products_agree_to_the_bit)
{
    for (family kind = DENSE; kind < FAMILY_COUNT; kind++) {
        sample data = random_problem(kind, 6, 211);
        for (const char *const *spec =
                 OPTIONS("br", "cc(base=svm(kernel=poly,scale=range,gamma=1e-11))");
             *spec; spec++) {
            use_kernels("");
            sample fastest = fit_and_predict(*spec, data, data);
            if (use_kernels("avx2"))
                expect_same_predictions(fit_and_predict(*spec, data, data), fastest, 0);
            use_kernels("portable");
            if (spec[1])
                expect_same_predictions(fit_and_predict(*spec, data, data), fastest, 0.005);
        }
    }
}

TEST(the_exponential_is_as_good_as_a_float)
{
    enum { COUNT = 8192 };
    for (const char *const *name = OPTIONS("portable", "avx2", "avx512"); *name; name++) {
        mlb_kernels kernels;
        float *values = SCRATCH(float, COUNT);
        if (!use_kernels(*name))
            continue;
        OK(mlb_kernels_choose(context, &kernels));
        for (int i = 0; i < COUNT; i++)
            values[i] = i < COUNT - 1 ? (float)i / 128 : INFINITY;
        kernels.learning.apply((mlb_kernel_function){.type = MLB_RBF, .gamma = 1}, values, COUNT);
        assert_true(values[0] == 1 && values[COUNT - 1] == 0);
        for (int i = 0; i < COUNT; i++)
            NEAR(values[i], exp(-i / 128.0), 1.5e-7 * exp(-i / 128.0) + 5e-18);
    }
}

TEST(a_large_cost_does_not_outrun_the_floats)
{
    sample all = random_problem(DENSE, 7, 120 + QUERIES);
    oracle rival = oracle_for(sample_rows(all, 0, 120), MLB_SCALE_SD);
    rival.kernel = MLB_LINEAR;
    rival.c = 20;
    rival.balanced = true;
    expect_libsvms_answer(&rival, "kernel=linear,c=20,balanced=true",
                          sample_rows(all, 120, all.rows), false);
}

TEST(giving_up_is_reported)
{
    sample data = random_problem(DENSE, 8, 30);
    for (int32_t r = 0; r < data.rows; r++)
        *label_at(data, r, 0) = *label_at(data, r, 1) = 0;
    fit_and_predict("br(base=svm(kernel=linear,c=1e9,calibration=none))", data, data);
    CONTAINS(warnings, "1 of 3 SVMs did not converge");
}

TEST(extreme_values_give_an_error_or_a_finite_score)
{
    mlb_model *model = NULL;
    const mlb_dataset *huge =
        dataset_on_a_line((const double[]){0, 1e200, 2e200, 3e200}, "1 1 0 0");
    const mlb_dataset *tiny =
        dataset_on_a_line((const double[]){0, 1e-200, 2e-200, 3e-200}, "1 1 0 0");
    FAILS(mlb_model_fit(context, "br(base=svm(scale=none))", huge, NULL, &model), MLB_ERROR_DATA,
          "too large");
    FAILS(mlb_model_fit(context, "br(base=logistic(scale=none))", tiny, NULL, &model),
          MLB_ERROR_DATA, "too small");
    FAILS(mlb_model_fit(context, "br(base=svm(kernel=poly,gamma=1e9))", huge, NULL, &model),
          MLB_ERROR_DATA, "the poly kernel reaches");
    for (const char *const *base = OPTIONS("svm", "svm(kernel=linear)", "svm(kernel=poly,degree=9)",
                                           "logistic", "linear_svm");
         *base; base++) {
        sample scores = predictions(fitted(tiny, "cc(base=%s)", *base), huge);
        for (int32_t r = 0; r < scores.rows; r++)
            assert_true(scores.values[r] >= 0 && scores.values[r] <= 1);
    }
}

RUN_TESTS(CASE(solutions_are_libsvms), CASE(the_families_reach_every_form),
          CASE(a_shift_changes_no_linear_or_rbf_model),
          CASE(unseen_nominal_values_are_at_distance_one),
          CASE(the_cache_gives_the_bits_of_the_whole_matrix),
          CASE(kernels_with_fused_products_agree_to_the_bit),
          CASE(the_exponential_is_as_good_as_a_float),
          CASE(a_large_cost_does_not_outrun_the_floats), CASE(giving_up_is_reported),
          CASE(extreme_values_give_an_error_or_a_finite_score))
