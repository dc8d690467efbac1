#include "classifiers/classifier.h"
#include "compare/comparison.h"
#include "jobs/plan.h"
#include "jobs/result_format.h"
#include "learners/learner.h"
#include "resamplers/resampler.h"
#include "support/samples.h"

enum { MOST_STORED = 16 };

typedef struct {
    int count;
    void *bytes[MOST_STORED];
    int64_t sizes[MOST_STORED];
} store;

static bool keep(void *user, int64_t task, const void *result, int64_t size)
{
    store *self = user;
    assert_true(task >= 0 && self->count < MOST_STORED);
    self->bytes[self->count] = memcpy(scratch(size, 1), result, (size_t)size);
    self->sizes[self->count++] = size;
    return true;
}

/* A comparison in which one algorithm has revision 99. */
static const char *raised_name;
static void *raised;

static void raise_in(mlb_spec *spec)
{
    for (int32_t i = 0; spec && i < spec->arguments.count; i++)
        raise_in(spec->arguments.items[i].spec);
    if (!spec || strcmp(spec->descriptor->name, raised_name) != 0)
        return;
    const size_t sizes[MLB_KIND_COUNT] = {[MLB_CLASSIFIER] = sizeof(mlb_classifier),
                                          [MLB_RESAMPLER] = sizeof(mlb_resampler),
                                          [MLB_LEARNER] = sizeof(mlb_learner)};
    size_t size = sizes[spec->descriptor->kind];
    raised = raised ? raised : memcpy(scratch(1, size), spec->descriptor, size);
    ((mlb_descriptor *)raised)->revision = 99;
    spec->descriptor = raised;
}

static mlb_status design_raised(mlb_job *job, mlb_context *own, int32_t count,
                                const mlb_dataset *const *datasets, const char *const *names)
{
    MLB_CHECK(mlb_comparison.design(job, own, count, datasets, names));
    for (int32_t p = 0; p < job->pipelines.count; p++)
        raise_in(job->pipelines.items[p]);
    return MLB_OK;
}

static mlb_job *job_raising(const char *name, const mlb_dataset *data, const char *const *options)
{
    mlb_job_kind *kind = memcpy(SCRATCH(mlb_job_kind, 1), &mlb_comparison, sizeof *kind);
    mlb_job *job = NULL;
    kind->design = design_raised;
    raised_name = name;
    raised = NULL;
    OK(mlb_job_create_of_kind(context, kind, 1, &data, OPTIONS("a"), options, &job));
    return job;
}

static int64_t reused(const mlb_job *job, const char *column)
{
    mlb_report *report = NULL;
    OK(mlb_job_reused(job, context, &report));
    int64_t count = (int64_t)report_number(report, "reused", 0, column);
    mlb_report_free(report);
    return count;
}

/* Reuses what `from` holds, and stores the rest in `to`. */
static void resume(mlb_job *job, const store *from, store *to)
{
    mlb_report *report = NULL;
    for (int i = 0; i < from->count; i++)
        OK(mlb_job_reuse(job, context, from->bytes[i], from->sizes[i], NULL, NULL));
    mlb_context_set_threads(context, 1);
    mlb_job_on_result(job, keep, to);
    OK(mlb_job_finish(job, context, &report));
    mlb_report_free(report);
}

TEST(raising_a_revision_recomputes_only_its_own)
{
    const mlb_dataset *data = sample_dataset(sample_mixed(1, 40, 3), false);
    const char *const *options = OPTIONS("cv=2", "model=mlknn(k=3)", "model=br", "resample=ml_ros");
    const struct {
        const char *name;
        int pipelines; /* of 8: each model plain, resampled and tuned, and two baselines */
    } cases[] = {{"mlknn", 3}, {"svm", 3}, {"ml_ros", 2}, {"brknn", 0}};
    store first = {0};
    mlb_job *job = job_raising("", data, options);
    resume(job, &(store){0}, &first);
    mlb_job_free(job);
    for (int c = 0; c < MLB_COUNT(cases); c++) {
        store added = {0};
        int computed = 0;
        job = job_raising(cases[c].name, data, options);
        resume(job, &first, &added);
        assert_int_equal(reused(job, "outdated_results"), 2 * cases[c].pipelines);
        assert_int_equal(reused(job, "results"), 2 * (8 - cases[c].pipelines));
        for (int i = 0; i < added.count; i++) {
            mlb_task_result result = {.labels = 3};
            OK(mlb_task_result_unpack(&result, context, added.bytes[i], added.sizes[i]));
            for (int32_t r = 0; r < result.count; r++, computed++)
                CONTAINS(result.results[r].spec, "@99(");
            mlb_task_result_clear(&result);
        }
        assert_int_equal(computed, 2 * cases[c].pipelines);
        mlb_job_free(job);
    }
}

