#include "pipeline/registry.h"

#include "classifiers/classifier.h"
#include "resamplers/resampler.h"

/* One line per algorithm, in the order of `manylabel list`. */
/* clang-format off */
#define ALGORITHMS(ENTRY) \
    ENTRY(classifier, mlknn) \
    ENTRY(classifier, stacked_mlknn) \
    ENTRY(resampler, lp_ros) \
    ENTRY(resampler, lp_rus) \
    ENTRY(resampler, ml_ros) \
    ENTRY(resampler, ml_rus) \
    ENTRY(resampler, mlenn) \
    ENTRY(resampler, mltl) \
    ENTRY(resampler, remedial) \
    ENTRY(resampler, mlsmote) \
    ENTRY(resampler, rhwrsmt) \
    ENTRY(resampler, mlsol) \
    ENTRY(resampler, mlul)
/* clang-format on */

#define DECLARE(kind, name) extern const mlb_##kind mlb_##name;
#define DESCRIPTOR(kind, name) &mlb_##name.descriptor,

ALGORITHMS(DECLARE)

static const mlb_descriptor *const descriptors[] = {ALGORITHMS(DESCRIPTOR) NULL};

static const mlb_parameter classifier_options[] = {
    {.name = "resample",
     .type = MLB_PARAMETER_RESAMPLER,
     .fallback = "none",
     .help = "resamples the training rows, and only those"},
    {0},
};

const mlb_registry mlb_algorithms = {descriptors, {[MLB_CLASSIFIER] = classifier_options}};
