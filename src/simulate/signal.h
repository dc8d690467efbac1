/* How far the labels must move the features to give the signal that was asked for. */
#ifndef MLB_SIMULATE_SIGNAL_H
#define MLB_SIMULATE_SIGNAL_H

#include "simulate/design.h"

/* Sets the design's `effect` and expectations. */
mlb_status mlb_design_set_signal(mlb_design *self, mlb_context *context,
                                 const mlb_arguments *settings);

#endif
