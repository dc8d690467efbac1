/* Pipelines on every fold of several cases, cut into tasks. A task is one fold's pipelines that
 * have the same training rows, so that they share their neighbour lists, kernel matrices and fits.
 */
#ifndef MLB_JOBS_JOB_H
#define MLB_JOBS_JOB_H

#include <pthread.h>

#include "validation/experiment.h"

/* A data set, or a cell of a simulation. */
typedef struct mlb_case {
    char *name;
    uint64_t fingerprint;      /* of its rows, or of how they are drawn */
    mlb_experiment experiment; /* borrows the job's pipelines */
    bool *skipped;             /* per pipeline: deferred, and not known to be wanted */
} mlb_case;

typedef struct mlb_job_kind {
    const char *name;
    const mlb_parameter *const *options;
    bool takes_data;
    size_t state_size;
    /* Adds the pipelines and the cases. */
    mlb_status (*design)(mlb_job *job, mlb_context *context, int32_t count,
                         const mlb_dataset *const *datasets, const char *const *names);
    /* Fills the one row of the table "run". */
    void (*report_run)(const mlb_job *job, mlb_report_builder *report);
    /* NULL, or clears `skipped` for the deferred pipelines that the others' results call for. */
    void (*choose_deferred)(mlb_job *job, mlb_case *where);
    mlb_status (*report)(const mlb_job *job, mlb_report_builder *report);
    void (*clear)(void *state); /* may be NULL */
} mlb_job_kind;

/* A job with its pipelines and cases, but no tasks yet. */
mlb_status mlb_job_design(mlb_context *context, const mlb_job_kind *kind, int32_t count,
                          const mlb_dataset *const *datasets, const char *const *names,
                          const char *const *options, mlb_job **out);

/* The pipelines of a task. */
typedef struct mlb_batch {
    mlb_schedule schedule;
    uint64_t fingerprint;
} mlb_batch;

typedef struct mlb_task_state {
    bool handed_out, done;
    char *warnings; /* a line each */
} mlb_task_state;

struct mlb_job {
    const mlb_job_kind *kind;
    void *state;    /* the kind's */
    char **options; /* a copy, into which the settings point */
    mlb_arguments settings;
    mlb_specs pipelines;
    int32_t first_deferred, deferred_count; /* pipelines that wait for the others' results */
    mlb_case *cases;
    int64_t case_count, case_capacity;
    mlb_batch *batches;
    int32_t batch_count;
    mlb_step *steps; /* that the batches point into */
    mlb_report *plan;
    int64_t task_count; /* cases x folds x batches; all cases have as many folds */
    /* Under the lock: */
    pthread_mutex_t lock;
    mlb_task_state *tasks;
    int64_t cursor;
    bool second_round;
    mlb_result_callback on_result;
    void *result_user;
};

typedef struct mlb_task_place {
    mlb_case *where;
    int32_t fold;
    const mlb_batch *batch;
} mlb_task_place;

mlb_task_place mlb_job_place(const mlb_job *self, int64_t task);

/* For a kind's design. `fingerprint` is that of the rows. */
mlb_status mlb_job_add_case(mlb_job *self, mlb_context *context, const char *name,
                            uint64_t fingerprint, mlb_experiment protocol);
/* A case per data set, each with this protocol. */
mlb_status mlb_job_add_datasets(mlb_job *self, mlb_context *context, int32_t count,
                                const mlb_dataset *const *datasets, const char *const *names,
                                mlb_experiment protocol);

static inline const char *const *mlb_job_options(const mlb_job *self)
{
    return (const char *const *)self->options;
}

static inline bool mlb_job_defers(const mlb_job *self, int32_t pipeline)
{
    return pipeline >= self->first_deferred &&
           pipeline < self->first_deferred + self->deferred_count;
}

/* Puts the case's name before a failure's message. Returns the status. */
static inline mlb_status mlb_case_blame(const mlb_case *self, mlb_context *context,
                                        mlb_status status)
{
    if (status != MLB_OK && status != MLB_CANCELLED)
        mlb_prefix_error(context, "%s: ", self->name);
    return status;
}

/* Whether a pipeline's figures belong in the results. */
static inline bool mlb_case_has(const mlb_case *self, int32_t pipeline)
{
    return !self->skipped[pipeline] && mlb_experiment_completed(&self->experiment, pipeline);
}

#endif
