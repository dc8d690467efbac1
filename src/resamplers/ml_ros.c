/* ML-ROS: go round the minority labels, cloning one random positive of each. A label retires once
 * its current IR is no longer above the input's cut. Stop when the budget is spent. */
#include "core/memory.h"
#include "resamplers/minority.h"

static bool still_rare(const mlb_minority *minority, int32_t label)
{
    const mlb_imbalance *now = &minority->imbalance;
    return mlb_clearly_above((double)now->most_positives / now->positives[label], minority->cut);
}

static mlb_status clone_row(mlb_resampling *run, mlb_imbalance *now, int32_t row)
{
    mlb_labelset set = mlb_labels_row(&run->input->targets.positives, row);
    for (int32_t i = 0; i < set.count; i++) {
        int32_t positives = ++now->positives[set.items[i]];
        now->most_positives = MLB_MAX(now->most_positives, positives);
    }
    return mlb_resampling_copy(run, MLB_CLONED, row);
}

static mlb_status run_ml_ros(mlb_resampling *run)
{
    mlb_status status = MLB_OK;
    mlb_minority minority = {0};
    mlb_ragged positives = {0};
    int32_t *active = NULL;
    int32_t active_count = 0;
    int64_t budget = mlb_resampling_budget(run);
    mlb_random random = mlb_stream_open(run->stream, "clones", 0);
    run->why_unchanged = MLB_NO_MINORITY;
    MLB_TRY(mlb_resampling_expect(run, budget));
    MLB_TRY(mlb_minority_find(&minority, run));
    MLB_TRY(mlb_labels_rows_by_label(&run->input->targets.positives, run->context, &positives));
    MLB_TRY(MLB_ALLOCATE(run->context, active, minority.count));
    MLB_TRY(mlb_resampling_keep(run, NULL));
    for (int32_t l = 0; l < positives.count; l++)
        if (minority.is_minority[l])
            active[active_count++] = l;

    while (budget > 0 && active_count > 0) {
        int32_t staying = 0;
        for (int32_t i = 0; i < active_count && budget > 0; i++) {
            int32_t label = active[i];
            if (!still_rare(&minority,
                            label)) /* clones made for other labels may have had this one too */
                continue;
            int32_t pick = mlb_random_below(&random, mlb_ragged_size(&positives, label));
            MLB_TRY(clone_row(run, &minority.imbalance, mlb_ragged_items(&positives, label)[pick]));
            budget--;
            if (still_rare(&minority, label))
                active[staying++] = label;
        }
        active_count = staying;
    }
cleanup:
    free(active);
    mlb_ragged_clear(&positives);
    mlb_minority_clear(&minority);
    return status;
}

static const mlb_parameter parameters[] = {MLB_GROWTH_PARAMETER("0.1"), MLB_CUT_PARAMETER, {0}};

const mlb_resampler mlb_ml_ros = {
    .descriptor = {.name = "ml_ros",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "clones random rows of the minority labels",
                   .citation = MLB_RANDOM_RESAMPLING_CITATION,
                   .parameters = parameters},
    .run = run_ml_ros,
};
