/* An ensemble of binary relevance: each member learns from a bootstrap sample. */
#include "classifiers/ensemble.h"

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    const bool chained = false;
    return mlb_ensemble_fit(state, context, arguments, training, chained);
}

const mlb_classifier mlb_ebr = {
    .descriptor = {.name = "ebr",
                   .kind = MLB_CLASSIFIER,
                   .summary = "an ensemble of binary relevance models on bootstrap samples",
                   .citation = MLB_CHAINS_CITATION,
                   .parameters = mlb_ensemble_parameters},
    .fit = fit,
    MLB_ENSEMBLE_CLASSIFIER,
};