TEST(results_of_another_shared_revision_are_outdated)
{
    mlb_job *job = job_raising("", sample_dataset(sample_mixed(1, 40, 3), false),
                               OPTIONS("cv=2", "model=mlknn(k=3)", "resample=none"));
    mlb_task_result result = {.labels = 3};
    void *bytes = NULL;
    int64_t size = 0;
    OK(mlb_job_run_task(job, context, 0, &bytes, &size));
    OK(mlb_task_result_unpack(&result, context, bytes, size));
    free(bytes);
    result.revision--;
    OK(mlb_task_result_pack(&result, context, &bytes, &size));
    OK(mlb_job_reuse(job, context, bytes, size, NULL, NULL));
    assert_int_equal(reused(job, "results"), 0);
    assert_int_equal(reused(job, "outdated_results"), 3);
    assert_int_equal(mlb_job_accept(job, context, 0, bytes, size), MLB_ERROR_DATA);
    free(bytes);
    mlb_task_result_clear(&result);
    mlb_job_free(job);
}

/* What the first release gave for task 0 of that job on these rows, and its key. */
#define V1_JOB OPTIONS("cv=2", "model=mlknn(k=2)", "resample=none")
static const char v1_key[] = "9f039f03d69ad45c";
static const uint8_t v1_result[] = {
    0x01, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x5c, 0xd4, 0x9a, 0xd6, 0x03, 0x9f, 0x03, 0x9f,
    0x58, 0x03, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x78, 0x01, 0x63, 0x60, 0x00, 0x03, 0x16, 0xa7,
    0xe3, 0xdc, 0xf6, 0x40, 0x96, 0x47, 0x8e, 0xd3, 0x5f, 0x3b, 0x88, 0x10, 0x3a, 0xf9, 0x02, 0x24,
    0x8f, 0x04, 0x0e, 0x40, 0xf9, 0x17, 0xa0, 0xf4, 0x01, 0xfb, 0x50, 0x30, 0x38, 0x0a, 0xa5, 0xaf,
    0xda, 0xcf, 0x9a, 0x09, 0x02, 0x27, 0xe1, 0xea, 0xee, 0xdc, 0x05, 0x81, 0xb3, 0x70, 0x75, 0x10,
    0xc3, 0x2e, 0xa0, 0xa9, 0xbb, 0x61, 0xbf, 0x0a, 0x0c, 0x1e, 0x41, 0xf5, 0xc1, 0xec, 0xfd, 0x80,
    0xc6, 0x7f, 0x62, 0xcf, 0x8c, 0xe4, 0x1a, 0xdc, 0xcc, 0x07, 0x70, 0x7d, 0x4c, 0x40, 0x45, 0x20,
    0x3d, 0x10, 0x77, 0x5e, 0x85, 0x8a, 0x3f, 0x80, 0xda, 0x7f, 0x13, 0xca, 0xbf, 0x00, 0xb5, 0xff,
    0x16, 0x94, 0xcf, 0xa0, 0xe0, 0xc2, 0x71, 0x1b, 0x1c, 0x26, 0xb7, 0x34, 0x16, 0xe3, 0x08, 0x9b,
    0x1b, 0x70, 0xb3, 0x20, 0xee, 0x78, 0x02, 0xe5, 0xc3, 0xdc, 0xfe, 0x04, 0xea, 0xe7, 0xa7, 0x70,
    0x71, 0x63, 0x30, 0x78, 0x0c, 0x17, 0x77, 0x01, 0x03, 0x98, 0x3e, 0x84, 0x79, 0xb7, 0xb7, 0xe5,
    0x82, 0x10, 0x0e, 0xf3, 0x61, 0x61, 0x0f, 0xf3, 0x23, 0x8c, 0xff, 0x06, 0x1c, 0x36, 0x2c, 0xf0,
    0x40, 0x81, 0xb9, 0xe3, 0x83, 0x3d, 0xc4, 0xbc, 0xd7, 0x68, 0xe6, 0xbd, 0xb0, 0x07, 0x85, 0x0d,
    0x61, 0x00, 0xb3, 0x07, 0x46, 0x33, 0x34, 0x74, 0x9a, 0x6d, 0x03, 0x87, 0xc9, 0x81, 0xe6, 0x6e,
    0x02, 0x61, 0x03, 0x73, 0x1b, 0xcc, 0x8f, 0x30, 0xfa, 0x83, 0xfd, 0x7f, 0x30, 0x78, 0x0e, 0x75,
    0x13, 0x42, 0xfc, 0x66, 0xe7, 0xdc, 0x1b, 0x9d, 0x73, 0x5f, 0xd8, 0xa3, 0x86, 0x0d, 0x42, 0x5e,
    0xa2, 0x2d, 0x11, 0x88, 0x60, 0x7e, 0x83, 0xb9, 0x09, 0x26, 0x0f, 0xb3, 0x0f, 0x26, 0x0e, 0xe3,
    0x93, 0x17, 0x36, 0x88, 0xb0, 0x84, 0x99, 0xf7, 0x01, 0x1e, 0x77, 0x90, 0x70, 0x83, 0x89, 0x43,
    0x68, 0x00, 0x2c, 0x79, 0xa6, 0xdb};

