/* Models crossed with resamplers, cross-validated on the same folds beside what they must beat. */
#ifndef MLB_COMPARE_COMPARISON_H
#define MLB_COMPARE_COMPARISON_H

#include "compare/portfolio.h"
#include "jobs/job.h"
#include "validation/grid_search.h"

extern const mlb_job_kind mlb_comparison;

#endif
