/* The rank tests' tables, for the terminal and as JSON. */
#ifndef CLI_OUTPUT_RANKS_H
#define CLI_OUTPUT_RANKS_H

#include "output/json.h"

void print_ranks(const mlb_report *report);
/* The best mean ranks and the tests over all, without the pairs. */
void print_best_ranks(const mlb_report *report, int64_t most);
/* null if the report has no ranks. */
json_t *json_ranks(const mlb_report *report);

#endif
