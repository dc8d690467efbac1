#ifndef MLB_EXPERIMENT_SCORE_FILE_H
#define MLB_EXPERIMENT_SCORE_FILE_H

#include "spec/parameter.h"

extern const mlb_parameter mlb_score_options[];

#endif
