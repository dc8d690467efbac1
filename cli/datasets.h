/* The data sets of a command that takes several. */
#ifndef CLI_DATASETS_H
#define CLI_DATASETS_H

#include "command.h"

typedef struct named_datasets {
    int count;
    mlb_dataset **items;
    const char **names;
    char **short_names;
} named_datasets;

/* Reads the operands from number `first` on. The caller clears `out`, after a failure too. */
mlb_status read_datasets(invocation *call, int first, named_datasets *out);
void clear_datasets(named_datasets *self);

#endif
