#include "support/resampled.h"

#include <stdio.h>

#include "pipeline/registry.h"
#include "resamplers/resampler.h"

resampled resample(const mlb_dataset *data, const char *spec, uint64_t seed)
{
    mlb_spec *parsed = NULL;
    mlb_resampling result = {0};
    OK(mlb_spec_parse(context, &mlb_algorithms, MLB_RESAMPLER, spec, &parsed));
    OK(mlb_resample(context, parsed, data, mlb_stream_from_seed(seed), NULL, &result));
    mlb_origin *origins = SCRATCH(mlb_origin, result.output->features.rows);
    MLB_COPY(origins, result.origins.rows, result.output->features.rows);
    resampled out = {owned(mlb_dataset_retain(result.output)), sample_of(result.output), origins};
    mlb_resampling_clear(&result);
    mlb_spec_free(parsed);
    return out;
}

const char *deleted_rows(const mlb_dataset *data, const char *spec)
{
    resampled out = resample(data, spec, 1);
    char *text = SCRATCH(char, 12 * (int64_t)data->features.rows), *at = text;
    for (int32_t row = 0, next = 0; row < data->features.rows; row++) {
        if (next < out.rows.rows && out.origins[next].parent == row)
            next++;
        else
            at += snprintf(at, 12, "%s%d", at > text ? " " : "", row);
    }
    return text;
}

double naive_ratios(sample data, double *ratios)
{
    double most = 0, sum = 0, occurring = 0;
    for (int32_t l = 0; l < data.labels; l++)
        most = fmax(most, sample_positives(data, l));
    for (int32_t l = 0; l < data.labels; l++) {
        int32_t positives = sample_positives(data, l);
        ratios[l] = positives ? most / positives : NAN;
        sum += positives ? ratios[l] : 0;
        occurring += positives > 0;
    }
    return sum / occurring;
}
