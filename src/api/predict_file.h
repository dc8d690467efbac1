#ifndef MLB_API_PREDICT_FILE_H
#define MLB_API_PREDICT_FILE_H

#include "spec/parameter.h"

extern const mlb_parameter mlb_predict_options[];

#endif
