/* A comparison's figures as tables. */
#ifndef MLB_COMPARE_LEADERBOARD_H
#define MLB_COMPARE_LEADERBOARD_H

#include "compare/dataset_results.h"

/* Adds "results", "summary", "baselines", "per_label", "curves" and the rank tests. */
mlb_status mlb_report_leaderboard(const mlb_job *job, mlb_report_builder *report);

#endif
