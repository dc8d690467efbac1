/* How version 1 cut pipelines into tasks, and keyed them. Its results name no pipeline, so this is
 * the only way to tell whose they are. Nothing here may change: it has its own copy of all that it
 * needs to know of the algorithms, the schedule and compare's default pipelines. */
#ifndef MLB_JOBS_V1_BATCHES_H
#define MLB_JOBS_V1_BATCHES_H

#include "validation/experiment.h"

typedef struct mlb_v1_batch {
    uint64_t fingerprint; /* of the pipelines' text, as it was given */
    mlb_texts specs;      /* canonical, at revision 1, in the order of the results */
} mlb_v1_batch;

/* Starts zeroed. */
typedef struct mlb_v1_batches {
    mlb_v1_batch *items;
    int64_t count, capacity;
} mlb_v1_batches;

/* Adds the batches of a run of these pipelines, unless they are there. A greedy search deferred
 * those from `first_deferred` to before `end_deferred`. Pipelines that version 1 could not have run
 * are passed over. */
mlb_status mlb_v1_batches_add(mlb_v1_batches *self, mlb_context *context,
                              const mlb_specs *pipelines, int32_t first_deferred,
                              int32_t end_deferred);
/* Adds the batches of compare's default models, for data of any shape, with this resampler. NULL
 * stands for none and for each of its default resamplers. */
mlb_status mlb_v1_batches_add_defaults(mlb_v1_batches *self, mlb_context *context,
                                       const mlb_spec *resampler);
void mlb_v1_batches_clear(mlb_v1_batches *self);

uint64_t mlb_v1_key(const mlb_experiment *experiment, uint64_t data_fingerprint, int32_t fold,
                    const mlb_v1_batch *batch);

#endif
