#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "flags.h"
#include "output/files.h"
#include "output/json.h"
#include "output/table.h"

typedef struct {
    invocation *call;
    mlb_dataset *data;
    int32_t *part_of;
    int parts;
    bool folds, ordered;
    int32_t *is_earlier; /* per row, for the fold in hand */
    const char *prefix, *ending;
    int prefix_length;
    json_t *files;
} splitting;

/* The end of the path, if that is the ending of a format; else NULL. */
static const char *data_ending(const char *path)
{
    size_t length = strlen(path);
    length -= length > 3 && strcmp(path + length - 3, ".gz") == 0 ? 3 : 0;
    for (const char *const *ending =
             LIST(".arff", ".csv", ".tsv", ".svm", ".libsvm", ".xmc", ".txt", ".dat");
         *ending; ending++)
        if (length > strlen(*ending) &&
            strncmp(path + length - strlen(*ending), *ending, strlen(*ending)) == 0)
            return path + length - strlen(*ending);
    return NULL;
}

/* An ending on the prefix moves to the end of each name. Without one, CSV input gives CSV. */
static void take_prefix(splitting *self, const char *prefix)
{
    const char *own = data_ending(prefix), *input = data_ending(self->call->operands[0]);
    self->prefix = prefix;
    self->prefix_length = (int)(own ? (size_t)(own - prefix) : strlen(prefix));
    self->ending = own ? own : ".arff";
    for (const char *const *kept = LIST(".csv", ".tsv", ".svm");
         !own && input && !flag_value(self->call, "format") && *kept; kept++)
        if (strncmp(input, *kept, strlen(*kept)) == 0)
            self->ending = *kept;
}

static void name_part(const splitting *self, int part, char *name, size_t size)
{
    if (self->folds || self->parts > 3)
        snprintf(name, size, "%s%d", self->folds ? "fold" : "part", part + 1);
    else if (part == 0)
        snprintf(name, size, "train");
    else
        snprintf(name, size, "%s", part == self->parts - 1 ? "test" : "validation");
}

static mlb_status add_file(splitting *self, int part, bool inside, const char *suffix)
{
    mlb_status status = MLB_OK;
    mlb_dataset *rows = NULL;
    char name[24], *path = NULL;
    name_part(self, part, name, sizeof name);
    TRY(format_path(self->call, &path, "%.*s-%s%s%s", self->prefix_length, self->prefix, name,
                    suffix, self->ending));
    TRY(check_not_an_input(self->call, path));
    if (self->ordered && !inside) {
        for (int32_t row = 0; row < mlb_dataset_rows(self->data); row++)
            self->is_earlier[row] = self->part_of[row] < part;
        TRY(mlb_dataset_select(self->data, self->call->context, self->is_earlier, 1, true, &rows));
    } else {
        TRY(mlb_dataset_select(self->data, self->call->context, self->part_of, part, inside,
                               &rows));
    }
    TRY(add_data(self->call, rows, path));
    if (json_array_append_new(self->files, json_text(path)) != 0)
        TRY(OUT_OF_MEMORY(self->call));
cleanup:
    mlb_dataset_free(rows);
    free(path);
    return status;
}

/* A part of an earlier, longer split would overlap the new training rows. */
static mlb_status warn_of_leftovers(const splitting *self)
{
    char name[24] = "validation", *path = NULL;
    if (self->folds || self->parts > 3)
        name_part(self, self->parts, name, sizeof name);
    else if (self->parts == 3)
        return MLB_OK;
    mlb_status status = format_path(self->call, &path, "%.*s-%s%s%s", self->prefix_length,
                                    self->prefix, name, self->folds ? "-test" : "", self->ending);
    if (status == MLB_OK && access(path, F_OK) == 0 && !flag_value(self->call, "quiet"))
        fprintf(stderr, "warning: %s is left from another split and overlaps this one; remove it\n",
                path);
    free(path);
    return status;
}

static void print_split(const splitting *self, const mlb_report *report)
{
    const mlb_table *parts = mlb_report_table(report, "parts"),
                    *gaps = mlb_report_table(report, "gaps");
    printf("%-10s  %10s  %6s  %s\n", "part", "rows", "share", "labels_present");
    for (int part = 0; part < self->parts; part++) {
        char name[24];
        name_part(self, part, name, sizeof name);
        printf("%-10s  %10.0f  %6.4f  %14.0f\n", name, number_at(parts, part, "rows"),
               number_at(parts, part, "share"), number_at(parts, part, "labels_present"));
    }
    puts(mlb_table_rows(gaps) > 0 ? "\nLabels that miss a part:\n"
                                  : "\nEvery label is in every part.");
    if (mlb_table_rows(gaps) > 0)
        print_table(gaps);
    puts("\nWrote:");
    for (size_t file = 0; file < json_array_size(self->files); file++)
        printf("  %s\n", json_string_value(json_array_get(self->files, file)));
}

static mlb_status run(invocation *call)
{
    mlb_status status = MLB_OK;
    mlb_report *report = NULL;
    splitting self = {.call = call,
                      .folds = flag_value(call, "folds") || flag_value(call, "fold-column"),
                      .ordered = flag_value(call, "order"),
                      .files = json_array()};
    take_prefix(&self, flag_value(call, "output"));
    TRY(read_data(call, call->operands[0], NULL, &self.data));
    self.part_of = calloc((size_t)mlb_dataset_rows(self.data), sizeof *self.part_of);
    self.is_earlier = calloc((size_t)mlb_dataset_rows(self.data), sizeof *self.is_earlier);
    TRY(self.part_of && self.is_earlier ? MLB_OK : OUT_OF_MEMORY(call));
    TRY(mlb_dataset_split(self.data, call->context,
                          options_for(call, LIST("parts", "split", "groups", "seed")), self.part_of,
                          &report));
    self.parts = (int)mlb_table_rows(mlb_report_table(report, "parts"));
    for (int part = 0; part < self.parts; part++) {
        if (self.folds)
            TRY(add_file(&self, part, false, "-train"));
        TRY(add_file(&self, part, true, self.folds ? "-test" : ""));
    }
    TRY(warn_of_leftovers(&self));
    TRY(mlb_writer_commit(call->writer, call->context));
    if (flag_value(call, "json"))
        TRY(print_json(call, json_with(json_with_tables(json_object(), report,
                                                        LIST("parts", "counts", "gaps")),
                                       "files", json_incref(self.files))));
    else
        print_split(&self, report);
cleanup:
    json_decref(self.files);
    mlb_report_free(report);
    mlb_dataset_free(self.data);
    free(self.part_of);
    free(self.is_earlier);
    return status;
}

const command split_command = {
    .name = "split",
    .usage = "DATA (--shares 70,15,15 | --folds 5) [--groups COLUMN | --order COLUMN] -o PREFIX",
    .summary = "Divide a data set into parts that each get their share of every label",
    .fewest_operands = 1,
    .most_operands = 1,
    .flags =
        (const flag[]){OUTPUT_FLAG("PREFIX", "names the files: PREFIX-train.arff and so on"), {0}},
    .groups = LIST("parts", "split", "groups", "read", "write", "seed"),
    .run = run,
};
