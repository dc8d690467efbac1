/* Warnings and the progress bar, on stderr. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "manylabel.h"

/* Starts zeroed. */
typedef struct terminal {
    double stage_began, last_drawn;
    bool bar_shown;
    char last_warning[256]; /* several data sets may each give the same one */
} terminal;

/* The bar appears only if stderr is a terminal, and only for a stage that takes a while. */
void attach_terminal(terminal *self, mlb_context *context);

#endif
