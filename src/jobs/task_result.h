/* What a task gives: the results of some pipelines on one fold, and the scores of their fits. */
#ifndef MLB_JOBS_TASK_RESULT_H
#define MLB_JOBS_TASK_RESULT_H

#include "jobs/predictions.h"
#include "validation/trial.h"

/* What a pipeline has beside its outcome. */
typedef struct mlb_result {
    char *spec;           /* canonical */
    char *warnings;       /* a line each; may be NULL */
    mlb_string decisions; /* as runs */
} mlb_result;

typedef struct mlb_fit_scores {
    char *fit; /* the canonical spec, without the arguments that change no score */
    mlb_scores scores;
} mlb_fit_scores;

/* Starts zeroed. */
typedef struct mlb_task_result {
    uint64_t task_key, fold_key;
    int32_t revision; /* of the shared code */
    int32_t rows, labels;
    /* With decisions, only the metrics that rank scores are stored, and the others are derived.
     * Without, all are stored, and hold only for this absent score. */
    bool has_decisions;
    mlb_absent_score absent;
    int32_t count, fit_count;
    mlb_result *results;
    mlb_outcomes outcomes;
    mlb_fit_scores *fits; /* with room for one per result */
} mlb_task_result;

/* Makes room for that many results. The caller clears `self`, after a failure too. */
mlb_status mlb_task_result_reserve(mlb_task_result *self, mlb_context *context, int32_t count);
bool mlb_task_result_lacked_memory(const mlb_task_result *self);
void mlb_task_result_clear(mlb_task_result *self);

#endif
