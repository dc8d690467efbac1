/* Which labels a resampler treats as rare: those whose IR is above the cut. */
#ifndef MLB_RESAMPLERS_MINORITY_H
#define MLB_RESAMPLERS_MINORITY_H

#include "measures/imbalance.h"
#include "resamplers/resampler.h"

extern const char *const mlb_cut_names[];

#define MLB_CUT_PARAMETER \
    { \
        .name = "cut", .type = MLB_PARAMETER_CHOICE, .default_value = "mean", \
        .choices = mlb_cut_names, \
        .help = "a label is a minority label if its IR is above this average of all IRs" \
    }

typedef struct mlb_minority {
    mlb_imbalance imbalance;
    double cut;
    bool *is_minority; /* per label */
    int32_t count;
} mlb_minority;

/* The caller clears `self`, after a failure too. */
mlb_status mlb_minority_find(mlb_minority *self, const mlb_resampling *run);
/* How many of the set's labels are minority labels. */
int32_t mlb_minority_among(const mlb_minority *self, mlb_labelset set);
void mlb_minority_clear(mlb_minority *self);

#define MLB_NO_MINORITY "no label is rarer than the cut"

#endif
