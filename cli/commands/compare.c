#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "flags.h"
#include "jobs/runner.h"
#include "output/files.h"
#include "output/ranks.h"
#include "output/table.h"
#include "pages/pages.h"

enum { MOST_PRINTED = 15 };

static void print_ranking(const mlb_table *plan, const mlb_table *summary, int64_t first,
                          int64_t end)
{
    const char *metric = text_at(plan, 0, "metric");
    printed_column columns[9] = {{summary, "rank", NULL},
                                 {summary, "pipeline", NULL},
                                 {summary, metric, NULL},
                                 {summary, "metric_sd", "sd"}};
    int count = 4;
    for (const char *const *other = LIST("macro_f1", "micro_f1", "macro_auprc", "hamming_loss");
         *other; other++)
        if (strcmp(*other, metric) != 0)
            columns[count++] = (printed_column){summary, *other, NULL};
    print_safely(text_at(summary, first, "dataset"), stdout);
    printf(": mean of %.0f x %.0f %s folds, ranked by %s\n\n", number_at(plan, 0, "repeats"),
           number_at(plan, 0, "folds"), text_at(plan, 0, "split"), metric);
    print_columns(columns, count, first, end - first > MOST_PRINTED ? first + MOST_PRINTED : end);
    if (end - first > MOST_PRINTED)
        printf("      and %lld more in summary.csv\n", (long long)(end - first - MOST_PRINTED));
    double absent = 0;
    for (int64_t row = first; row < end; row++)
        if (number_at(summary, row, "absent_labels") > absent)
            absent = number_at(summary, row, "absent_labels");
    printf("\nWith no true and no predicted positives (--absent-score %s): %s%.0f labels in some "
           "fold.\n\n",
           text_at(plan, 0, "absent_score"), absent > 0 ? "up to " : "", absent);
}

static void print(const finished_job *done)
{
    const mlb_table *summary = mlb_report_table(done->report, "summary");
    for (int d = 0; d < done->data->count; d++) {
        query ranking = rows_of_dataset(done->report, "summary", done->data->names[d]),
              verdict = rows_of_dataset(done->report, "verdict", done->data->names[d]);
        int64_t first = next_row(ranking, -1);
        print_ranking(mlb_report_table(done->report, "run"), summary, first,
                      first + count_rows(ranking));
        FOR_EACH_ROW (row, verdict) {
            print_wrapped(text_at(verdict.table, row, "text"));
            putchar('\n');
        }
    }
    if (mlb_report_table(done->report, "ranking"))
        print_best_ranks(done->report, MOST_PRINTED);
    if (done->data->count == 1)
        printf("best.model is the winner, fitted on all rows.\n");
}

static json_t *json(const finished_job *done)
{
    json_t *object = json_with_tables(json_record(done->report, "run"), done->report,
                                      LIST("summary", "baselines", "winner", "effects", "verdict"));
    return json_with(object, "ranks", json_ranks(done->report));
}

static mlb_status add_best_model(invocation *call, const finished_job *done)
{
    mlb_status status = MLB_OK;
    mlb_model *model = NULL;
    char *path = NULL;
    TRY(format_path(call, &path, "%s/best.model", done->folder));
    if (done->data->count > 1) {
        warn_if_left_over(call, path);
        goto cleanup;
    }
    TRY(check_not_an_input(call, path));
    TRY(mlb_model_fit(call->context,
                      text_at(mlb_report_table(done->report, "winner"), 0, "pipeline"),
                      done->data->items[0], options_for(call, LIST("groups", "seed")), &model));
    TRY(mlb_writer_add_model(call->writer, call->context, model, path));
cleanup:
    mlb_model_free(model);
    free(path);
    return status;
}

static mlb_status add_files(invocation *call, const finished_job *done)
{
    mlb_status status = MLB_OK;
    char *path = NULL;
    TRY(format_path(call, &path, "%s/oof_scores.csv.gz", done->folder));
    TRY(check_not_an_input(call, path));
    TRY(reuse_stored(done->store));
    TRY(mlb_writer_add_oof_scores(call->writer, call->context, done->job, path));
    TRY(add_best_model(call, done));
cleanup:
    free(path);
    return status;
}

static const job_command comparison = {
    .kind = "compare",
    .groups = LIST("compare", "folds", "split", "groups", "metrics", "seed"),
    .tables = LIST("results", "summary", "baselines", "winner", "effects", "verdict", "per_label",
                   "mean_ranks", "tests", "pairs"),
    .add_files = add_files,
    .fill_page = add_comparison,
    .json = json,
    .print = print,
};

static mlb_status run(invocation *call)
{
    return run_job(call, &comparison, 0);
}

const command compare_command = {
    .name = "compare",
    .usage = "DATA... [--model SPEC]... [--resample SPEC]... [--cv 2x5] [--metric macro_f1] -o DIR",
    .summary = "Find the best pipeline, and say whether resampling helped",
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .flags = (const flag[]){JOB_FLAGS, {0}},
    .groups = LIST("compare", "folds", "split", "groups", "metrics", "read", "seed"),
    .run = run,
};
