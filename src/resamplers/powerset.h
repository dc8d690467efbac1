/* Rows grouped by labelset, for the resamplers that bring groups towards their mean size M. */
#ifndef MLB_RESAMPLERS_POWERSET_H
#define MLB_RESAMPLERS_POWERSET_H

#include "resamplers/resampler.h"

typedef struct mlb_powerset {
    mlb_ragged groups;
    int32_t *changes; /* per group: how many rows to clone or delete */
} mlb_powerset;

/* The caller clears `self`, after a failure too. */
mlb_status mlb_powerset_group(mlb_powerset *self, const mlb_resampling *run);
/* Takes the groups below M (`grow`) or above it, nearest M first. Each gets an equal share of what
 * is left of the budget, but never crosses M; what it cannot use goes to those farther out. */
mlb_status mlb_powerset_share_budget(mlb_powerset *self, mlb_resampling *run, bool grow);
void mlb_powerset_clear(mlb_powerset *self);

#endif
