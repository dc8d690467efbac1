#include "output/table.h"
#include "pages/pages.h"
#include "report/sections.h"

static void add_by_dataset(page *self, const finished_job *done, const char *table, line_plot plot,
                           const char *caption)
{
    for (int d = 0; d < done->data->count; d++) {
        query rows = rows_of_dataset(done->report, table, done->data->names[d]);
        if (next_row(rows, -1) >= 0)
            add_line_panel(&plot, rows, "macro_f1", done->data->names[d]);
    }
    if (plot.count > 0)
        add_figure(self, table, caption, (figure){draw_lines, &plot});
}

void add_stacking_study(page *self, const finished_job *done)
{
    const mlb_table *run = mlb_report_table(done->report, "run");
    add_heading(self, 1, "The Stacked-MLkNN study");
    add_paragraph(
        self,
        "Each score is a classifier's best mean macro-F1 over its grid, on %.0f x %.0f random "
        "folds with seed %.0f. It was picked on those same folds, which favours the larger "
        "grids.",
        number_at(run, 0, "repeats"), number_at(run, 0, "folds"), number_at(run, 0, "seed"));
    add_rows(self, "The data sets", all_rows(done->report, "datasets"),
             LIST("dataset", "rows", "features", "labels", "labelsets", "cardinality", "density",
                  "mean_ir", "scumble"),
             FOR_PAPER);
    add_rows(self, "Macro-F1 when a label with no true and no predicted positives scores 1",
             all_rows(done->report, "table"), NULL, FOR_PAPER);
    add_rows(self, "Macro-F1 when it scores 0", all_rows(done->report, "table_absent_0"), NULL,
             FOR_PAPER);
    add_by_dataset(self, done, "figure2", (line_plot){.x = "k", .y_title = "macro_f1"},
                   "MLkNN against its number of neighbours.");
    add_by_dataset(
        self, done, "figure3",
        (line_plot){.x = "k2", .y_title = "macro_f1", .level = "mlknn_macro_f1"},
        "Stacked-MLkNN against the neighbours of its second layer, on the best k of MLkNN, "
        "whose score is the level line.");
    add_ranks(self, done->report);
}
