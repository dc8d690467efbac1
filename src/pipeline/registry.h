#ifndef MLB_PIPELINE_REGISTRY_H
#define MLB_PIPELINE_REGISTRY_H

#include "spec/spec.h"

extern const mlb_registry mlb_algorithms;

#endif
