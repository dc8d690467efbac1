/* Iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011): take the rarest remaining
 * label, and give each of its units to the part that most wants that label, then most wants rows.
 * A label's last units go to the parts that still lack it. */
#include "split/split.h"

#include <math.h>

#include "core/memory.h"
#include "split/by_column.h"
#include "split/refine.h"

enum { UNPLACED = -1 };

/* Dealing large groups first would give evener sizes, but would also send them all to the largest
 * part, the same way for every seed. */
static void shuffle_units(splitter *self, const mlb_ragged *groups)
{
    mlb_random_permutation(&self->random, self->group_of, self->units);
    for (int32_t u = 0; u < self->units; u++)
        self->size[u] = groups ? mlb_ragged_size(groups, self->group_of[u]) : 1;
}

static const int32_t *unit_rows(const splitter *self, const mlb_ragged *groups, int32_t unit)
{
    return groups ? mlb_ragged_items(groups, self->group_of[unit]) : &self->group_of[unit];
}

/* Shuffled rows are scattered over memory, and waiting for each one would take most of the time. */
static inline __attribute__((always_inline)) void
fetch_ahead(const splitter *self, const mlb_labels *labels, int32_t unit)
{
    const int32_t lead = 16;
    if (unit + 2 * lead >= self->units)
        return;
    __builtin_prefetch(&labels->starts[self->group_of[unit + 2 * lead]]);
    __builtin_prefetch(&labels->items[labels->starts[self->group_of[unit + lead]]]);
}

/* Leaves unit_labels empty for a random split, which then deals by size alone. */
static mlb_status gather_labels(splitter *self, mlb_context *context, const mlb_labels *labels,
                                const mlb_ragged *groups, bool stratified)
{
    mlb_status status = MLB_OK;
    int32_t *tally = NULL, *found = NULL;
    MLB_TRY(MLB_ALLOCATE(context, tally, self->labels));
    MLB_TRY(MLB_ALLOCATE(context, found, self->labels));
    MLB_TRY(MLB_ALLOCATE(context, self->times, labels->starts[labels->rows]));
    MLB_TRY(mlb_labels_begin(&self->unit_labels, context, self->labels));
    for (int32_t u = 0; u < self->units; u++) {
        if (!groups)
            fetch_ahead(self, labels, u);
        const int32_t *rows = unit_rows(self, groups, u);
        int32_t count = 0;
        for (int32_t r = 0; stratified && r < self->size[u]; r++) {
            mlb_labelset set = mlb_labels_row(labels, rows[r]);
            for (int32_t i = 0; i < set.count; i++)
                if (tally[set.items[i]]++ == 0)
                    found[count++] = set.items[i];
        }
        for (int32_t i = 0; i < count; i++) {
            self->times[self->unit_labels.starts[u] + i] = tally[found[i]];
            self->positives[found[i]] += tally[found[i]];
            self->units_left[found[i]]++;
            tally[found[i]] = 0;
        }
        MLB_TRY(mlb_labels_append(&self->unit_labels, context, (mlb_labelset){count, found}));
    }
    MLB_COPY(self->rows_left, self->positives, self->labels);
    MLB_TRY(mlb_labels_rows_by_label(&self->unit_labels, context, &self->units_with));
cleanup:
    free(tally);
    free(found);
    return status;
}

static int compare_wishes(double a, double b)
{
    const double rounding = 1e-6;
    return (a > b + rounding) - (a < b - rounding);
}

/* `label` is -1 for a unit without labels. */
static int32_t choose_part(splitter *self, int32_t label)
{
    int32_t lacking = 0;
    for (int32_t p = 0; label >= 0 && can_reach_every_part(self, label) && p < self->parts; p++)
        lacking += have(self, label)[p] == 0;
    bool only_lacking = lacking > 0 && self->units_left[label] <= lacking;
    bool only_empty = self->unplaced <= self->empty_parts;

    int32_t best = -1, ties = 0;
    double best_label_wish = -INFINITY, best_row_wish = -INFINITY;
    for (int32_t p = 0; p < self->parts; p++) {
        if ((only_empty && self->part_rows[p] > 0) || (only_lacking && have(self, label)[p] > 0))
            continue;
        double label_wish = label < 0 ? 0 : positives_wanted(self, label, p);
        double row_wish = rows_wanted(self, p);
        int order = compare_wishes(label_wish, best_label_wish);
        if (order == 0)
            order = compare_wishes(row_wish, best_row_wish);
        if (order < 0)
            continue;
        ties = order > 0 ? 1 : ties + 1;
        if (ties == 1 || mlb_random_below(&self->random, ties) == 0)
            best = p;
        best_label_wish = label_wish;
        best_row_wish = row_wish;
    }
    return best;
}

