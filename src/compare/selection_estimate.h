/* What a comparison shows once the picking is allowed for. Each figure is that of picking a
 * pipeline on some folds and scoring it on another, so none flatters the best of many. */
#ifndef MLB_COMPARE_SELECTION_ESTIMATE_H
#define MLB_COMPARE_SELECTION_ESTIMATE_H

#include "compare/effects.h"

/* Differences are in the metric's own direction. */
typedef struct mlb_selection_estimate {
    int32_t candidates;
    mlb_interval estimate;
    int32_t baseline; /* the one that is harder to beat; -1 if neither has a score */
    mlb_interval over_baseline;
    bool beats_baselines;
    bool tuned; /* the best resampled pipeline's model also ran with tuned thresholds alone */
    int32_t best_unresampled;   /* -1 if there is none */
    mlb_interval by_resampling; /* the best resampled pipeline less the best other one */
} mlb_selection_estimate;

mlb_status mlb_estimate_selection(const mlb_dataset_results *dataset_results, mlb_context *context,
                                  mlb_selection_estimate *out);

/* 1 if the whole interval is on the better side of 0, -1 if on the worse, and else 0. */
static inline int mlb_clear_sign(mlb_interval difference, mlb_metric metric)
{
    int sign = (difference.low > 0) - (difference.high < 0);
    return mlb_metric_is_loss(metric) ? -sign : sign;
}

#endif
