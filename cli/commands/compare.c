#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"
#include "flags.h"
#include "json.h"
#include "table.h"

/* The file's name without its folder and endings: yeast for data/yeast.arff.gz. */
static char *short_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    char *name = strdup(slash ? slash + 1 : path);
    for (bool compressed = true; name && compressed;) {
        char *dot = strrchr(name, '.');
        compressed = dot && dot > name && strcmp(dot, ".gz") == 0;
        if (dot && dot > name)
            *dot = '\0';
    }
    return name;
}

/* Files whose short names clash go by their paths. */
static mlb_status name_datasets(invocation *call, char **short_names, const char **names)
{
    for (int d = 0; d < call->operand_count; d++) {
        names[d] = short_names[d] = short_name(call->operands[d]);
        if (!short_names[d])
            return OUT_OF_MEMORY(call);
        for (int earlier = 0; earlier < d; earlier++) {
            if (strcmp(short_names[earlier], short_names[d]) == 0) {
                names[earlier] = call->operands[earlier];
                names[d] = call->operands[d];
            }
        }
    }
    return MLB_OK;
}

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
    print_columns(columns, count, first, end);
    double absent = 0;
    for (int64_t row = first; row < end; row++)
        if (number_at(summary, row, "absent_labels") > absent)
            absent = number_at(summary, row, "absent_labels");
    printf("\nWith no true and no predicted positives (--absent-score %s): %s%.0f labels in some "
           "fold.\n\n",
           text_at(plan, 0, "absent_score"), absent > 0 ? "up to " : "", absent);
}

static mlb_status print_comparison(invocation *call, const mlb_report *report)
{
    if (flag_value(call, "json"))
        return print_json(
            call, json_with(json_record(report, "run"), "summary", json_rows(report, "summary")));
    const mlb_table *summary = mlb_report_table(report, "summary");
    int64_t pipelines = mlb_table_rows(summary) / call->operand_count;
    for (int64_t first = 0; first < mlb_table_rows(summary); first += pipelines)
        print_ranking(mlb_report_table(report, "run"), summary, first, first + pipelines);
    if (pipelines > 1)
        printf(
            "The top score was picked on these same folds, so expect a little less on new rows.\n");
    printf("Wrote results.csv and summary.csv in %s\n", flag_value(call, "output"));
    return MLB_OK;
}

static mlb_status write_tables(invocation *call, const mlb_report *report, const char *folder)
{
    mlb_status status = MLB_OK;
    char *path = NULL;
    for (const char *const *table = LIST("results", "summary"); *table; table++) {
        TRY(format_path(call, &path, "%s/%s.csv", folder, *table));
        TRY(mlb_writer_add_table(call->writer, call->context, mlb_report_table(report, *table),
                                 path));
    }
    TRY(mlb_writer_commit(call->writer, call->context));
cleanup:
    free(path);
    return status;
}

static mlb_status run(invocation *call)
{
    size_t count = (size_t)call->operand_count;
    mlb_status status = MLB_OK;
    output_folder folder = {0};
    mlb_report *report = NULL;
    mlb_dataset **datasets = calloc(count, sizeof(mlb_dataset *));
    char **short_names = calloc(count, sizeof *short_names);
    const char **names = calloc(count, sizeof *names);
    TRY(datasets && short_names && names ? MLB_OK : OUT_OF_MEMORY(call));
    TRY(name_datasets(call, short_names, names));
    TRY(open_output_folder(call, flag_value(call, "output"), &folder));
    for (size_t d = 0; d < count; d++)
        TRY(read_data(call, call->operands[d], NULL, &datasets[d]));
    TRY(mlb_compare(
        call->context, call->operand_count, (const mlb_dataset *const *)datasets, names,
        options_for(call, LIST("compare", "folds", "split", "groups", "metrics", "seed")),
        &report));
    TRY(write_tables(call, report, folder.path));
    TRY(print_comparison(call, report));
cleanup:
    close_output_folder(call, &folder, status == MLB_OK);
    for (size_t d = 0; datasets && short_names && d < count; d++) {
        mlb_dataset_free(datasets[d]);
        free(short_names[d]);
    }
    free(datasets);
    free(short_names);
    free(names);
    mlb_report_free(report);
    return status;
}

const command compare_command = {
    .name = "compare",
    .usage = "DATA... [--model SPEC]... [--resample SPEC]... [--cv 2x5] [--metric macro_f1] -o DIR",
    .summary = "Rank classifiers, with and without resampling, by cross-validation",
    .fewest_operands = 1,
    .most_operands = INT_MAX,
    .flags = (const flag[]){OUTPUT_FLAG("DIR", "the folder for results.csv and summary.csv"), {0}},
    .groups = LIST("compare", "folds", "split", "groups", "metrics", "read", "seed"),
    .run = run,
};
