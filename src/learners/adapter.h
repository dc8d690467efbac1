#ifndef MLB_LEARNERS_ADAPTER_H
#define MLB_LEARNERS_ADAPTER_H

#include "learners/learner.h"

/* Runs a learner that fits one problem at a time. */
extern const mlb_batch_learner mlb_adapter;

#endif
