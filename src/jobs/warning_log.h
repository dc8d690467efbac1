/* Finds which of a trial's warnings each pipeline would give if it ran alone. They travel in its
 * result, so that they depend neither on when it ran nor on what ran beside it. */
#ifndef MLB_JOBS_WARNING_LOG_H
#define MLB_JOBS_WARNING_LOG_H

#include "jobs/task_result.h"
#include "validation/experiment.h"

typedef struct mlb_warning_log {
    mlb_context *context;
    mlb_task_result *result; /* a place per step */
    mlb_string pending;      /* lines heard since the last step ended */
    bool *ended;             /* per step */
    bool any_ended;
    bool heard_early; /* before any step had ended, so perhaps from the resampler */
    mlb_status status;
} mlb_warning_log;

/* Runs a trial whose steps are numbered from 0 and have one resampler, and gives each result its
 * warnings. The trial's hook must call mlb_warning_log_end_step(). */
mlb_status mlb_warning_log_run(mlb_warning_log *self, const mlb_experiment *experiment,
                               int32_t fold, mlb_trial trial);
void mlb_warning_log_end_step(mlb_warning_log *self, int32_t step);
/* Call before numbering the steps. A fit's first pipeline passes its warnings on to the others, so
 * this moves those whose threshold rule can warn to the end of their fit. */
void mlb_warning_log_order(mlb_schedule steps);

#endif
