/* Pipelines on every fold of one data set. */
#ifndef MLB_EXPERIMENT_EXPERIMENT_H
#define MLB_EXPERIMENT_EXPERIMENT_H

#include "data/split.h"
#include "experiment/trial.h"
#include "metrics/summary.h"
#include "spec/grid.h"

extern const mlb_parameter mlb_fold_options[];
extern const mlb_parameter mlb_compare_options[];

typedef struct mlb_experiment {
    const mlb_dataset *data;
    mlb_specs pipelines;
    int32_t repeats;
    mlb_split_plan plan; /* its parts are the folds */
    mlb_absent_score absent;
    bool skip_ranking;
    mlb_stream stream;
    /* If not NULL, runs each fold's trial in place of mlb_trial_run(). Folds count on through the
     * repeats. */
    mlb_status (*run_trial)(void *user, mlb_context *context, int32_t fold, const mlb_trial *trial);
    void *user;
    int32_t finished;      /* pipelines */
    mlb_outcomes outcomes; /* pipelines x repeats x folds */
    int64_t outcome_count, metric_capacity, second_capacity;
} mlb_experiment;

#define MLB_EXPERIMENT_OPTIONS \
    mlb_fold_options, mlb_split_options, mlb_group_options, mlb_metric_options, mlb_seed_options

/* Reads those options. */
mlb_status mlb_experiment_configure(mlb_experiment *self, mlb_context *context,
                                    const mlb_arguments *settings);
/* Reads the fold options alone. */
mlb_status mlb_experiment_read_folds(mlb_experiment *self, mlb_context *context,
                                     const mlb_arguments *settings);
/* Runs the pipelines that were added since the last call, always on the same folds. */
mlb_status mlb_experiment_cross_validate(mlb_experiment *self, mlb_context *context);
/* Instead: one fold, which trains on all of the data. */
mlb_status mlb_experiment_test(mlb_experiment *self, mlb_context *context, const mlb_dataset *test);
mlb_fold_metrics mlb_experiment_metrics(const mlb_experiment *self, int32_t pipeline);
/* The pipeline's mean, turned so that less is better; infinite if it has none. */
double mlb_experiment_loss(const mlb_experiment *self, int32_t pipeline, mlb_metric metric);
/* Adds "repeats", "folds", "split" and "seed" to the current row. */
void mlb_experiment_report_plan(const mlb_experiment *self, const mlb_arguments *settings,
                                mlb_report_builder *report);
void mlb_experiment_clear(mlb_experiment *self);

/* Refuses a list of data sets that is empty, or in which a name repeats. */
mlb_status mlb_check_datasets(mlb_context *context, int32_t count,
                              const mlb_dataset *const *datasets, const char *const *names);
/* Puts the data set's name before a failure's message. Returns the status. */
mlb_status mlb_blame_dataset(mlb_context *context, const char *name, mlb_status status);
/* Adds the spec to the current row, with every argument or only those given. */
mlb_status mlb_report_spec(mlb_report_builder *report, const char *column, const mlb_spec *spec,
                           bool with_defaults);

#endif
