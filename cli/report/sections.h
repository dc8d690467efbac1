/* Sections that several pages share. */
#ifndef CLI_REPORT_SECTIONS_H
#define CLI_REPORT_SECTIONS_H

#include "report/page.h"
#include "report/plots.h"

/* A data set's measures and labels, and their counts after any resampling that the plot has. */
void add_description(page *self, const label_plot *plot);
/* The page and plot files that PAGE_FLAGS ask for, if any; then commits all that the writer holds.
 * `after` is NULL, or describes the data as `resampler` left it. */
mlb_status commit_with_description(invocation *call, const mlb_report *description,
                                   const char *resampler, const mlb_report *after);
/* Does nothing if the report has no rank tests. */
void add_ranks(page *self, const mlb_report *report);

#endif
