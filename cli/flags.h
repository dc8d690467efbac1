/* A command's flags. A library option becomes a flag of the same name. */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "command.h"

#define OUTPUT_FLAG(placeholder, help) \
    { \
        "output", placeholder, help, true, NULL, NULL \
    }
#define DATA_OUTPUT_FLAG \
    OUTPUT_FLAG("OUT", \
                "the file to write; its ending gives the format: .arff, .csv, .svm and so on")

/* Fills `catalog` and `flags`. */
mlb_status collect_flags(invocation *call);
void print_command_help(const invocation *call);

/* NULL if not given; empty for a flag that takes no value. */
const char *flag_value(const invocation *call, const char *name);
/* The given flags of some groups, as library options. Valid until the next call. */
const char *const *options_for(invocation *call, const char *const *groups);
/* Applies --threads and --memory. */
mlb_status apply_limits(invocation *call);

#endif
