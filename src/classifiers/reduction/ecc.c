/* An ensemble of classifier chains: each member has a bootstrap sample and a random order. */
#include "classifiers/reduction/ensemble.h"

#define CHAINED true

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{

    return mlb_ensemble_fit(state, context, arguments, training, CHAINED);
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    return mlb_ensemble_serialize(state, archive, stored, CHAINED);
}

const mlb_classifier mlb_ecc = {
    .descriptor = {.name = "ecc",
                   .kind = MLB_CLASSIFIER,
                   .revision = 1,
                   .summary = "an ensemble of classifier chains in random orders",
                   .citation = MLB_CHAINS_CITATION,
                   .parameters = mlb_ensemble_parameters},
    .fit = fit,
    .serialize = serialize,
    MLB_ENSEMBLE_CLASSIFIER,
};
