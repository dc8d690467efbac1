/* Bagged members that each score every label. */
#ifndef MLB_CLASSIFIERS_REDUCTION_ENSEMBLE_H
#define MLB_CLASSIFIERS_REDUCTION_ENSEMBLE_H

#include "classifiers/reduction/base_models.h"

#define MLB_CHAINS_CITATION \
    "Read, Pfahringer, Holmes and Frank (2011), Classifier chains for multi-label classification"

typedef struct mlb_ensemble {
    mlb_base_models base_models; /* first, so that mlb_base_models_clear() serves */
    bool soft, at_least_one;
} mlb_ensemble;

extern const mlb_parameter mlb_ensemble_parameters[];

mlb_status mlb_ensemble_fit(mlb_ensemble *self, mlb_context *context,
                            const mlb_arguments *arguments, const mlb_training *training,
                            bool chained);
mlb_status mlb_ensemble_serialize(mlb_ensemble *self, mlb_archive *archive,
                                  const mlb_stored *stored, bool chained);
mlb_status mlb_ensemble_score(const void *state, mlb_context *context, const mlb_scoring *scoring);

/* All of an ensemble classifier but its descriptor, fit and transfer. */
#define MLB_ENSEMBLE_CLASSIFIER \
    .state_size = sizeof(mlb_ensemble), .score = mlb_ensemble_score, \
    .clear = mlb_base_models_clear, .fits_at_least_one = true

#endif
