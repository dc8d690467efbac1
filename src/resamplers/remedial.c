/* REMEDIAL: a row whose SCUMBLE is above the mean keeps its minority labels, and an appended copy
 * takes its majority ones. As published, either half may be left without labels. */
#include "resamplers/remedial.h"
#include "core/memory.h"

static mlb_status add_half(mlb_resampling *run, const mlb_minority *minority, int32_t row,
                           bool minority_half, int32_t *scratch)
{
    mlb_labelset whole = mlb_labels_row(&run->input->targets.positives, row), half = {0, scratch};
    for (int32_t i = 0; i < whole.count; i++)
        if (minority->is_minority[whole.items[i]] == minority_half)
            scratch[half.count++] = whole.items[i];
    return mlb_resampling_add(run, (mlb_origin){.kind = MLB_SPLIT, .parent = row, .other = -1},
                              mlb_matrix_row(&run->input->features, row), half);
}

static mlb_status run_remedial(mlb_resampling *run)
{
    const mlb_labels *labels = &run->input->targets.positives;
    bool keep_empty = mlb_arguments_integer(run->arguments, "keep_empty");
    mlb_status status = MLB_OK;
    mlb_minority minority = {0};
    int32_t *split_rows = NULL, *scratch = NULL;
    int32_t split_count = 0;
    run->why_unchanged = keep_empty ? "no row's SCUMBLE is above the mean"
                                    : "no row with SCUMBLE above the mean has labels of both kinds";
    MLB_TRY(mlb_minority_find(&minority, run));
    MLB_TRY(MLB_ALLOCATE(run->context, split_rows, labels->rows));
    MLB_TRY(MLB_ALLOCATE(run->context, scratch, labels->count));
    double mean = mlb_imbalance_mean_scumble(&minority.imbalance, labels);
    for (int32_t row = 0; row < labels->rows; row++) {
        mlb_labelset set = mlb_labels_row(labels, row);
        int32_t rare = mlb_minority_among(&minority, set);
        if ((keep_empty || (rare > 0 && rare < set.count)) &&
            mlb_clearly_above(mlb_imbalance_scumble(&minority.imbalance, set), mean)) {
            split_rows[split_count++] = row;
            MLB_TRY(add_half(run, &minority, row, true, scratch));
        } else {
            MLB_TRY(mlb_resampling_copy(run, MLB_KEPT, row));
        }
    }
    MLB_TRY(mlb_resampling_expect(run, split_count));
    for (int32_t i = 0; i < split_count; i++)
        MLB_TRY(add_half(run, &minority, split_rows[i], false, scratch));
cleanup:
    mlb_minority_clear(&minority);
    free(split_rows);
    free(scratch);
    return status;
}

static const mlb_parameter parameters[] = {MLB_KEEP_EMPTY_PARAMETER, MLB_CUT_PARAMETER, {0}};

const mlb_resampler mlb_remedial = {
    .descriptor = {.name = "remedial",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "splits rows that mix minority and majority labels in two",
                   .citation =
                       "Charte, Rivera, del Jesus and Herrera (2019), Dealing with difficult "
                       "minority labels in imbalanced multilabel data sets",
                   .parameters = parameters},
    .run = run_remedial,
};
