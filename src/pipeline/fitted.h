#ifndef MLB_PIPELINE_FITTED_H
#define MLB_PIPELINE_FITTED_H

#include "pipeline/stages.h"

#endif
