#include "pipeline/model.h"

#include "core/memory.h"
#include "data/align_columns.h"
#include "data/columns.h"
#include "pipeline/registry.h"
#include "pipeline/resample.h"
#include "spec/options.h"

mlb_status mlb_model_begin(mlb_context *context, const char *spec, mlb_model **out)
{
    MLB_CHECK(MLB_ALLOCATE(context, *out, 1));
    MLB_CHECK(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, spec, &(*out)->spec));
    return mlb_spec_format((*out)->spec, context, true, &(*out)->spec_text);
}

static void keep_for_updates(mlb_model *self, const mlb_training *training,
                             mlb_shared_search *searches)
{
    self->stream = training->stream;
    self->tuned_by_groups = training->groups && mlb_spec_is_tuned(self->spec);
    self->original = mlb_dataset_retain(mlb_training_original(training));
    self->rows = mlb_dataset_retain(training->data);
    for (mlb_scale scale = 0; scale < MLB_SCALE_COUNT && self->self_join.k == 0; scale++) {
        mlb_neighbors *made = &searches->self_joins[scale];
        self->join_scale = made->k ? scale : MLB_SCALE_RANGE;
        self->self_join = (mlb_neighbors){
            .rows = self->original->features.rows, .k = made->k, .indices = made->indices};
        made->indices = NULL;
    }
}

mlb_status mlb_model_learn(mlb_model *self, mlb_context *context, const mlb_training *original)
{
    const mlb_spec *resampler = mlb_spec_resampler(self->spec);
    mlb_status status = MLB_OK;
    mlb_prepared prepared = {0};
    double *oof_scores = NULL;
    self->schema = mlb_schema_retain(original->data->schema);
    original->searches->largest_k = resampler ? 0 : mlb_spec_neighbors(self->spec);
    MLB_TRY(mlb_prepare(context, resampler, original, &prepared));
    MLB_TRY(mlb_fitted_fit(&self->fitted, context, self->spec, &prepared.training,
                           mlb_spec_is_tuned(self->spec) ? &oof_scores : NULL));
    MLB_TRY(
        mlb_thresholds_fit(&self->thresholds, context, self->spec, &prepared.training, oof_scores));
    if (self->fitted.classifier->lazy)
        keep_for_updates(self, &prepared.training, original->searches);
cleanup:
    free(oof_scores);
    mlb_prepared_clear(&prepared);
    return status;
}

mlb_status mlb_model_finish(mlb_model *model, mlb_status status, mlb_model **out)
{
    if (status == MLB_OK)
        *out = model;
    else
        mlb_model_free(model);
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
    MLB_TRY(mlb_dataset_align_columns(data, context, self->schema, false, &queries));
    if (!scores)
        MLB_TRY(MLB_ALLOCATE(context, own_scores,
                             (int64_t)queries->features.rows * queries->targets.positives.count));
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

mlb_status mlb_model_columns(const mlb_model *self, mlb_context *context, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, self && out);
    return mlb_schema_report(self->schema, context, out);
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
    mlb_dataset_free(self->original);
    mlb_dataset_free(self->rows);
    mlb_neighbors_clear(&self->self_join);
    mlb_spec_free(self->spec);
    free(self->spec_text.bytes);
    mlb_schema_release(self->schema);
    free(self);
}
