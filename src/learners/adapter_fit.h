#ifndef MLB_LEARNERS_ADAPTER_FIT_H
#define MLB_LEARNERS_ADAPTER_FIT_H

#include "learners/learner.h"

/* `state` is an mlb_adapted. */
mlb_status mlb_adapter_fit_many(void *state, mlb_context *context, const mlb_spec *spec,
                                const mlb_problem_set *problem_set);

#endif
