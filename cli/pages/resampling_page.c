#include "output/table.h"
#include "pages/pages.h"
#include "report/sections.h"

#define THESIS_METRICS \
    "hamming_loss", "example_precision", "example_recall", "macro_precision", "macro_recall", \
        "macro_f1", "one_error", "coverage", "ranking_loss"

static query rows_of_cell(query rows, int64_t row)
{
    return narrowed(narrowed(rows, same_as(rows.table, row, "label_count")),
                    same_as(rows.table, row, "density"));
}

/* A row per cell, and a column per resampler. */
static void add_macro_f1(page *self, const char *caption, query rows, audience readers)
{
    table_shape shape = {caption, "rr"};
    condition resamplers[sizeof shape.alignment - 3];
    size_t count = 0;
    FOR_EACH_ROW (row, rows) {
        if (count < sizeof resamplers / sizeof *resamplers &&
            is_first_with(rows, row, "resampler")) {
            shape.alignment[2 + count] = 'r';
            resamplers[count++] = same_as(rows.table, row, "resampler");
        }
    }
    begin_table(self, shape, readers);
    add_cell(self, "labels");
    add_cell(self, "density");
    for (size_t r = 0; r < count; r++)
        add_cell(self, resamplers[r].text);
    FOR_EACH_ROW (row, rows) {
        query cell = rows_of_cell(rows, row);
        char density[32];
        if (next_row(cell, -1) != row)
            continue;
        snprintf(density, sizeof density, "%g", number_at(rows.table, row, "density"));
        add_number(self, number_at(rows.table, row, "label_count"), 0);
        add_cell(self, density);
        for (size_t r = 0; r < count; r++)
            add_number(
                self,
                number_at(rows.table, next_row(narrowed(cell, resamplers[r]), -1), "macro_f1"), 3);
    }
    end_table(self);
}

static void add_by_density(page *self, query averages, const char *column, const char *caption)
{
    line_plot plot = {.x = "density", .y_title = column, .series = "resampler"};
    char name[80];
    FOR_EACH_ROW (row, averages) {
        snprintf(name, sizeof name, "%.0f labels", number_at(averages.table, row, "label_count"));
        if (is_first_with(averages, row, "label_count"))
            add_line_panel(&plot, narrowed(averages, same_as(averages.table, row, "label_count")),
                           column, name);
    }
    snprintf(name, sizeof name, "%s-by-density", column);
    add_figure(self, name, caption, (figure){draw_lines, &plot});
}

static void add_changes(page *self, query averages, int64_t row)
{
    line_plot plot = {
        .x = "density", .y_title = "change", .series = "resampler", .relative_to = "none"};
    double labels = number_at(averages.table, row, "label_count");
    char name[80], caption[160];
    for (const char *const *metric = LIST(THESIS_METRICS); *metric; metric++)
        add_line_panel(&plot, narrowed(averages, same_as(averages.table, row, "label_count")),
                       *metric, *metric);
    snprintf(name, sizeof name, "change-from-original-%.0f-labels", labels);
    snprintf(
        caption, sizeof caption,
        "With %.0f labels: each metric's change from the original training set. For the losses, "
        "one_error and coverage, less is better.",
        labels);
    add_figure(self, name, caption, (figure){draw_lines, &plot});
}

void add_resampling_study(page *self, const finished_job *done)
{
    const mlb_table *run = mlb_report_table(done->report, "run");
    query averages = all_rows(done->report, "averages"),
          summary = all_rows(done->report, "summary");
    add_heading(self, 1, "The resampling study");
    add_paragraph(
        self,
        "Each cell has %.0f simulated data sets of 1000 rows, split 70/30, with seed %.0f. "
        "Minority labels are those above the %s IR. %s",
        number_at(run, 0, "repeats"), number_at(run, 0, "seed"), text_at(run, 0, "cut"),
        number_at(run, 0, "leak_free") != 0
            ? "Calibration keeps a row and all that was made from it in one fold, and "
              "tuned thresholds without resampling run as a rival."
            : "As in the thesis, clones may fall either side of a calibration fold, which "
              "steepens the SVMs' probabilities; --leak-free prevents that.");
    add_heading(self, 2, "Averaged over the models");
    add_macro_f1(self, "Macro-F1, averaged over the models", averages, FOR_PAPER);
    add_by_density(self, averages, "macro_f1", "Macro-F1 against the density.");
    add_by_density(self, averages, "macro_auc", "Macro-AUC, which no threshold can move.");
    add_by_density(self, averages, "rows_changed", "Rows added to or removed from the 700.");
    FOR_EACH_ROW (row, averages)
        if (is_first_with(averages, row, "label_count"))
            add_changes(self, averages, row);
    add_rows(self, "All figures, averaged over the models", averages,
             LIST("label_count", "density", "resampler", "resample_seconds", "rows_changed",
                  THESIS_METRICS),
             PAGE_ONLY);
    add_heading(self, 2, "Model by model");
    FOR_EACH_ROW (row, summary) {
        if (!is_first_with(summary, row, "model"))
            continue;
        char *caption = g_strdup_printf("Macro-F1 of %s", text_at(summary.table, row, "model"));
        add_macro_f1(self, caption, narrowed(summary, same_as(summary.table, row, "model")),
                     FOR_PAPER);
        g_free(caption);
    }
}
