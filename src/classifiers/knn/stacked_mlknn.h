#ifndef MLB_CLASSIFIERS_KNN_STACKED_MLKNN_H
#define MLB_CLASSIFIERS_KNN_STACKED_MLKNN_H

#include "classifiers/classifier.h"

/* For the greedy search, which is defined on its two layers. */
extern const mlb_classifier mlb_stacked_mlknn;

#endif
