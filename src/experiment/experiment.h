/* Every pipeline on every fold of every data set. */
#ifndef MLB_EXPERIMENT_EXPERIMENT_H
#define MLB_EXPERIMENT_EXPERIMENT_H

#include "data/split.h"
#include "experiment/trial.h"
#include "metrics/summary.h"

extern const mlb_parameter mlb_fold_options[];
extern const mlb_parameter mlb_compare_options[];

typedef struct mlb_experiment {
    int32_t dataset_count;
    const mlb_dataset *const *datasets;
    const char *const *names; /* for messages; may be NULL */
    mlb_pipelines pipelines;
    int32_t repeats;
    mlb_split_plan plan; /* its parts are the folds */
    mlb_absent_score absent;
    mlb_stream stream;
    mlb_outcomes outcomes; /* data sets x pipelines x repeats x folds */
    int64_t outcome_count;
} mlb_experiment;

#define MLB_EXPERIMENT_OPTIONS \
    mlb_fold_options, mlb_split_options, mlb_group_options, mlb_metric_options, mlb_seed_options

/* Reads those options. */
mlb_status mlb_experiment_configure(mlb_experiment *self, mlb_context *context,
                                    const mlb_arguments *settings);
mlb_status mlb_experiment_cross_validate(mlb_experiment *self, mlb_context *context);
/* Instead: one fold, which trains on all of the only data set. */
mlb_status mlb_experiment_test(mlb_experiment *self, mlb_context *context, const mlb_dataset *test);
mlb_fold_metrics mlb_experiment_metrics(const mlb_experiment *self, int32_t dataset,
                                        int32_t pipeline);
/* Adds "repeats", "folds", "split" and "seed" to the current row. */
void mlb_experiment_report_plan(const mlb_experiment *self, const mlb_arguments *settings,
                                mlb_report_builder *report);
void mlb_experiment_clear(mlb_experiment *self);

/* Adds the spec to the current row, with every argument or only those given. */
mlb_status mlb_report_spec(mlb_report_builder *report, const char *column, const mlb_spec *spec,
                           bool with_defaults);

#endif
