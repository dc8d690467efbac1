/* ML-RUS: go round the majority labels, deleting one random positive of each that has no minority
 * label. A label retires once its current IR reaches the input's cut, or it has no such row left.
 * Stop when the budget is spent. */
#include "core/memory.h"
#include "resamplers/minority.h"

typedef struct {
    const mlb_labels *labels;
    mlb_minority minority;
    mlb_ragged positives;
    int32_t *undrawn;     /* per label: its positives that have not been looked at */
    int32_t *labels_with; /* per count of positives: keeps the largest count current */
    bool *deleted;
    mlb_random random;
} ml_rus;

static bool still_common(const ml_rus *self, int32_t label)
{
    const mlb_imbalance *now = &self->minority.imbalance;
    return now->positives[label] > 0 &&
           mlb_clearly_above(self->minority.cut,
                             (double)now->most_positives / now->positives[label]);
}

/* False if the label has no row left that may go. */
static bool delete_one(ml_rus *self, int32_t label)
{
    mlb_imbalance *now = &self->minority.imbalance;
    while (self->undrawn[label] > 0) {
        int32_t row = mlb_random_take(&self->random, mlb_ragged_items(&self->positives, label),
                                      &self->undrawn[label]);
        mlb_labelset set = mlb_labels_row(self->labels, row);
        if (self->deleted[row] || mlb_minority_among(&self->minority, set) > 0)
            continue;
        self->deleted[row] = true;
        for (int32_t i = 0; i < set.count; i++) {
            self->labels_with[now->positives[set.items[i]]]--;
            self->labels_with[--now->positives[set.items[i]]]++;
        }
        now->most_positives -= self->labels_with[now->most_positives] == 0;
        return true;
    }
    return false;
}

static mlb_status run_ml_rus(mlb_resampling *run)
{
    mlb_status status = MLB_OK;
    const mlb_labels *labels = &run->input->targets.positives;
    ml_rus self = {.labels = labels, .random = mlb_stream_open(run->stream, "deletions", 0)};
    int32_t *active = NULL;
    int32_t active_count = 0;
    run->why_unchanged = "no label is commoner than the cut and has a row without a minority label";
    MLB_TRY(mlb_minority_find(&self.minority, run));
    MLB_TRY(mlb_labels_rows_by_label(labels, run->context, &self.positives));
    MLB_TRY(MLB_ALLOCATE(run->context, self.undrawn, labels->count));
    MLB_TRY(MLB_ALLOCATE(run->context, self.labels_with, (int64_t)labels->rows + 1));
    MLB_TRY(MLB_ALLOCATE(run->context, self.deleted, labels->rows));
    MLB_TRY(MLB_ALLOCATE(run->context, active, labels->count));
    for (int32_t l = 0; l < labels->count; l++) {
        self.undrawn[l] = self.minority.imbalance.positives[l];
        self.labels_with[self.undrawn[l]]++;
        if (!self.minority.is_minority[l])
            active[active_count++] = l;
    }
    for (int64_t budget = mlb_resampling_budget(run); budget > 0 && active_count > 0;) {
        int32_t staying = 0;
        for (int32_t i = 0; i < active_count && budget > 0; i++) {
            if (!still_common(&self, active[i]) || !delete_one(&self, active[i]))
                continue;
            budget--;
            if (still_common(&self, active[i]))
                active[staying++] = active[i];
        }
        active_count = staying;
    }
    MLB_TRY(mlb_resampling_keep(run, self.deleted));
cleanup:
    mlb_minority_clear(&self.minority);
    mlb_ragged_clear(&self.positives);
    free(self.undrawn);
    free(self.labels_with);
    free(self.deleted);
    free(active);
    return status;
}

static const mlb_parameter parameters[] = {MLB_SHRINK_PARAMETER("0.1"), MLB_CUT_PARAMETER, {0}};

const mlb_resampler mlb_ml_rus = {
    .descriptor = {.name = "ml_rus",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "deletes random rows that have only majority labels",
                   .citation = MLB_RANDOM_RESAMPLING_CITATION,
                   .parameters = parameters},
    .run = run_ml_rus,
};
