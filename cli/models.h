#ifndef CLI_MODELS_H
#define CLI_MODELS_H

#include "command.h"

/* Writes the model to --output, and says what it learned from. */
mlb_status save_model(invocation *call, const mlb_model *model, const mlb_dataset *data,
                      const char *verb);

#endif
