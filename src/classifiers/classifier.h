/* What a classifier provides. Resampling, matching columns and thresholds are the pipeline's. */
#ifndef MLB_CLASSIFIERS_CLASSIFIER_H
#define MLB_CLASSIFIERS_CLASSIFIER_H

#include "core/random.h"
#include "data/dataset.h"
#include "neighbors/shared_search.h"
#include "spec/spec.h"

typedef struct mlb_training {
    const mlb_dataset *data;
    mlb_stream stream;
    mlb_shared_search *searches; /* may be NULL */
} mlb_training;

typedef struct mlb_classifier {
    mlb_descriptor descriptor;
    size_t state_size;
    /* `state` arrives zeroed, and is cleared by the caller even if fitting fails. */
    mlb_status (*fit)(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training);
    /* Fills rows x labels scores in [0, 1]. `searches` may be NULL. */
    mlb_status (*score)(const void *state, mlb_context *context, const mlb_matrix *queries,
                        mlb_shared_search *searches, double *scores);
    void (*clear)(void *state);
} mlb_classifier;

#endif
