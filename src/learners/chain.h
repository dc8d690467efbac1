#ifndef MLB_LEARNERS_CHAIN_H
#define MLB_LEARNERS_CHAIN_H

#include "learners/learner.h"
#include "learners/points.h"

/* Each row's labels as a 0/1 point, with a column per place in the member's chain. */
mlb_status mlb_chain_points(mlb_context *context, const mlb_member *member,
                            const mlb_labels *labels, mlb_points *out);

#endif
