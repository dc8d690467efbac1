/* A fold's scores and decisions, in the compact forms that are stored. */
#ifndef MLB_JOBS_PREDICTIONS_H
#define MLB_JOBS_PREDICTIONS_H

#include "core/text.h"
#include "metrics/metrics.h"

/* Either way a row takes at most 256 bytes, as a score that is kept alone needs its label too. */
enum { MLB_ALL_SCORES_UP_TO = 64, MLB_TOP_SCORES = 32 };

/* Every score as a float or, with more labels than that, each row's highest. Starts zeroed. */
typedef struct mlb_scores {
    int32_t rows, per_row;
    float *values;
    int32_t *labels; /* of the values, ascending in each row; NULL if all are kept */
} mlb_scores;

/* Of equal scores, the first labels' are kept. The caller clears `self`, after a failure too. */
mlb_status mlb_scores_keep(mlb_scores *self, mlb_context *context, const double *scores,
                           int32_t rows, int32_t labels);
void mlb_scores_clear(mlb_scores *self);

static inline int64_t mlb_scores_bytes(int32_t rows, int32_t labels)
{
    return (int64_t)rows * MLB_MIN(labels, MLB_ALL_SCORES_UP_TO) * (int64_t)sizeof(float);
}

/* Appends the lengths of the runs of cells that are off, on, off and so on, in LEB128. */
mlb_status mlb_decisions_encode(const uint8_t *decisions, int64_t cells, mlb_context *context,
                                mlb_string *out);
/* False unless the runs fill exactly that many cells. */
bool mlb_decisions_decode(const mlb_string *runs, int64_t cells, uint8_t *out);

/* Completes metrics that hold only those which rank scores. MLB_ERROR_DATA, without a message, if
 * the decisions do not fit the rows. */
mlb_status mlb_metrics_derive(mlb_metrics *self, mlb_context *context, const mlb_targets *truth,
                              const mlb_string *runs, mlb_absent_score absent);

#endif
