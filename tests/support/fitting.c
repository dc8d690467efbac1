#include "support/fitting.h"

#include <stdio.h>

#include "pipeline/registry.h"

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
    mlb_pipeline pipeline = {0};
    sample out = sample_zeros(data->features.rows, data->targets.positives.count,
                              data->targets.positives.count);
    OK(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, spec, &parsed));
    mlb_spec *tuned = NULL;
    OK(mlb_spec_with(parsed, context, &mlb_algorithms, "threshold", "f1", &tuned));
    OK(mlb_pipeline_fit(&pipeline, context, tuned,
                        &(mlb_training){.data = data, .stream = mlb_stream_from_seed(1)}));
    MLB_COPY(out.values, pipeline.work.oof_scores, (int64_t)out.rows * out.columns);
    mlb_pipeline_clear(&pipeline);
    mlb_spec_free(tuned);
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
