/* RHwRSMT: remedial+mlsmote. Minority labels are parted from majority ones first, so that synthetic
 * rows do not multiply the majority labels as well. */
#include "resamplers/mlsmote.h"
#include "resamplers/remedial.h"

static mlb_status run_rhwrsmt(mlb_resampling *run)
{
    MLB_CHECK(mlb_remedial.run(run));
    run->why_unchanged = "neither of its two steps had anything to do";
    return mlb_resampling_then(run, &mlb_mlsmote, run->arguments);
}

static const mlb_parameter parameters[] = {MLB_MLSMOTE_PARAMETERS, MLB_KEEP_EMPTY_PARAMETER, {0}};

const mlb_resampler mlb_rhwrsmt = {
    .descriptor = {.name = "rhwrsmt",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "remedial, then mlsmote",
                   .citation =
                       "Charte, Rivera, del Jesus and Herrera (2019), REMEDIAL-HwR: Tackling "
                       "multilabel imbalance through label decoupling and data resampling "
                       "hybridization",
                   .parameters = parameters},
    .run = run_rhwrsmt,
};