static const mlb_dataset *v1_data(void)
{
    return dataset_from_arff("@relation r\n@attribute x numeric\n@attribute a {0,1}\n"
                             "@attribute b {0,1}\n@data\n"
                             "1,1,0\n2,1,0\n3,1,1\n4,0,0\n5,1,0\n6,0,1\n7,0,1\n8,1,0\n",
                             NULL, OPTIONS("labels=a,b"));
}

static const char *first_key(const mlb_job *job)
{
    const mlb_table *tasks = mlb_report_table(mlb_job_plan(job), "tasks");
    return mlb_table_text(tasks, 0, mlb_table_find(tasks, "key"));
}

TEST(a_version_1_result_is_found_by_its_key_and_accepted)
{
    mlb_job *job = job_raising("", v1_data(), V1_JOB);
    assert_string_equal(first_key(job), v1_key);
    FAILS(mlb_job_accept(job, context, 1, v1_result, sizeof v1_result), MLB_ERROR_DATA, "other");
    for (int64_t cut = 0; cut < (int64_t)sizeof v1_result; cut++)
        FAILS(mlb_job_accept(job, context, 0, v1_result, cut), MLB_ERROR_DATA, "damaged");
    OK(mlb_job_accept(job, context, 0, v1_result, sizeof v1_result));
    assert_int_equal(mlb_job_next(job), 1);
    assert_int_equal(mlb_job_next(job), -1);
    mlb_job_free(job);
}

TEST(version_1_results_are_of_revision_1)
{
    mlb_job *job = job_raising("mlknn", v1_data(), V1_JOB);
    assert_string_not_equal(first_key(job), v1_key);
    FAILS(mlb_job_accept(job, context, 0, v1_result, sizeof v1_result), MLB_ERROR_DATA, "revision");
    OK(mlb_job_reuse(job, context, v1_result, sizeof v1_result, NULL, NULL));
    assert_int_equal(reused(job, "results"), 2);
    assert_int_equal(reused(job, "outdated_results"), 1);
    mlb_job_free(job);
}

static mlb_status upgrade_and_write_scores(mlb_job *job)
{
    mlb_status status = MLB_OK;
    mlb_writer *writer = NULL;
    void *upgraded = NULL;
    int64_t size = 0;
    MLB_TRY(mlb_job_reuse(job, context, v1_result, sizeof v1_result, &upgraded, &size));
    MLB_TRY(mlb_job_reuse(job, context, upgraded, size, NULL, NULL));
    MLB_TRY(mlb_writer_create(context, &writer));
    MLB_TRY(mlb_writer_add_oof_scores(writer, context, job, temporary_path("scores.csv")));
cleanup:
    mlb_writer_free(writer);
    free(upgraded);
    return status;
}

TEST(any_allocation_may_fail)
{
    mlb_job *job = job_raising("", v1_data(), V1_JOB);
    FAILS(upgrade_and_write_scores(job), MLB_ERROR_USAGE, "has no winner");
    mlb_job_free(job);
    job = job_raising("", v1_data(), V1_JOB);
    store stored = {0};
    resume(job, &(store){0}, &stored);
    mlb_job_on_result(job, NULL, NULL);
    /* Listing the earlier runs takes thousands of allocations, so only some of those fail. */
    for (long long nth = 1;
         atomic_store(&context->failing_allocation, nth),
                   allocation_failed(
                       mlb_job_reuse(job, context, v1_result, sizeof v1_result, NULL, NULL), nth);)
        nth += 1 + nth / 32;
    UNDER_FAILING_ALLOCATIONS(upgrade_and_write_scores(job));
    mlb_job_free(job);
}

