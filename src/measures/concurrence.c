#include "measures/concurrence.h"

#include "core/memory.h"

enum { SHOWN = 16, RARE_SHOWN = SHOWN / 2 };

typedef struct {
    const mlb_labels *labels;
    int32_t count, rare; /* only pairs with one of the first `rare` are reported */
    int32_t shown[SHOWN];
    int32_t *place_of; /* per label, plus 1; 0 if not shown */
    double *merits;    /* per label */
} selection;

static void show(selection *self, int32_t label)
{
    self->shown[self->count++] = label;
    self->place_of[label] = self->count;
}

static void show_best(selection *self, int32_t until)
{
    while (self->count < until) {
        int32_t best = -1;
        for (int32_t l = 0; l < self->labels->count; l++)
            if (!self->place_of[l] && self->merits[l] > (best < 0 ? 0 : self->merits[best]))
                best = l;
        if (best < 0)
            return;
        show(self, best);
    }
}

static void choose_among_many(selection *self, const mlb_imbalance *imbalance)
{
    for (int32_t row = 0; row < self->labels->rows; row++) {
        mlb_labelset set = mlb_labels_row(self->labels, row);
        double scumble = mlb_imbalance_scumble(imbalance, set);
        for (int32_t i = 0; i < set.count; i++)
            if (mlb_clearly_above(imbalance->ratio[set.items[i]], imbalance->mean_ratio))
                self->merits[set.items[i]] += scumble;
    }
    show_best(self, RARE_SHOWN);
    self->rare = self->count;
    MLB_ZERO(self->merits, self->labels->count);
    for (int32_t row = 0; row < self->labels->rows; row++) {
        mlb_labelset set = mlb_labels_row(self->labels, row);
        int32_t rare_here = 0;
        for (int32_t i = 0; i < set.count; i++)
            rare_here += self->place_of[set.items[i]] > 0;
        for (int32_t i = 0; i < set.count; i++)
            self->merits[set.items[i]] += rare_here;
    }
    show_best(self, SHOWN);
}

static void report_pairs(const selection *self, const mlb_dataset *data, mlb_report_builder *report)
{
    int32_t together[SHOWN][SHOWN] = {{0}};
    for (int32_t row = 0; row < self->labels->rows; row++) {
        mlb_labelset set = mlb_labels_row(self->labels, row);
        int32_t places[SHOWN], count = 0;
        for (int32_t i = 0; i < set.count; i++)
            if (self->place_of[set.items[i]])
                places[count++] = self->place_of[set.items[i]] - 1;
        for (int32_t a = 0; a < count; a++)
            for (int32_t b = 0; b < count; b++)
                together[places[a]][places[b]]++;
    }
    mlb_report_begin_table(report, "concurrence");
    for (int32_t a = 0; a < self->rare; a++) {
        for (int32_t b = a + 1; b < self->count; b++) {
            if (together[a][b] == 0)
                continue;
            mlb_report_begin_row(report);
            mlb_report_text(report, "a", mlb_dataset_label_name(data, self->shown[a]));
            mlb_report_text(report, "b", mlb_dataset_label_name(data, self->shown[b]));
            mlb_report_integer(report, "rows", together[a][b]);
        }
    }
}

mlb_status mlb_report_concurrence(mlb_report_builder *report, const mlb_dataset *data,
                                  const mlb_imbalance *imbalance)
{
    mlb_status status = MLB_OK;
    selection self = {.labels = &data->targets.positives, .rare = data->targets.positives.count};
    MLB_TRY(MLB_ALLOCATE(report->context, self.place_of, data->targets.positives.count));
    MLB_TRY(MLB_ALLOCATE(report->context, self.merits, data->targets.positives.count));
    if (data->targets.positives.count > SHOWN)
        choose_among_many(&self, imbalance);
    else
        for (int32_t l = 0; l < data->targets.positives.count; l++)
            show(&self, l);
    report_pairs(&self, data, report);
cleanup:
    free(self.place_of);
    free(self.merits);
    return status;
}
