/* No test row, and nothing made from one, reaches a training set.
 *
 * Each row is dyed with a column that is zero in all other rows, so whatever is cloned, split or
 * interpolated from it is non-zero there too. A spy takes a classifier's place in the registry, and
 * looks for each test row's dye in the rows that it was trained on. */
#include <stdio.h>

#include "classifiers/classifier.h"
#include "pipeline/registry.h"
#include "support/samples.h"
#include "transforms/transform.h"

enum { ROWS = 120, LABELS = 5, GROUP_SIZE = 4, FIRST_DYE = 3 };

static atomic_int rows_tested, rows_leaked, group_mates_leaked;

static mlb_status spy_fit(void *state, mlb_context *worker, const mlb_arguments *arguments,
                          const mlb_training *training)
{
    (void)worker, (void)arguments;
    bool *trained_on = state;
    for (int32_t r = 0; r < training->data->features.rows; r++)
        for (int32_t dye = 0; dye < ROWS; dye++)
            trained_on[dye] |=
                mlb_row_value(mlb_matrix_row(&training->data->features, r), FIRST_DYE + dye) != 0;
    return MLB_OK;
}

static mlb_status spy_score(const void *state, mlb_context *worker, const mlb_scoring *scoring)
{
    (void)worker;
    const mlb_matrix *queries = scoring->queries;
    const bool *trained_on = state;
    for (int32_t r = 0; r < queries->rows; r++) {
        for (int32_t dye = 0; dye < ROWS; dye++) {
            if (mlb_row_value(mlb_matrix_row(queries, r), FIRST_DYE + dye) == 0)
                continue;
            rows_tested++;
            rows_leaked += trained_on[dye];
            for (int32_t mate = 0; mate < GROUP_SIZE; mate++)
                group_mates_leaked += trained_on[dye - dye % GROUP_SIZE + mate];
        }
    }
    MLB_ZERO(scoring->scores, (int64_t)queries->rows * LABELS);
    return MLB_OK;
}

static void spy_clear(void *state)
{
    (void)state;
}

/* Defined here, this symbol keeps the linker from taking the library's. */
const mlb_classifier mlb_stacked_mlknn = {.descriptor = {.name = "spy", .kind = MLB_CLASSIFIER},
                                          .state_size = ROWS * sizeof(bool),
                                          .fit = spy_fit,
                                          .score = spy_score,
                                          .clear = spy_clear};

/* For transforms, each row has a word of its own and a number of its own. */
static struct {
    atomic_int fits, foreign_terms, foreign_ranks;
} seen;

static mlb_status transform_spy_fit(void *state, mlb_context *worker,
                                    const mlb_arguments *arguments, const mlb_training *training)
{
    (void)state, (void)worker, (void)arguments;
    const mlb_dataset *data = training->data;
    int32_t rows = data->features.rows, *uses = calloc(ROWS + 1, sizeof *uses);
    const mlb_column *ranked = mlb_schema_find(data->schema, "x1");
    assert_non_null(uses);
    /* The ranks of n different values among themselves are the multiples of 1 / n. */
    for (int32_t r = 0; ranked && r < rows; r++) {
        double place = rows * mlb_row_value(mlb_matrix_row(&data->features, r), ranked->place);
        seen.foreign_ranks += fabs(place - round(place)) > 1e-9 || uses[lround(place)]++ > 0;
    }
    for (int32_t f = 0; f < data->features.columns; f++) {
        int32_t having = 0;
        for (int32_t r = 0; r < rows; r++)
            having += mlb_row_value(mlb_matrix_row(&data->features, r), f) != 0;
        seen.foreign_terms += having == 0;
    }
    seen.fits++;
    free(uses);
    return MLB_OK;
}

static mlb_status transform_spy_score(const void *state, mlb_context *worker,
                                      const mlb_scoring *scoring)
{
    (void)state, (void)worker;
    for (int32_t r = 0; r < scoring->queries->rows; r++)
        rows_leaked += mlb_matrix_row(scoring->queries, r).count > 1; /* more than its rank */
    rows_tested += scoring->queries->rows;
    MLB_ZERO(scoring->scores, (int64_t)scoring->queries->rows * LABELS);
    return MLB_OK;
}

const mlb_classifier mlb_dmlknn = {.descriptor = {.name = "word_spy", .kind = MLB_CLASSIFIER},
                                   .state_size = 1,
                                   .fit = transform_spy_fit,
                                   .score = transform_spy_score,
                                   .clear = spy_clear};

static const mlb_dataset *rows_with_own_words(int32_t first, int32_t end)
{
    sample all = sample_zeros(ROWS, 1, LABELS);
    const char **words = SCRATCH(const char *, ROWS);
    all.on = sample_mixed(1, ROWS, LABELS).on;
    for (int32_t r = 0; r < ROWS; r++) {
        char *word = SCRATCH(char, 16);
        snprintf(word, 16, "word%d", r);
        words[r] = word;
        all.values[r] = 1 + r * 37 % ROWS;
    }
    return with_column(sample_dataset(sample_rows(all, first, end), false), "note", MLB_COLUMN_TEXT,
                       words + first);
}

