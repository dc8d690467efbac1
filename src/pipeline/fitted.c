#include "pipeline/fitted.h"

#include "core/memory.h"
#include "pipeline/resample.h"
#include "pipeline/thresholds.h"
#include "split/split.h"

const mlb_spec *mlb_spec_resampler(const mlb_spec *classifier)
{
    return mlb_arguments_get(&classifier->arguments, "resample")->spec;
}

int32_t mlb_spec_neighbors(const mlb_spec *spec)
{
    const char *parameter = spec ? spec->descriptor->neighbors_parameter : NULL;
    if (!parameter)
        return 0;
    /* Leaving a row out brings the next neighbour in. */
    bool one_more = spec->descriptor->kind == MLB_CLASSIFIER && mlb_spec_is_tuned(spec);
    return mlb_arguments_integer(&spec->arguments, parameter) + one_more;
}

mlb_status mlb_fitted_begin(mlb_fitted *self, mlb_context *context, const mlb_spec *spec)
{
    self->classifier = (const mlb_classifier *)spec->descriptor;
    self->state = mlb_allocate(context, 1, self->classifier->state_size);
    return self->state ? MLB_OK : MLB_ERROR_MEMORY;
}

/* Resamples and fits afresh on the other folds. */
static mlb_status score_inner_fold(mlb_context *context, const mlb_spec *spec,
                                   const mlb_training *outer, const int32_t *fold_of, int32_t fold,
                                   double *oof_scores)
{
    const mlb_dataset *all = mlb_training_original(outer);
    int64_t labels = all->targets.positives.count;
    mlb_status status = MLB_OK;
    mlb_dataset *inside = NULL, *outside = NULL;
    mlb_prepared prepared = {0};
    mlb_fitted fitted = {0};
    mlb_scoring scoring = {0};
    MLB_TRY(mlb_dataset_select(all, context, fold_of, fold, true, &inside));
    MLB_TRY(mlb_dataset_select(all, context, fold_of, fold, false, &outside));
    mlb_training inner = {.data = outside,
                          .stream = mlb_stream_child(outer->stream, "inner fold", fold),
                          .groups = outer->groups};
    MLB_TRY(mlb_prepare(context, mlb_spec_resampler(spec), &inner, &prepared));
    MLB_TRY(mlb_fitted_fit(&fitted, context, spec, &prepared.training, NULL));
    scoring.queries = &inside->features;
    MLB_TRY(MLB_ALLOCATE(context, scoring.scores, inside->features.rows * labels));
    MLB_TRY(fitted.classifier->score(fitted.state, context, &scoring));
    for (int64_t row = 0, taken = 0; row < all->features.rows; row++)
        if (fold_of[row] == fold)
            MLB_COPY(oof_scores + row * labels, scoring.scores + taken++ * labels, labels);
cleanup:
    free(scoring.scores);
    mlb_fitted_clear(&fitted);
    mlb_prepared_clear(&prepared);
    mlb_dataset_free(inside);
    mlb_dataset_free(outside);
    return status;
}

/* Warnings are about the model that is kept, so these fits give none. */
static mlb_status score_inner_folds(mlb_context *context, const mlb_spec *spec,
                                    const mlb_training *outer, double *oof_scores)
{
    const mlb_dataset *all = mlb_training_original(outer);
    mlb_split_plan plan;
    MLB_CHECK(mlb_inner_folds(context, all, outer->groups, &plan));
    if (plan.parts < 2)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "one row or group is too few to tune a threshold on; give threshold a "
                        "number, or add rows");
    mlb_status status = MLB_OK;
    mlb_warning_callback on_warning = context->on_warning;
    int32_t *fold_of = NULL;
    context->on_warning = NULL;
    MLB_TRY(MLB_ALLOCATE(context, fold_of, all->features.rows));
    MLB_TRY(mlb_split_rows(context, all, plan, mlb_stream_child(outer->stream, "inner split", 0),
                           fold_of));
    for (int32_t fold = 0; fold < plan.parts; fold++)
        MLB_TRY(score_inner_fold(context, spec, outer, fold_of, fold, oof_scores));
cleanup:
    if (status == MLB_ERROR_DATA)
        mlb_prefix_error(context, "tuning the threshold on %d inner folds: ", plan.parts);
    context->on_warning = on_warning;
    free(fold_of);
    return status;
}

/* To a learner's folds, the rows of a group are all made from its first. */
static mlb_status trace_to_groups(mlb_context *context, const mlb_training *training,
                                  mlb_ragged *out)
{
    const mlb_dataset *original = mlb_training_original(training);
    const mlb_ragged *parents = training->parents;
    int32_t rows = training->data->features.rows;
    mlb_status status = MLB_OK;
    mlb_ragged groups = {0};
    int32_t *first_of = NULL;
    MLB_TRY(mlb_group_rows(original, context, training->groups, &groups));
    MLB_TRY(MLB_ALLOCATE(context, first_of, original->features.rows));
    for (int32_t g = 0; g < groups.count; g++)
        for (int32_t m = 0; m < mlb_ragged_size(&groups, g); m++)
            first_of[mlb_ragged_items(&groups, g)[m]] = mlb_ragged_items(&groups, g)[0];
    out->count = rows;
    MLB_TRY(MLB_ALLOCATE(context, out->starts, (int64_t)rows + 1));
    MLB_TRY(MLB_ALLOCATE(context, out->members, parents ? parents->starts[rows] : rows));
    for (int32_t row = 0; row <= rows; row++)
        out->starts[row] = parents ? parents->starts[row] : row;
    for (int64_t at = 0; at < out->starts[rows]; at++)
        out->members[at] = first_of[parents ? parents->members[at] : at];
cleanup:
    mlb_ragged_clear(&groups);
    free(first_of);
    return status;
}

mlb_status mlb_fitted_fit(mlb_fitted *self, mlb_context *context, const mlb_spec *spec,
                          const mlb_training *training, double **oof_scores)
{
    const mlb_labels *truth = &mlb_training_original(training)->targets.positives;
    mlb_oof_scores cheap = {0};
    mlb_training own = *training;
    own.stream = mlb_stream_child(training->stream, "fit", 0);
    if (oof_scores) {
        int64_t cells = (int64_t)truth->rows * truth->count;
        MLB_CHECK(mlb_check_budget(context, 16 * (double)cells, "tuning the threshold"));
        MLB_CHECK(MLB_ALLOCATE(context, *oof_scores, cells));
        cheap.scores = *oof_scores;
        own.oof_scores = training->groups ? NULL : &cheap; /* no shortcut knows of groups */
    }
    MLB_CHECK(mlb_fitted_begin(self, context, spec));
    mlb_ragged relatives = {0};
    own.parents = training->groups ? &relatives : own.parents;
    mlb_status status = training->groups ? trace_to_groups(context, training, &relatives) : MLB_OK;
    if (status == MLB_OK)
        status = self->classifier->fit(self->state, context, &spec->arguments, &own);
    mlb_ragged_clear(&relatives);
    MLB_CHECK(status);
    return oof_scores && !cheap.filled ? score_inner_folds(context, spec, training, *oof_scores)
                                       : MLB_OK;
}

void mlb_fitted_clear(mlb_fitted *self)
{
    if (self->state)
        self->classifier->clear(self->state);
    free(self->state);
    *self = (mlb_fitted){0};
}
