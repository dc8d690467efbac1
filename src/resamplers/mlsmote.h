/* For RHwRSMT, which runs it and takes its parameters. */
#ifndef MLB_RESAMPLERS_MLSMOTE_H
#define MLB_RESAMPLERS_MLSMOTE_H

#include "resamplers/minority.h"

extern const mlb_resampler mlb_mlsmote;
extern const char *const mlb_mlsmote_label_rules[];

#define MLB_MLSMOTE_PARAMETERS \
    MLB_NEIGHBORS_PARAMETER("k", "5", "neighbours within the bag"), \
        {.name = "labels", \
         .type = MLB_PARAMETER_CHOICE, \
         .default_value = "majority", \
         .choices = mlb_mlsmote_label_rules, \
         .help = "how many of the seed and its neighbours must have a label"}, \
        MLB_SHARE_PARAMETER( \
            NULL, 1000, "new rows as a share of the input's (default: one per row of each bag)"), \
        MLB_CUT_PARAMETER, MLB_SCALE_PARAMETER

#endif
