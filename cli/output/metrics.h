/* A report's tables "metrics", "per_label" and "absent", for the terminal and as JSON. */
#ifndef CLI_OUTPUT_METRICS_H
#define CLI_OUTPUT_METRICS_H

#include "output/json.h"

void print_metrics(const mlb_report *report, bool folded);
json_t *json_with_metrics(json_t *object, const mlb_report *report);

#endif
