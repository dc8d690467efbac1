/* What results are stored under: a fold's key, a pipeline's canonical spec, and the revision of the
 * code that all pipelines share. A change to how any of these is made orphans users' results. */
#ifndef MLB_JOBS_KEYS_H
#define MLB_JOBS_KEYS_H

#include "core/names.h"
#include "validation/experiment.h"

/* Raise it when a change to splits, thresholds, metrics or the simulator changes results. Those of
 * an earlier revision are then computed again. Each algorithm has a revision of its own. */
enum { MLB_SHARED_REVISION = 1 };

/* Covers which rows are trained and tested on, and the random stream. */
uint64_t mlb_fold_key(const mlb_experiment *experiment, uint64_t data_fingerprint, int32_t fold);

/* The canonical specs of a job's pipelines. Starts zeroed. */
typedef struct mlb_spec_keys {
    mlb_names specs;     /* distinct ones */
    mlb_names unrevised; /* the same, each with every revision set to 1 */
    mlb_names fits;      /* distinct ones, without the arguments that change no score */
    int32_t *spec_of, *fit_of;
    mlb_ragged pipelines_of; /* per spec */
} mlb_spec_keys;

/* The caller clears `self`, after a failure too. */
mlb_status mlb_spec_keys_init(mlb_spec_keys *self, mlb_context *context,
                              const mlb_specs *pipelines);
/* The pipelines whose spec, in `specs` or in `unrevised`, is this one. */
mlb_index_list mlb_spec_keys_find(const mlb_spec_keys *self, const mlb_names *among,
                                  const char *spec);
void mlb_spec_keys_clear(mlb_spec_keys *self);

/* Sets every revision in a canonical spec to 1, in place. */
void mlb_reset_revisions(char *spec);

static inline const char *mlb_spec_key(const mlb_spec_keys *self, int32_t pipeline)
{
    return self->specs.items[self->spec_of[pipeline]];
}

#endif
