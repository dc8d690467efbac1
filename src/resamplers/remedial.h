/* For RHwRSMT, which runs it and takes its parameter. */
#ifndef MLB_RESAMPLERS_REMEDIAL_H
#define MLB_RESAMPLERS_REMEDIAL_H

#include "resamplers/minority.h"

extern const mlb_resampler mlb_remedial;

#define MLB_KEEP_EMPTY_PARAMETER \
    { \
        .name = "keep_empty", .type = MLB_PARAMETER_CHOICE, .default_value = "true", \
        .choices = mlb_truth_names, .help = "split a row even if one half gets no labels" \
    }

#endif
