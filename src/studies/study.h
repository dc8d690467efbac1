/* The options of the published experiments, which are rerun from end to end. */
#ifndef MLB_STUDIES_STUDY_H
#define MLB_STUDIES_STUDY_H

#include "jobs/job.h"

extern const mlb_job_kind mlb_stacking_study, mlb_resampling_study;
extern const mlb_parameter mlb_study_options[], mlb_resampling_study_options[];

#endif
