/* Reading the command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "command.h"

/* `words` are the command's name and all that follow it, and end with NULL. With --help, nothing is
 * required. */
mlb_status parse_arguments(invocation *call, const char *const *words);
void clear_invocation(invocation *call);

#endif
