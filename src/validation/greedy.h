/* A search in two rounds. The first runs a stacked candidate's first layer as an mlknn, and the
 * second only those stacked candidates that stand on the best of them. */
#ifndef MLB_VALIDATION_GREEDY_H
#define MLB_VALIDATION_GREEDY_H

#include "validation/experiment.h"

typedef struct mlb_greedy {
    const mlb_specs *candidates;
    bool on;           /* if not, the first round has every candidate */
    int32_t *layer_of; /* per candidate, in the first round */
    double *losses;    /* of those layers */
} mlb_greedy;

/* Adds the first round's pipelines. The caller clears `self`, after a failure too. */
mlb_status mlb_greedy_begin(mlb_greedy *self, mlb_context *context, const mlb_specs *candidates,
                            bool on, mlb_specs *first_round);
/* Whether the candidate waits for the second round. */
bool mlb_greedy_defers(const mlb_greedy *self, int32_t candidate);
void mlb_greedy_judge(mlb_greedy *self, const mlb_experiment *first_round, mlb_metric metric);
/* After that: whether no candidate that differs only in its k values has a better first layer. */
bool mlb_greedy_wants(const mlb_greedy *self, int32_t candidate);
void mlb_greedy_clear(mlb_greedy *self);

#endif
