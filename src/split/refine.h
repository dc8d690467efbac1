#ifndef MLB_SPLIT_REFINE_H
#define MLB_SPLIT_REFINE_H

#include "split/splitter.h"

mlb_status mlb_splitter_refine(splitter *self, mlb_context *context);

#endif
