/* LP-ROS: clone random rows of the labelsets that are smaller than the mean size M. With
 * rule=thesis, each of the g labelsets of size <= M gets max(1, round(G / g)) clones, which can
 * pass both M and the budget G. */
#include "resamplers/powerset.h"

enum { RULE_BUDGET, RULE_THESIS };
static const char *const rule_names[] = {"budget", "thesis", NULL};

static void share_as_the_thesis(mlb_powerset *sets, mlb_resampling *run)
{
    int32_t mean_size = run->input->features.rows / sets->groups.count, small = 0;
    for (int32_t g = 0; g < sets->groups.count; g++)
        small += mlb_ragged_size(&sets->groups, g) <= mean_size;
    double each = fmax(1, nearbyint((double)mlb_resampling_budget(run) / small)); /* half to even */
    for (int32_t g = 0; g < sets->groups.count; g++)
        if (mlb_ragged_size(&sets->groups, g) <= mean_size)
            sets->changes[g] = (int32_t)fmin(each, INT32_MAX);
}

static mlb_status run_lp_ros(mlb_resampling *run)
{
    mlb_status status = MLB_OK;
    mlb_powerset sets = {0};
    mlb_random random = mlb_stream_open(run->stream, "clones", 0);
    int64_t clones = 0;
    run->why_unchanged = "no labelset is a whole row below the mean size";
    MLB_TRY(mlb_powerset_group(&sets, run));
    if (mlb_arguments_integer(run->arguments, "rule") == RULE_THESIS)
        share_as_the_thesis(&sets, run);
    else
        MLB_TRY(mlb_powerset_share_budget(&sets, run, true));
    for (int32_t g = 0; g < sets.groups.count; g++)
        clones += sets.changes[g];
    MLB_TRY(mlb_resampling_expect(run, clones));
    MLB_TRY(mlb_resampling_keep(run, NULL));
    for (int32_t g = 0; g < sets.groups.count; g++) {
        for (int32_t clone = 0; clone < sets.changes[g]; clone++) {
            int32_t pick = mlb_random_below(&random, mlb_ragged_size(&sets.groups, g));
            MLB_TRY(mlb_resampling_copy(run, MLB_CLONED, mlb_ragged_items(&sets.groups, g)[pick]));
        }
    }
cleanup:
    mlb_powerset_clear(&sets);
    return status;
}

static const mlb_parameter parameters[] = {
    MLB_GROWTH_PARAMETER("0.1"),
    {.name = "rule",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "budget",
     .choices = rule_names,
     .help = "thesis gives every small labelset at least one clone, even past the budget"},
    {0},
};

const mlb_resampler mlb_lp_ros = {
    .descriptor = {.name = "lp_ros",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "clones random rows of the rare labelsets",
                   .citation = MLB_RANDOM_RESAMPLING_CITATION,
                   .parameters = parameters},
    .run = run_lp_ros,
    .needs_whole_labelsets = true,
};
