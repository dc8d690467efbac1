#ifndef MLB_LEARNERS_ADAPTER_PREDICT_H
#define MLB_LEARNERS_ADAPTER_PREDICT_H

#include "learners/learner.h"

/* `state` is an mlb_adapted. */
mlb_status mlb_adapter_predict_many(const void *state, mlb_context *context,
                                    const mlb_matrix *queries, mlb_listener listener);

#endif
