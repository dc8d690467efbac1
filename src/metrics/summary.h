/* Metrics as report tables, for one test set or averaged over folds. */
#ifndef MLB_METRICS_SUMMARY_H
#define MLB_METRICS_SUMMARY_H

#include "core/table.h"
#include "data/dataset.h"
#include "metrics/metrics.h"

/* `count` consecutive results for one pipeline on one data set. */
typedef struct mlb_fold_metrics {
    const mlb_metrics *folds;
    int32_t count, repeats, labels;
} mlb_fold_metrics;

double mlb_fold_metrics_mean(mlb_fold_metrics self, mlb_metric metric);
/* The sample standard deviation over folds. */
double mlb_fold_metrics_deviation(mlb_fold_metrics self, mlb_metric metric);
double mlb_fold_metrics_label_mean(mlb_fold_metrics self, int32_t label, int label_metric);
/* How many labels took the absent score in at least one fold. */
int32_t mlb_fold_metrics_absent_labels(mlb_fold_metrics self);

/* Adds one column per metric to the current row. */
void mlb_report_metric_means(mlb_report_builder *report, mlb_fold_metrics metrics);
/* Adds one label's name, count and metrics to the current row. */
void mlb_report_label_means(mlb_report_builder *report, mlb_fold_metrics metrics, int32_t label,
                            const char *name);
/* Adds the tables "metrics", "per_label" and "absent". */
void mlb_report_metric_tables(mlb_report_builder *report, mlb_fold_metrics metrics,
                              const mlb_dataset *data, mlb_absent_score absent);

/* mlb_score(), for predictions that need no checking. */
mlb_status mlb_score_labels(mlb_context *context, const mlb_dataset *truth, const double *scores,
                            const uint8_t *predicted, mlb_absent_score absent, mlb_report **out);

static inline mlb_absent_score mlb_absent_score_option(const mlb_arguments *settings)
{
    return (mlb_absent_score)mlb_arguments_integer(settings, "absent-score");
}

#endif