static int32_t rarest_remaining_label(const splitter *self)
{
    int32_t rarest = -1;
    for (int32_t l = 0; l < self->labels; l++)
        if (self->rows_left[l] > 0 && (rarest < 0 || self->rows_left[l] < self->rows_left[rarest]))
            rarest = l;
    return rarest;
}

static mlb_status deal(splitter *self, mlb_context *context)
{
    for (int32_t u = 0; u < self->units; u++)
        self->part[u] = UNPLACED;
    for (int32_t label = 0; (label = rarest_remaining_label(self)) >= 0;) {
        MLB_CHECK(mlb_check_cancelled(context));
        const int32_t *units = mlb_ragged_items(&self->units_with, label);
        for (int32_t i = 0; i < mlb_ragged_size(&self->units_with, label); i++)
            if (self->part[units[i]] == UNPLACED)
                place(self, units[i], choose_part(self, label));
    }
    for (int32_t u = 0; u < self->units; u++)
        if (self->part[u] == UNPLACED)
            place(self, u, choose_part(self, -1));
    return MLB_OK;
}

static mlb_status prepare(splitter *self, mlb_context *context, mlb_split_plan plan, bool grouped)
{
    if (self->units < self->parts)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "%d %s cannot fill %d parts; ask for fewer folds or parts", self->units,
                        grouped ? "groups" : "rows", self->parts);
    MLB_CHECK(MLB_ALLOCATE(context, self->share, self->parts));
    MLB_CHECK(MLB_ALLOCATE(context, self->misfit_change, self->parts));
    MLB_CHECK(MLB_ALLOCATE(context, self->part_rows, self->parts));
    MLB_CHECK(MLB_ALLOCATE(context, self->group_of, self->units));
    MLB_CHECK(MLB_ALLOCATE(context, self->size, self->units));
    MLB_CHECK(MLB_ALLOCATE(context, self->part, self->units));
    MLB_CHECK(MLB_ALLOCATE(context, self->positives, self->labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->rows_left, self->labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->units_left, self->labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->have, (int64_t)self->labels * self->parts));
    mlb_split_fractions(plan, self->share);
    self->unplaced = self->units;
    self->empty_parts = self->parts;
    return MLB_OK;
}

static mlb_status split_by_chance(mlb_context *context, const mlb_dataset *data,
                                  mlb_split_plan plan, mlb_stream stream, int32_t *part_of)
{
    const mlb_labels *labels = &data->targets.positives;
    mlb_status status = MLB_OK;
    mlb_ragged by_value = {0};
    const mlb_ragged *groups = data->targets.groups ? &by_value : NULL;
    splitter self = {.parts = plan.parts,
                     .labels = labels->count,
                     .rows = labels->rows,
                     .random = mlb_stream_open(stream, "split", 0)};
    if (groups)
        MLB_TRY(mlb_targets_rows_by_group(&data->targets, context, &by_value));
    self.units = groups ? groups->count : labels->rows;
    MLB_TRY(prepare(&self, context, plan, groups != NULL));
    shuffle_units(&self, groups);
    MLB_TRY(gather_labels(&self, context, labels, groups, plan.stratified));
    MLB_TRY(deal(&self, context));
    MLB_TRY(mlb_splitter_refine(&self, context));
    for (int32_t u = 0; u < self.units; u++)
        for (int32_t r = 0; r < self.size[u]; r++)
            part_of[unit_rows(&self, groups, u)[r]] = self.part[u];
cleanup:
    mlb_ragged_clear(&by_value);
    free(self.share);
    free(self.misfit_change);
    free(self.part_rows);
    free(self.group_of);
    free(self.size);
    free(self.part);
    free(self.times);
    free(self.positives);
    free(self.rows_left);
    free(self.units_left);
    free(self.have);
    mlb_labels_clear(&self.unit_labels);
    mlb_ragged_clear(&self.units_with);
    return status;
}

