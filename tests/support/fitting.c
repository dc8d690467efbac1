#include "support/fitting.h"

#include <stdio.h>

#include "pipeline/registry.h"
#include "pipeline/resample.h"

sample predictions(const mlb_model *model, const mlb_dataset *queries)
{
    sample out =
        sample_zeros(queries->features.rows, mlb_model_labels(model), mlb_model_labels(model));
    OK(mlb_model_predict(model, context, queries, NULL, out.values, out.on));
    return out;
}

const mlb_model *fitted(const mlb_dataset *data, const char *format, ...)
{
    char spec[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spec, sizeof spec, format, arguments);
    va_end(arguments);
    mlb_model *model = NULL;
    OK(mlb_model_fit(context, spec, data, NULL, &model));
    return owned_model(model);
}

sample fit_and_predict(const char *spec, sample training, sample queries)
{
    return predictions(fitted(sample_dataset(training, false), "%s", spec),
                       sample_dataset(queries, false));
}

sample oof_scores_of(const char *spec, const mlb_dataset *data)
{
    mlb_spec *parsed = NULL;
    mlb_prepared prepared = {0};
    mlb_fitted classifier = {0};
    double *scores = NULL;
    sample out = sample_zeros(data->features.rows, data->targets.positives.count,
                              data->targets.positives.count);
    OK(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, spec, &parsed));
    OK(mlb_prepare(context, mlb_spec_resampler(parsed),
                   &(mlb_training){.data = data, .stream = mlb_stream_from_seed(1)}, &prepared));
    OK(mlb_fitted_fit(&classifier, context, parsed, &prepared.training, &scores));
    MLB_COPY(out.values, scores, (int64_t)out.rows * out.columns);
    free(scores);
    mlb_fitted_clear(&classifier);
    mlb_prepared_clear(&prepared);
    mlb_spec_free(parsed);
    return out;
}

void expect_same_predictions(sample a, sample b, double tolerance)
{
    assert_true(a.rows == b.rows && a.labels == b.labels);
    for (int64_t cell = 0; cell < (int64_t)a.rows * a.labels; cell++)
        NEAR(a.values[cell], b.values[cell], tolerance);
    if (tolerance == 0)
        assert_memory_equal(a.on, b.on, (size_t)a.rows * (size_t)a.labels);
}