TEST(no_word_or_rank_of_a_test_row_reaches_a_fit)
{
    const mlb_dataset *data = rows_with_own_words(0, ROWS);
    const char *spec = "word_spy(transform=rank+tfidf(min_df=1))";
    mlb_report *reports[4] = {0};
    rows_tested = rows_leaked = 0;
    OK(mlb_evaluate(context, spec, data, NULL, OPTIONS("cv=2x3"), &reports[0]));
    OK(mlb_evaluate(context, spec, rows_with_own_words(0, 100), rows_with_own_words(100, ROWS),
                    NULL, &reports[1]));
    OK(mlb_evaluate(context, spec, data, NULL, OPTIONS("cv=3", "order=x1"), &reports[2]));
    assert_int_equal(rows_tested, 2 * ROWS + 20 + ROWS * 3 / 4);
    /* The inner folds that tune thresholds, and those that choose in a grid, are fits too. */
    OK(mlb_compare(
        context, 1, &data, OPTIONS("words"),
        OPTIONS("model=word_spy(transform=rank+tfidf(min_df=1)+select(k=500),threshold=f1)",
                "resample=none", "cv=3"),
        &reports[3]));
    for (int32_t r = 0; r < MLB_COUNT(reports); r++)
        mlb_report_free(reports[r]);
    assert_true(seen.fits > 6 + 1 + 3 + 3);
    assert_int_equal(seen.foreign_terms + seen.foreign_ranks + rows_leaked, 0);
}

TEST(the_spy_sees_the_leak_from_transforming_first)
{
    mlb_spec *spec = NULL;
    mlb_transforms *steps = NULL;
    mlb_dataset *transformed = NULL;
    mlb_report *report = NULL;
    OK(mlb_spec_parse(context, &mlb_algorithms, MLB_TRANSFORM, "rank+tfidf(min_df=1)", &spec));
    OK(mlb_transforms_fit(&steps, context, spec, rows_with_own_words(0, ROWS),
                          mlb_stream_from_seed(1), &transformed));
    OK(mlb_evaluate(context, "word_spy", sample_dataset(sample_of(owned(transformed)), true), NULL,
                    OPTIONS("cv=3"), &report));
    assert_true(seen.foreign_terms > 0 && seen.foreign_ranks > 0 && rows_leaked > 0);
    mlb_report_free(report);
    mlb_transforms_free(steps);
    mlb_spec_free(spec);
}

/* x1 and x2 carry the labels' signal, and x3 is the group. */
static sample dyed_rows(void)
{
    sample plain = sample_mixed(1, ROWS, LABELS),
           dyed = sample_zeros(ROWS, FIRST_DYE + ROWS, LABELS);
    dyed.on = plain.on;
    for (int32_t r = 0; r < ROWS; r++) {
        MLB_COPY(value_at(dyed, r, 0), value_at(plain, r, 0), 2);
        *value_at(dyed, r, 2) = r - r % GROUP_SIZE;
        *value_at(dyed, r, FIRST_DYE + r) = 1;
    }
    rows_tested = rows_leaked = group_mates_leaked = 0;
    return dyed;
}

/* Every resampler and one chain, each inside `format`. Returns how many. */
static int32_t list_resamplers(const char *format, const char **out)
{
    int32_t count = 0;
    for (const mlb_descriptor *const *entry = mlb_algorithms.algorithms;; entry++) {
        if (*entry && (*entry)->kind != MLB_RESAMPLER)
            continue;
        char *text = SCRATCH(char, 80);
        snprintf(text, 80, format, *entry ? (*entry)->name : "mlsol+ml_ros+mlsmote");
        out[count++] = text;
        if (!*entry)
            return count;
    }
}

TEST(compare_leaks_nothing)
{
    for (int grouped = 0; grouped < 2; grouped++) {
        const mlb_dataset *data = sample_dataset(dyed_rows(), grouped);
        const char *options[64] = {"model=spy", "cv=2x3", grouped ? "groups=x3" : "split=random"};
        int32_t pipelines = 1 + list_resamplers("resample=%s", options + 3);
        mlb_report *report = NULL;
        OK(mlb_compare(context, 1, &data, OPTIONS("dyed"), options, &report));
        mlb_report_free(report);
        /* Each row once a repeat, and in the inner folds of the other two where tuning is tried. */
        assert_int_equal(rows_tested, (pipelines + 2) * 2 * ROWS);
        assert_int_equal(rows_leaked, 0);
        assert_int_equal(group_mates_leaked == 0, grouped);
    }
    assert_string_equal(warnings, ""); /* so every resampler did change the rows */
}

TEST(evaluate_leaks_nothing)
{
    sample all = dyed_rows();
    const char *specs[64];
    int32_t count = list_resamplers("spy(resample=%s)", specs);
    for (int32_t i = 0; i < count; i++) {
        mlb_report *folds = NULL, *held_out = NULL;
        OK(mlb_evaluate(context, specs[i], sample_dataset(all, false), NULL,
                        OPTIONS("cv=3", "groups=x3"), &folds));
        OK(mlb_evaluate(context, specs[i], sample_dataset(sample_rows(all, 0, 100), false),
                        sample_dataset(sample_rows(all, 100, ROWS), false), NULL, &held_out));
        mlb_report_free(folds);
        mlb_report_free(held_out);
    }
    assert_int_equal(rows_tested, count * (ROWS + 20));
    assert_int_equal(rows_leaked + group_mates_leaked, 0);
}

TEST(the_spy_sees_the_leak_from_resampling_first)
{
    for (const char *const *spec = OPTIONS("ml_ros", "remedial", "mlsmote"); *spec; spec++) {
        mlb_dataset *resampled = NULL;
        mlb_report *report = NULL;
        OK(mlb_dataset_resample(sample_dataset(dyed_rows(), false), context, *spec, NULL,
                                &resampled, NULL));
        OK(mlb_evaluate(context, "spy", owned(resampled), NULL, NULL, &report));
        mlb_report_free(report);
        assert_true(rows_leaked > 0);
    }
}

RUN_TESTS(CASE(compare_leaks_nothing), CASE(evaluate_leaks_nothing),
          CASE(the_spy_sees_the_leak_from_resampling_first),
          CASE(no_word_or_rank_of_a_test_row_reaches_a_fit),
          CASE(the_spy_sees_the_leak_from_transforming_first))
