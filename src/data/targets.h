/* What is known of each row besides its features. */
#ifndef MLB_DATA_TARGETS_H
#define MLB_DATA_TARGETS_H

#include "data/labels.h"

typedef struct mlb_targets {
    mlb_labels positives;
} mlb_targets;

#endif
