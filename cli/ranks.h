/* The rank tests' tables, for the terminal and as JSON. */
#ifndef CLI_RANKS_H
#define CLI_RANKS_H

#include "json.h"

void print_ranks(const mlb_report *report);
json_t *json_ranks(const mlb_report *report);

#endif
