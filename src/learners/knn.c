/* k nearest neighbours: each class's share of their weight. With fewer than k rows, all count.
 * A row of weight w above 1 takes w of the k places. */
#include "learners/learner.h"
#include "neighbors/neighbors.h"

typedef struct {
    int32_t k, count, classes;
    int32_t *rows, *y;
    double *weights;
    double *places; /* NULL if each takes one */
} knn;

static mlb_status fit(void *model, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_inputs *x, const mlb_examples *examples)
{
    (void)x;
    knn *self = model;
    *self =
        (knn){mlb_arguments_integer(arguments, "k"), examples->count, .classes = examples->classes};
    MLB_CHECK(mlb_examples_check_size(examples, context, 16.0 * self->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->rows, self->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->y, self->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->weights, self->count));
    MLB_COPY(self->rows, examples->rows, self->count);
    MLB_COPY(self->y, examples->y, self->count);
    MLB_COPY(self->weights, examples->weights, self->count);
    if (examples->row_weights)
        MLB_CHECK(MLB_ALLOCATE(context, self->places, self->count));
    for (int32_t e = 0; self->places && e < self->count; e++)
        self->places[e] = fmax(1, examples->row_weights[self->rows[e]]);
    return MLB_OK;
}

/* With NULL queries, each example is left out of its own list. */
static mlb_status predict_proba(const void *model, mlb_context *context, const mlb_inputs *x,
                                const mlb_matrix *queries, double *out)
{
    const knn *self = model;
    mlb_status status = MLB_OK;
    mlb_matrix references = {0};
    mlb_neighbors lists = {0};
    double cells = (double)mlb_matrix_stored(x->rows) * self->count / x->rows->rows;
    MLB_TRY(mlb_check_budget(context, 12 * cells, "a copy of one model's rows"));
    MLB_TRY(
        mlb_matrix_take(x->rows, context, (mlb_index_list){self->count, self->rows}, &references));
    mlb_search search = {&x->scaler, &references, queries, MLB_MIN(self->k, self->count - !queries),
                         MLB_PATH_AUTO};
    MLB_TRY(mlb_neighbors_search(context, search, &lists));
    for (int32_t q = 0; q < lists.rows; q++) {
        const int32_t *neighbors = mlb_neighbors_of(&lists, q);
        double *shares = out + (int64_t)q * self->classes, total = 0, free_places = self->k;
        MLB_ZERO(shares, self->classes);
        for (int32_t n = 0; n < lists.k && free_places > 0; n++) {
            double places = self->places ? self->places[neighbors[n]] : 1;
            double weight = self->weights[neighbors[n]] * fmin(1, free_places / places);
            shares[self->y[neighbors[n]]] += weight;
            total += weight;
            free_places -= places;
        }
        for (int32_t c = 0; c < self->classes; c++)
            shares[c] /= total;
    }
cleanup:
    mlb_matrix_clear(&references);
    mlb_neighbors_clear(&lists);
    return status;
}

static mlb_status predict_oof(const void *model, mlb_context *context, const mlb_inputs *x,
                              double *out)
{
    return predict_proba(model, context, x, NULL, out);
}

static mlb_status serialize(void *model, mlb_archive *archive, const mlb_arguments *arguments,
                            const mlb_inputs *x, int32_t classes)
{
    knn *self = model;
    if (archive->loading)
        *self = (knn){.k = mlb_arguments_integer(arguments, "k"), .classes = classes};
    MLB_CHECK(mlb_archive_integer(archive, "count", &self->count, INT32_MAX));
    MLB_CHECK(mlb_archive_require(archive, self->count > 0, "a model has no rows"));
    MLB_CHECK(mlb_archive_integers(archive, "rows", &self->rows, self->count, x->rows->rows));
    MLB_CHECK(mlb_archive_integers(archive, "classes", &self->y, self->count, classes));
    if (mlb_archive_has(archive, "places", self->places != NULL))
        MLB_CHECK(mlb_archive_reals(archive, "places", &self->places, self->count,
                                    (mlb_bounds){1, 1e12, false}));
    return mlb_archive_reals(archive, "weights", &self->weights, self->count,
                             (mlb_bounds){DBL_MIN, 1e100, false});
}

static void clear(void *model)
{
    knn *self = model;
    free(self->rows);
    free(self->y);
    free(self->weights);
    free(self->places);
}

static const mlb_parameter parameters[] = {MLB_NEIGHBORS_PARAMETER("k", "10", "neighbours"),
                                           MLB_BALANCED_PARAMETER,
                                           MLB_SCALE_PARAMETER,
                                           {0}};

const mlb_learner mlb_knn = {
    .descriptor = {.name = "knn",
                   .kind = MLB_LEARNER,
                   .revision = 1,
                   .summary = "each class's share of the nearest neighbours",
                   .citation = "Cover and Hart (1967), Nearest neighbor pattern classification",
                   .parameters = parameters},
    .multiclass = MLB_NATIVE,
    .takes_weights = true,
    .keeps_rows = true,
    .model_size = sizeof(knn),
    .fit = fit,
    .predict_proba = predict_proba,
    .predict_oof = predict_oof,
    .serialize = serialize,
    .clear = clear,
};
