/* LP-RUS: delete random rows of the labelsets that are larger than the mean size. */
#include "core/memory.h"
#include "resamplers/powerset.h"

static mlb_status run_lp_rus(mlb_resampling *run)
{
    mlb_status status = MLB_OK;
    mlb_powerset sets = {0};
    bool *deleted = NULL;
    mlb_random random = mlb_stream_open(run->stream, "deletions", 0);
    run->why_unchanged = "no labelset is a whole row above the mean size";
    MLB_TRY(MLB_ALLOCATE(run->context, deleted, run->input->features.rows));
    MLB_TRY(mlb_powerset_group(&sets, run));
    MLB_TRY(mlb_powerset_share_budget(&sets, run, false));
    for (int32_t g = 0; g < sets.groups.count; g++) {
        int32_t left = mlb_ragged_size(&sets.groups, g);
        for (int32_t deletion = 0; deletion < sets.changes[g]; deletion++)
            deleted[mlb_random_take(&random, mlb_ragged_items(&sets.groups, g), &left)] = true;
    }
    MLB_TRY(mlb_resampling_keep(run, deleted));
cleanup:
    free(deleted);
    mlb_powerset_clear(&sets);
    return status;
}

static const mlb_parameter parameters[] = {MLB_SHRINK_PARAMETER("0.1"), {0}};

const mlb_resampler mlb_lp_rus = {
    .descriptor = {.name = "lp_rus",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "deletes random rows of the common labelsets",
                   .citation = MLB_RANDOM_RESAMPLING_CITATION,
                   .parameters = parameters},
    .run = run_lp_rus,
    .needs_whole_labelsets = true,
};
