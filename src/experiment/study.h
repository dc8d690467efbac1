/* Published experiments, rerun from end to end. */
#ifndef MLB_EXPERIMENT_STUDY_H
#define MLB_EXPERIMENT_STUDY_H

#include "core/report.h"
#include "spec/parameter.h"

extern const mlb_parameter mlb_study_options[];

mlb_status mlb_study_stacking(mlb_report_builder *report, int32_t count,
                              const mlb_dataset *const *datasets, const char *const *names,
                              const char *const *options);

#endif
