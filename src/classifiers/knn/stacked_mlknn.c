/* Stacked-MLkNN: a second MLkNN on the unscaled scores of the first, so that it can use how labels
 * go together. As published, layer 2 trains on the scores that the training rows get as queries,
 * each finding itself; layer2=loo leaves each row out of its own list. */
#include "classifiers/knn/mlknn.h"
#include "core/memory.h"

enum { LAYER2_SELF, LAYER2_LEAVE_ONE_OUT };
static const char *const layer2_names[] = {"self", "loo", NULL};

typedef struct {
    mlb_mlknn_layer first, second;
    mlb_matrix training_scores; /* empty if they are shared */
} stacked_mlknn;

static mlb_status allocate_scores(mlb_context *context, int32_t rows, int32_t labels,
                                  mlb_matrix *out)
{
    MLB_CHECK(mlb_check_budget(context, 8.0 * rows * labels, "the table of layer 1's scores"));
    *out = (mlb_matrix){.rows = rows, .columns = labels};
    return MLB_ALLOCATE(context, out->values, (int64_t)rows * labels);
}

static mlb_status score_training_rows(const mlb_mlknn_layer *first, mlb_context *context,
                                      const mlb_neighbors *self_join, int32_t layer2,
                                      mlb_matrix *out)
{
    mlb_status status = MLB_OK;
    mlb_neighbors lists = {0};
    MLB_TRY(mlb_neighbors_prefix(self_join, context, first->rows.k, &lists));
    if (layer2 == LAYER2_SELF)
        mlb_neighbors_include_self(&lists);
    MLB_TRY(mlb_posterior_score(&first->posterior, context, &lists, out->values));
cleanup:
    mlb_neighbors_clear(&lists);
    return status;
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    stacked_mlknn *self = state;
    mlb_second_layer *shared = training->second_layer;
    mlb_matrix *inputs = shared ? &shared->rows : &self->training_scores;
    mlb_status status = MLB_OK;
    mlb_lent_lists self_join = {0};
    double smoothing = mlb_arguments_real(arguments, "s");
    mlb_knn_index_begin(&self->first.rows, training->data, arguments, "k1");
    mlb_knn_index_begin(&self->second.rows, training->data, arguments, "k2");
    self->second.rows.inputs = inputs;
    self->second.rows.scale = MLB_SCALE_NONE;
    bool unscored = !inputs->values;
    if (unscored) /* before the search, so that a refusal does not come after it */
        MLB_TRY(allocate_scores(context, training->data->features.rows,
                                training->data->targets.positives.count, inputs));
    MLB_TRY(mlb_mlknn_layer_fit(&self->first, context, smoothing, training->searches, &self_join));
    if (unscored)
        MLB_TRY(score_training_rows(&self->first, context, &self_join.lists,
                                    mlb_arguments_integer(arguments, "layer2"), inputs));
    mlb_lent_lists_hand_back(&self_join);
    MLB_TRY(mlb_mlknn_layer_fit(&self->second, context, smoothing,
                                shared ? &shared->searches : NULL, &self_join));
cleanup:
    mlb_lent_lists_hand_back(&self_join);
    return status;
}

static mlb_status score(const void *state, mlb_context *context, const mlb_scoring *scoring)
{
    const stacked_mlknn *self = state;
    mlb_second_layer *shared = scoring->second_layer;
    mlb_status status = MLB_OK;
    mlb_matrix own = {0}, *inputs = shared ? &shared->queries : &own;
    if (!inputs->values) {
        MLB_TRY(allocate_scores(context, scoring->queries->rows,
                                self->first.posterior.labels->count, inputs));
        mlb_scoring first = {
            .queries = scoring->queries, .searches = scoring->searches, .scores = inputs->values};
        MLB_TRY(mlb_mlknn_layer_score(&self->first, context, &first));
    }
    mlb_scoring second = {.queries = inputs,
                          .searches = shared ? &shared->searches : NULL,
                          .scores = scoring->scores};
    MLB_TRY(mlb_mlknn_layer_score(&self->second, context, &second));
cleanup:
    mlb_matrix_clear(&own);
    return status;
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    stacked_mlknn *self = state;
    const mlb_labels *labels = &stored->rows->targets.positives;
    int64_t cells = (int64_t)labels->rows * labels->count;
    if (archive->loading)
        self->training_scores = (mlb_matrix){.rows = labels->rows, .columns = labels->count};
    MLB_CHECK(mlb_mlknn_layer_serialize(&self->first, archive, stored, "k1", NULL));
    MLB_CHECK(MLB_ARCHIVE_ROOM(archive, self->training_scores.values, cells));
    MLB_CHECK(mlb_archive_reals(archive, self->training_scores.values, cells, MLB_PROBABILITY));
    return mlb_mlknn_layer_serialize(&self->second, archive, stored, "k2", &self->training_scores);
}

static void clear(void *state)
{
    stacked_mlknn *self = state;
    mlb_mlknn_layer_clear(&self->first);
    mlb_mlknn_layer_clear(&self->second);
    mlb_matrix_clear(&self->training_scores);
}

static const mlb_parameter parameters[] = {
    MLB_NEIGHBORS_PARAMETER("k1", "10", "neighbours among the features"),
    MLB_NEIGHBORS_PARAMETER("k2", "10", "neighbours among layer 1's scores"),
    {.name = "layer2",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "self",
     .choices = layer2_names,
     .help = "whether a training row is its own neighbour when layer 2's inputs are built"},
    MLB_SMOOTHING_PARAMETER,
    MLB_SCALE_PARAMETER,
    {0},
};

const mlb_classifier mlb_stacked_mlknn = {
    .descriptor = {.name = "stacked_mlknn",
                   .kind = MLB_CLASSIFIER,
                   .revision = 1,
                   .summary = "a second MLkNN on the scores of the first",
                   .citation = "Pakrashi and Mac Namee (2017), Stacked-MLkNN: A stacking based "
                               "improvement to multi-label k-nearest neighbours",
                   .parameters = parameters,
                   .neighbors_parameter = "k1"},
    .state_size = sizeof(stacked_mlknn),
    .fit = fit,
    .score = score,
    .serialize = serialize,
    .clear = clear,
    .second_layer_k = "k2",
    .lazy = true,
};
