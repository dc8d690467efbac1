#include "pipeline/model.h"

#include "core/memory.h"
#include "data/conform.h"
#include "pipeline/registry.h"
#include "pipeline/resample.h"
#include "spec/options.h"

mlb_status mlb_model_fit(mlb_context *context, const char *spec, const mlb_dataset *data,
                         const char *const *options, mlb_model **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, spec && data && out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_model *self = NULL;
    mlb_prepared prepared = {0};
    double *held_out = NULL;
    mlb_shared_search searches = {.references = &data->features};
    MLB_TRY(mlb_options_parse(context, options, MLB_GROUPS(mlb_seed_options), &settings));
    MLB_TRY(MLB_ALLOCATE(context, self, 1));
    self->schema = mlb_schema_retain(data->schema);
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, spec, &self->spec));
    MLB_TRY(mlb_spec_format(self->spec, context, true, &self->spec_text));
    searches.largest_k = mlb_spec_resampler(self->spec) ? 0 : mlb_spec_neighbors(self->spec);
    mlb_training original = {
        .data = data, .stream = mlb_options_stream(&settings), .searches = &searches};
    MLB_TRY(mlb_prepare(context, mlb_spec_resampler(self->spec), &original, &prepared));
    MLB_TRY(mlb_fitted_fit(&self->fitted, context, self->spec, &prepared.training,
                           mlb_spec_is_tuned(self->spec) ? &held_out : NULL));
    MLB_TRY(
        mlb_thresholds_fit(&self->thresholds, context, self->spec, &prepared.training, held_out));
    *out = self;
    self = NULL;
cleanup:
    free(held_out);
    mlb_shared_search_clear(&searches);
    mlb_prepared_clear(&prepared);
    mlb_model_free(self);
    return status;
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
    mlb_scoring scoring = {.queries = &queries->features, .scores = scores ? scores : own_scores};
    scoring.own = self->thresholds.cuts ? NULL : predicted;
    MLB_TRY(self->fitted.classifier->score(self->fitted.state, context, &scoring));
    if (predicted)
        mlb_thresholds_apply(&self->thresholds, &scoring, predicted);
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
    return self ? self->spec_text.bytes : NULL;
}

void mlb_model_free(mlb_model *self)
{
    if (!self)
        return;
    mlb_fitted_clear(&self->fitted);
    free(self->thresholds.cuts);
    mlb_spec_free(self->spec);
    free(self->spec_text.bytes);
    mlb_schema_release(self->schema);
    free(self);
}
