/* No test row, and nothing made from one, reaches a training set.
 *
 * Each row is dyed with a column that is zero in all other rows, so whatever is cloned, split or
 * interpolated from it is non-zero there too. A spy takes a classifier's place in the registry, and
 * looks for each test row's dye in the rows that it was trained on. */
#include <stdio.h>

#include "classifiers/classifier.h"
#include "pipeline/registry.h"
#include "support/samples.h"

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
          CASE(the_spy_sees_the_leak_from_resampling_first))