TEST(revisions_are_reset_outside_quotes_only)
{
    char spec[] = "cc@12(base=svm@3(c=1),order=['x@2(y)',z@4],resample=a@1()+b@20())";
    mlb_reset_revisions(spec);
    assert_string_equal(spec, "cc@1(base=svm@1(c=1),order=['x@2(y)',z@4],resample=a@1()+b@1())");
}

/* Few distinct values, so that many tie. */
static double *random_scores(mlb_random *random, int64_t cells)
{
    double *scores = SCRATCH(double, cells);
    for (int64_t cell = 0; cell < cells; cell++)
        scores[cell] = mlb_random_below(random, 9) / 9.0;
    return scores;
}

TEST(wide_rows_keep_their_highest_scores)
{
    enum { ROWS = 7 };
    mlb_random random = {5};
    for (int32_t labels = MLB_ALL_SCORES_UP_TO - 1; labels < 100; labels++) {
        const double *all = random_scores(&random, (int64_t)ROWS * labels);
        mlb_scores kept = {0};
        int64_t at = 0;
        OK(mlb_scores_keep(&kept, context, all, ROWS, labels));
        for (const double *row = all; row < all + (int64_t)ROWS * labels; row += labels) {
            for (int32_t l = 0; l < labels; l++) {
                int32_t ahead = 0;
                for (int32_t other = 0; other < labels; other++)
                    ahead += row[other] > row[l] || (row[other] == row[l] && other < l);
                if (labels > MLB_ALL_SCORES_UP_TO && ahead >= MLB_TOP_SCORES)
                    continue;
                assert_true(kept.labels ? kept.labels[at] == l : kept.per_row == labels);
                NEAR(kept.values[at++], (float)row[l], 0);
            }
        }
        assert_int_equal(at, ROWS * kept.per_row);
        mlb_scores_clear(&kept);
    }
}

TEST(derived_metrics_equal_computed_ones_under_any_absent_score)
{
    enum { ROWS = 90, LABELS = 6, CELLS = ROWS * LABELS };
    mlb_random random = {7};
    for (int trial = 0; trial < 90; trial++) {
        sample input = sample_mixed((uint64_t)trial, ROWS, LABELS);
        for (int32_t row = 0; row < ROWS; row++)
            *label_at(input, row, 2) = 0;
        const mlb_targets *truth = &sample_dataset(input, false)->targets;
        const double *scores = random_scores(&random, CELLS);
        uint8_t decisions[CELLS];
        for (int cell = 0; cell < CELLS; cell++)
            decisions[cell] = scores[cell] >= trial % 10 / 9.0;
        mlb_metrics stored = {0}, expected = {0};
        mlb_string runs = {0};
        mlb_absent_score absent = (mlb_absent_score)(trial / 30);
        OK(mlb_decisions_encode(decisions, CELLS, context, &runs));
        OK(mlb_metrics_compute(&stored, context, truth, scores, decisions,
                               (mlb_absent_score)(trial % 3)));
        OK(mlb_metrics_compute(&expected, context, truth, scores, decisions, absent));
        OK(mlb_metrics_derive(&stored, context, truth, &runs, absent));
        for (int m = 0; m < MLB_METRIC_COUNT; m++)
            NEAR(stored.values[m], expected.values[m], 0);
        for (int v = 0; v < LABELS * MLB_LABEL_METRIC_COUNT; v++)
            NEAR(stored.per_label[v % LABELS].values[v / LABELS],
                 expected.per_label[v % LABELS].values[v / LABELS], 0);
        assert_false(mlb_decisions_decode(&runs, CELLS - 1, decisions));
        runs.length--;
        assert_false(mlb_decisions_decode(&runs, CELLS, decisions));
        free(stored.per_label);
        free(expected.per_label);
        free(runs.bytes);
    }
}

RUN_TESTS(CASE(raising_a_revision_recomputes_only_its_own),
          CASE(results_of_another_shared_revision_are_outdated),
          CASE(a_version_1_result_is_found_by_its_key_and_accepted),
          CASE(version_1_results_are_of_revision_1), CASE(any_allocation_may_fail),
          CASE(revisions_are_reset_outside_quotes_only), CASE(wide_rows_keep_their_highest_scores),
          CASE(derived_metrics_equal_computed_ones_under_any_absent_score))
