/* A resampler's output with its provenance, freed when the test ends. */
#ifndef TESTS_RESAMPLED_H
#define TESTS_RESAMPLED_H

#include "resamplers/resampler.h"
#include "support/samples.h"

typedef struct resampled {
    const mlb_dataset *data;
    sample rows;
    const mlb_origin *origins;
} resampled;

resampled resample(const mlb_dataset *data, const char *spec, uint64_t seed);
/* The numbers of the input rows that are not among the output's parents, such as "2 5". */
const char *deleted_rows(const mlb_dataset *data, const char *spec);
/* Each label's IR in `ratios` (NaN if it never occurs); returns their mean. */
double naive_ratios(sample data, double *ratios);

#endif
