/* An ensemble of classifier chains: each member has a bootstrap sample and a random order. */
#include "classifiers/ensemble.h"

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    const bool chained = true;
    return mlb_ensemble_fit(state, context, arguments, training, chained);
}

const mlb_classifier mlb_ecc = {
    .descriptor = {.name = "ecc",
                   .kind = MLB_CLASSIFIER,
                   .summary = "an ensemble of classifier chains in random orders",
                   .citation = MLB_CHAINS_CITATION,
                   .parameters = mlb_ensemble_parameters},
    .fit = fit,
    MLB_ENSEMBLE_CLASSIFIER,
};
