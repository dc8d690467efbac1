/* MLkNN: count each label among a row's k neighbours, and look its probability up in a table
 * learned from the training rows' own counts. */
#include "classifiers/mlknn.h"

#include "core/memory.h"

static mlb_status search(const mlb_mlknn_layer *self, mlb_context *context,
                         const mlb_matrix *queries, mlb_shared_search *searches, mlb_neighbors *out)
{
    mlb_search request = {&self->space, self->inputs, queries, self->k, MLB_PATH_AUTO};
    return mlb_shared_search_run(searches, context, request, self->scale, out);
}

mlb_status mlb_mlknn_layer_fit(mlb_mlknn_layer *self, mlb_context *context, double smoothing,
                               mlb_shared_search *searches, mlb_neighbors *self_join)
{
    MLB_CHECK(mlb_space_fit(&self->space, context, self->inputs, self->schema, self->scale));
    MLB_CHECK(search(self, context, NULL, searches, self_join));
    return mlb_posterior_fit(&self->posterior, context, self->labels, self_join, smoothing);
}

mlb_status mlb_mlknn_layer_score(const mlb_mlknn_layer *self, mlb_context *context,
                                 const mlb_matrix *queries, mlb_shared_search *searches,
                                 double *scores)
{
    mlb_status status = MLB_OK;
    mlb_neighbors neighbors = {0};
    MLB_TRY(search(self, context, queries, searches, &neighbors));
    MLB_TRY(mlb_posterior_score(&self->posterior, context, &neighbors, scores));
cleanup:
    mlb_neighbors_clear(&neighbors);
    return status;
}

void mlb_mlknn_layer_clear(mlb_mlknn_layer *self)
{
    mlb_space_clear(&self->space);
    free(self->posterior.table);
}

typedef struct {
    mlb_dataset *data;
    mlb_mlknn_layer layer;
} mlknn;

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    mlknn *self = state;
    self->data = mlb_dataset_retain(training->data);
    self->layer = (mlb_mlknn_layer){.inputs = &self->data->features,
                                    .schema = self->data->schema,
                                    .labels = &self->data->labels,
                                    .scale = mlb_scale_argument(arguments),
                                    .k = mlb_arguments_integer(arguments, "k")};
    double smoothing = mlb_arguments_real(arguments, "s");
    mlb_status status = MLB_OK;
    mlb_neighbors self_join = {0};
    MLB_TRY(mlb_mlknn_layer_fit(&self->layer, context, smoothing, training->searches, &self_join));
    if (mlb_training_leaves_one_out(training, self->layer.k + 1)) {
        mlb_mlknn_layer longer = self->layer;
        longer.k++;
        mlb_neighbors_clear(&self_join);
        MLB_TRY(search(&longer, context, NULL, training->searches, &self_join));
        MLB_TRY(mlb_posterior_leave_one_out(context, longer.labels, &self_join, smoothing,
                                            training->held_out->scores));
        training->held_out->filled = true;
    }
cleanup:
    mlb_neighbors_clear(&self_join);
    return status;
}

static mlb_status score(const void *state, mlb_context *context, const mlb_scoring *scoring)
{
    const mlknn *self = state;
    return mlb_mlknn_layer_score(&self->layer, context, scoring->queries, scoring->searches,
                                 scoring->scores);
}

static void clear(void *state)
{
    mlknn *self = state;
    mlb_mlknn_layer_clear(&self->layer);
    mlb_dataset_free(self->data);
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
                   .summary = "Bayes' rule on how many neighbours have each label",
                   .citation = "Zhang and Zhou (2007), ML-KNN: A lazy learning approach to "
                               "multi-label learning",
                   .parameters = parameters,
                   .neighbors_parameter = "k"},
    .state_size = sizeof(mlknn),
    .fit = fit,
    .score = score,
    .clear = clear,
};
