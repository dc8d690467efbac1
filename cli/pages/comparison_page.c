#include <stdlib.h>
#include <string.h>

#include "flags.h"
#include "output/table.h"
#include "pages/pages.h"
#include "report/sections.h"

typedef struct {
    page *page;
    const finished_job *done;
    const char *dataset, *metric;
} section;

static query rows_of(section self, const char *table)
{
    return rows_of_dataset(self.done->report, table, self.dataset);
}

static void add_table(section self, const char *caption, query rows, const char *const *columns,
                      audience readers)
{
    char *named = g_strdup_printf("%s: %s", self.dataset, caption);
    add_rows(self.page, named, rows, columns, readers);
    g_free(named);
}

static void add_standings(section self)
{
    const char *columns[10] = {"rank", "pipeline", self.metric, "metric_sd"};
    int count = 4;
    for (const char *const *other =
             LIST("macro_f1", "micro_f1", "macro_auprc", "hamming_loss", "ranking_loss");
         *other; other++)
        if (strcmp(*other, self.metric) != 0)
            columns[count++] = *other;
    add_heading(self.page, 3, "Pipelines");
    add_table(self, "means over the folds, best first", rows_of(self, "summary"), columns,
              FOR_PAPER);
    add_table(self, "what they are measured against", rows_of(self, "baselines"), columns + 1,
              FOR_PAPER);

    line_plot curves = {.x = "k", .y_title = self.metric, .series = "family"};
    query points = rows_of(self, "curves");
    int64_t first = next_row(points, -1);
    add_line_panel(&curves, points, "score", "");
    if (first >= 0 &&
        count_rows(narrowed(points, same_as(points.table, first, "k"))) < count_rows(points))
        add_figure(
            self.page, "metric-by-k",
            "The score against the number of neighbours, for up to ten families of pipelines.",
            (figure){draw_lines, &curves});
}

static void add_effects(section self)
{
    query effects = rows_of(self, "effects");
    effect_plot plain = {narrowed(effects, (condition){"against", "plain", 0}), self.metric},
                tuned = {narrowed(effects, (condition){"against", "tuned", 0}), self.metric};
    if (next_row(effects, -1) < 0)
        return;
    add_heading(self.page, 3, "Resampling and thresholds");
    if (next_row(plain.rows, -1) >= 0)
        add_figure(self.page, "change-from-original",
                   "The change from no resampling with plain thresholds, paired by model and fold, "
                   "with 95% intervals. For the two losses, less is better.",
                   (figure){draw_effects, &plain});
    if (next_row(tuned.rows, -1) >= 0)
        add_figure(self.page, "change-from-tuned",
                   "The change from tuned thresholds alone, when a resampler takes their place or "
                   "joins them.",
                   (figure){draw_effects, &tuned});
    add_table(
        self, "paired differences from no resampling",
        narrowed(effects, (condition){"metric", self.metric, 0}),
        LIST("resampler", "thresholds", "against", "metric", "difference", "low", "high", "p"),
        FOR_PAPER);
}

static void add_labels(section self)
{
    query labels = rows_of(self, "per_label");
    add_heading(self.page, 3, "Label by label");
    add_figure(self.page, "f1-by-frequency", "Each label's F1 against how often it occurs.",
               (figure){draw_f1_by_frequency, &labels});
    add_table(self, "the winner's means over the folds", labels,
              LIST("name", "count", "precision", "recall", "f1", "plain_f1", "auc", "auprc"),
              PAGE_ONLY);
}

/* A resampler that cannot take all of the rows is left out of the picture. */
static mlb_status describe_resampled(section self, const mlb_dataset *data, label_plot *plot)
{
    invocation *call = self.page->call;
    query pipelines = all_rows(self.done->plan, "pipelines");
    for (int64_t row = 0;
         row < mlb_table_rows(pipelines.table) && plot->resampled_count < MOST_RESAMPLED; row++) {
        const char *resampler = text_at(pipelines.table, row, "resampler");
        if (strcmp(resampler, "none") == 0 || !is_first_with(pipelines, row, "resampler"))
            continue;
        mlb_dataset *resampled = NULL;
        mlb_report *description = NULL;
        mlb_status status = mlb_dataset_resample(data, call->context, resampler,
                                                 options_for(call, LIST("seed")), &resampled, NULL);
        if (status == MLB_OK)
            status = mlb_dataset_describe(resampled, call->context, NULL, &description);
        mlb_dataset_free(resampled);
        if (status == MLB_CANCELLED)
            return status;
        plot->resamplers[plot->resampled_count] = resampler;
        plot->resampled[plot->resampled_count] = description;
        plot->resampled_count += status == MLB_OK;
    }
    return MLB_OK;
}

static mlb_status add_data_section(section self, const mlb_dataset *data)
{
    invocation *call = self.page->call;
    mlb_status status = MLB_OK;
    mlb_report *description = NULL;
    label_plot plot = {0};
    TRY(mlb_dataset_describe(data, call->context, NULL, &description));
    TRY(begin_label_plot(&plot, description) ? MLB_OK : OUT_OF_MEMORY(call));
    TRY(describe_resampled(self, data, &plot));
    add_heading(self.page, 3, "The data");
    add_description(self.page, &plot);
    status = self.page->status;
cleanup:
    for (int r = 0; r < plot.resampled_count; r++)
        mlb_report_free((mlb_report *)plot.resampled[r]);
    free(plot.order);
    mlb_report_free(description);
    return status;
}

/* The number keeps names apart that differ only in what a file's name should not hold. */
static void set_prefix(page *self, int number, const char *dataset)
{
    snprintf(self->prefix, sizeof self->prefix, "%d-%.30s-", number, dataset);
    g_strcanon(self->prefix, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
}

void add_comparison(page *self, const finished_job *done)
{
    const mlb_table *run = mlb_report_table(done->report, "run");
    const named_datasets *data = done->data;
    add_heading(self, 1, "Pipelines compared on %s",
                data->count > 1 ? "several data sets" : data->names[0]);
    add_paragraph(
        self,
        "Ranked by %s on %.0f x %.0f %s folds, with seed %.0f. A label with no true and no "
        "predicted positives in a fold scores: %s.",
        text_at(run, 0, "metric"), number_at(run, 0, "repeats"), number_at(run, 0, "folds"),
        text_at(run, 0, "split"), number_at(run, 0, "seed"), text_at(run, 0, "absent_score"));
    add_ranks(self, done->report);
    for (int d = 0; d < data->count && self->status == MLB_OK; d++) {
        section part = {self, done, data->names[d], text_at(run, 0, "metric")};
        query verdict = rows_of(part, "verdict");
        if (data->count > 1)
            set_prefix(self, d + 1, part.dataset);
        add_heading(self, 2, "The verdict on %s", part.dataset);
        FOR_EACH_ROW (row, verdict)
            add_paragraph(self, "%s", text_at(verdict.table, row, "text"));
        add_standings(part);
        add_effects(part);
        add_labels(part);
        self->status =
            self->status == MLB_OK ? add_data_section(part, data->items[d]) : self->status;
    }
}
