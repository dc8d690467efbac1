#include "pipeline/model.h"

#include "core/memory.h"
#include "data/conform.h"
#include "pipeline/registry.h"
#include "pipeline/resample.h"
#include "spec/options.h"

#define THRESHOLD 0.5

struct mlb_model {
    const mlb_classifier *classifier;
    mlb_string spec;
    mlb_schema *schema;
    void *state;
};

const mlb_spec *mlb_spec_resampler(const mlb_spec *classifier)
{
    return mlb_arguments_get(&classifier->arguments, "resample")->spec;
}

int32_t mlb_spec_neighbors(const mlb_spec *spec)
{
    const char *parameter = spec ? spec->descriptor->neighbors_parameter : NULL;
    return parameter ? mlb_arguments_integer(&spec->arguments, parameter) : 0;
}

mlb_status mlb_model_fit_resampled(mlb_context *context, const mlb_spec *spec,
                                   const mlb_training *training, mlb_model **out)
{
    mlb_status status = MLB_OK;
    mlb_model *self = NULL;
    MLB_TRY(MLB_ALLOCATE(context, self, 1));
    self->classifier = (const mlb_classifier *)spec->descriptor;
    self->schema = mlb_schema_retain(training->data->schema);
    MLB_TRY(mlb_spec_format(spec, context, true, &self->spec));
    self->state = mlb_allocate(context, 1, self->classifier->state_size);
    MLB_TRY(self->state ? MLB_OK : MLB_ERROR_MEMORY);
    mlb_training own = *training;
    own.stream = mlb_stream_child(training->stream, "fit", 0);
    MLB_TRY(self->classifier->fit(self->state, context, &spec->arguments, &own));
    *out = self;
    self = NULL;
cleanup:
    mlb_model_free(self);
    return status;
}

mlb_status mlb_model_fit(mlb_context *context, const char *spec, const mlb_dataset *data,
                         const char *const *options, mlb_model **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, spec && data && out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_spec *parsed = NULL;
    mlb_resampling resampled = {0};
    MLB_TRY(mlb_options_parse(context, options, MLB_GROUPS(mlb_seed_options), &settings));
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, spec, &parsed));
    mlb_training training = {data, mlb_options_stream(&settings), NULL};
    MLB_TRY(mlb_resample(context, mlb_spec_resampler(parsed), &training, &resampled));
    training.data = resampled.output;
    MLB_TRY(mlb_model_fit_resampled(context, parsed, &training, out));
cleanup:
    mlb_resampling_clear(&resampled);
    mlb_spec_free(parsed);
    return status;
}

mlb_status mlb_model_predict_matrix(const mlb_model *self, mlb_context *context,
                                    const mlb_matrix *queries, mlb_shared_search *searches,
                                    double *scores, uint8_t *predicted)
{
    MLB_CHECK(self->classifier->score(self->state, context, queries, searches, scores));
    int64_t cells = (int64_t)queries->rows * self->schema->counts[MLB_LABEL];
    for (int64_t cell = 0; predicted && cell < cells; cell++)
        predicted[cell] = scores[cell] > THRESHOLD;
    return MLB_OK;
}

mlb_status mlb_model_predict(const mlb_model *self, mlb_context *context, const mlb_dataset *data,
                             const char *const *options, double *scores, uint8_t *predicted)
{
    MLB_REQUIRE(context, self && data);
    MLB_CHECK(mlb_options_refuse_any(context, options));
    mlb_status status = MLB_OK;
    mlb_dataset *queries = NULL;
    double *own_scores = NULL;
    MLB_TRY(mlb_dataset_conform(data, context, self->schema, false, &queries));
    if (!scores)
        MLB_TRY(MLB_ALLOCATE(context, own_scores,
                             (int64_t)queries->features.rows * queries->labels.count));
    MLB_TRY(mlb_model_predict_matrix(self, context, &queries->features, NULL,
                                     scores ? scores : own_scores, predicted));
cleanup:
    free(own_scores);
    mlb_dataset_free(queries);
    return status;
}

int32_t mlb_model_labels(const mlb_model *self)
{
    return self ? self->schema->counts[MLB_LABEL] : 0;
}

const char *mlb_model_label_name(const mlb_model *self, int32_t label)
{
    return self ? mlb_schema_label_name(self->schema, label) : NULL;
}

const char *mlb_model_spec(const mlb_model *self)
{
    return self ? self->spec.bytes : NULL;
}

void mlb_model_free(mlb_model *self)
{
    if (!self)
        return;
    if (self->state)
        self->classifier->clear(self->state);
    free(self->state);
    free(self->spec.bytes);
    mlb_schema_release(self->schema);
    free(self);
}