mlb_status mlb_split_count_parts(mlb_context *context, const mlb_dataset *data,
                                 mlb_split_plan *plan)
{
    if (!plan->fold_column)
        return MLB_OK;
    MLB_CHECK(mlb_split_by_fold_column(context, data, plan->fold_column, NULL, &plan->parts));
    if (plan->parts < 2)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "'%.200s' names fewer than 2 folds; give more, or put the test rows in a "
                        "file of their own",
                        plan->fold_column);
    return MLB_OK;
}

static mlb_status refuse_divided_groups(mlb_context *context, const mlb_dataset *data,
                                        const int32_t *part_of)
{
    mlb_ragged groups = {0};
    mlb_status status = mlb_targets_rows_by_group(&data->targets, context, &groups);
    for (int32_t g = 0; g < groups.count && status == MLB_OK; g++) {
        mlb_index_list rows = mlb_ragged_list(&groups, g);
        for (int32_t r = 1; r < rows.count && status == MLB_OK; r++)
            if (part_of[rows.items[r]] != part_of[rows.items[0]])
                status = MLB_FAIL(context, MLB_ERROR_DATA,
                                  "data rows %d and %d are in one group but not in one fold; "
                                  "correct the folds, or leave out --groups or --fold-column",
                                  rows.items[0] + 1, rows.items[r] + 1);
    }
    mlb_ragged_clear(&groups);
    return status;
}

mlb_status mlb_split_rows(mlb_context *context, const mlb_dataset *data, mlb_split_plan plan,
                          mlb_stream stream, int32_t *part_of)
{
    if (plan.order)
        return mlb_split_by_order(context, data, plan, part_of);
    if (!plan.fold_column)
        return split_by_chance(context, data, plan, stream, part_of);
    MLB_CHECK(mlb_split_by_fold_column(context, data, plan.fold_column, part_of, &plan.parts));
    return data->targets.groups ? refuse_divided_groups(context, data, part_of) : MLB_OK;
}

mlb_status mlb_warn_of_large_group(mlb_context *context, const mlb_dataset *data,
                                   mlb_split_plan plan, const int32_t *part_of)
{
    if (!plan.groups || plan.fold_column)
        return MLB_OK;
    mlb_status status = MLB_OK;
    mlb_ragged groups = {0};
    int32_t *part_rows = NULL;
    mlb_index_list largest = {0};
    MLB_TRY(mlb_targets_rows_by_group(&data->targets, context, &groups));
    MLB_TRY(MLB_ALLOCATE(context, part_rows, plan.parts));
    for (int32_t row = 0; row < data->features.rows; row++)
        part_rows[part_of[row]]++;
    for (int32_t g = 0; g < groups.count; g++) {
        mlb_index_list rows = mlb_ragged_list(&groups, g);
        if (rows.count > MLB_MAX(1, largest.count) &&
            rows.count > part_rows[part_of[rows.items[0]]] / 2)
            largest = rows;
    }
    if (largest.count == 0)
        goto cleanup;
    const mlb_column *column = mlb_schema_find(data->schema, plan.groups);
    mlb_number_text buffer;
    mlb_warn(context,
             "the group '%.100s' has %d of the %d rows of its part, so that part mostly shows one "
             "group; use finer --groups, or fewer folds or parts",
             column->type == MLB_NOMINAL ? mlb_dataset_text(data, largest.items[0], column)
                                         : mlb_group_text(data, column, largest.items[0], &buffer),
             largest.count, part_rows[part_of[largest.items[0]]]);
cleanup:
    mlb_ragged_clear(&groups);
    free(part_rows);
    return status;
}

mlb_status mlb_inner_folds(mlb_context *context, const mlb_dataset *data, mlb_split_plan *out)
{
    const int32_t most = 5;
    bool grouped = data->targets.groups != NULL;
    mlb_ragged found = {0};
    mlb_status status =
        grouped ? mlb_targets_rows_by_group(&data->targets, context, &found) : MLB_OK;
    *out = (mlb_split_plan){MLB_MIN(most, grouped ? found.count : data->features.rows),
                            .stratified = true};
    mlb_ragged_clear(&found);
    return status;
}
