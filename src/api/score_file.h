#ifndef MLB_API_SCORE_FILE_H
#define MLB_API_SCORE_FILE_H

#include "spec/parameter.h"

extern const mlb_parameter mlb_score_options[];

#endif
