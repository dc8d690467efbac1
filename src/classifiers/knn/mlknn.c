/* MLkNN: count each label among a row's k neighbours, and look its probability up in a table
 * learned from the training rows' own counts. */
#include "classifiers/knn/mlknn.h"

#include "core/memory.h"

mlb_status mlb_mlknn_layer_fit(mlb_mlknn_layer *self, mlb_context *context, double smoothing,
                               mlb_cache *cache, mlb_cached_lists *self_join)
{
    MLB_CHECK(mlb_knn_index_fit(&self->rows, context, cache));
    MLB_CHECK(mlb_knn_index_search(&self->rows, context, NULL, cache, self_join));
    return mlb_posterior_fit(&self->posterior, context, &self->rows.data->targets, self_join,
                             self->rows.k, smoothing);
}

mlb_status mlb_mlknn_layer_score(const void *layer, mlb_context *context,
                                 const mlb_scoring *scoring)
{
    const mlb_mlknn_layer *self = layer;
    mlb_status status = MLB_OK;
    mlb_cached_lists neighbors = {0};
    MLB_TRY(
        mlb_knn_index_search(&self->rows, context, scoring->queries, scoring->cache, &neighbors));
    MLB_TRY(mlb_posterior_score(&self->posterior, context, &neighbors.lists, scoring->scores));
cleanup:
    mlb_cached_lists_release(&neighbors);
    return status;
}

mlb_status mlb_mlknn_layer_serialize(mlb_mlknn_layer *self, mlb_archive *archive,
                                     const mlb_stored *stored, const char *k,
                                     const mlb_matrix *inputs)
{
    MLB_CHECK(mlb_knn_index_serialize(&self->rows, archive, stored, k, inputs));
    int64_t cells = ((int64_t)self->rows.k + 1) * stored->rows->targets.positives.count;
    if (archive->loading)
        self->posterior = (mlb_posterior){.targets = &stored->rows->targets, .k = self->rows.k};
    return mlb_archive_reals(archive, "posteriors", &self->posterior.table, cells, MLB_PROBABILITY);
}

void mlb_mlknn_layer_clear(void *layer)
{
    mlb_mlknn_layer *self = layer;
    mlb_knn_index_clear(&self->rows);
    free(self->posterior.table);
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    mlb_mlknn_layer *self = state;
    double smoothing = mlb_arguments_real(arguments, "s");
    mlb_status status = MLB_OK;
    mlb_cached_lists self_join = {0};
    mlb_knn_index_begin(&self->rows, training->data, arguments, "k");
    MLB_TRY(mlb_mlknn_layer_fit(self, context, smoothing, training->cache, &self_join));
    if (mlb_training_leaves_one_out(training, self->rows.k + 1)) {
        mlb_knn_index wider = self->rows;
        wider.k++;
        mlb_cached_lists_release(&self_join);
        MLB_TRY(mlb_knn_index_search(&wider, context, NULL, training->cache, &self_join));
        MLB_TRY(mlb_posterior_leave_one_out(context, &training->data->targets, &self_join,
                                            self->rows.k, smoothing, training->oof_scores->scores));
        training->oof_scores->filled = true;
    }
cleanup:
    mlb_cached_lists_release(&self_join);
    return status;
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    return mlb_mlknn_layer_serialize(state, archive, stored, "k", NULL);
}

static const mlb_parameter parameters[] = {
    MLB_NEIGHBORS_PARAMETER("k", "10", "neighbours"),
    MLB_SMOOTHING_PARAMETER,
    MLB_SCALE_PARAMETER,
    {0},
};

const mlb_classifier mlb_mlknn = {
    .descriptor = {.name = "mlknn",
                   .kind = MLB_CLASSIFIER,
                   .revision = 1,
                   .summary = "Bayes' rule on how many neighbours have each label",
                   .citation = "Zhang and Zhou (2007), ML-KNN: A lazy learning approach to "
                               "multi-label learning",
                   .parameters = parameters,
                   .neighbors_parameter = "k"},
    .state_size = sizeof(mlb_mlknn_layer),
    .fit = fit,
    .score = mlb_mlknn_layer_score,
    .serialize = serialize,
    .clear = mlb_mlknn_layer_clear,
    .lazy = true,
};
