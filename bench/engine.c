/* What the benchmark needs beyond the public interface. */
#include "core/memory.h"
#include "data/dataset.h"
#include "kernels/kernels.h"
#include "neighbors/neighbors.h"

/* Everything that a fit does to get its lists: fit the space, survey, pack, search, re-rank. */
MLB_API mlb_status bench_self_join(mlb_context *context, const mlb_dataset *data, int32_t k,
                                   bool scaled, int32_t *indices);
MLB_API const char *bench_kernels(mlb_context *context);

/* Calls libsvm's svm_predict_probability() on each row, and keeps the first class's. */
MLB_API void bench_each_row(double (*predict)(const void *, const void *, double *),
                            const void *model, const void *const *rows, int32_t count,
                            double *scores);

void bench_each_row(double (*predict)(const void *, const void *, double *), const void *model,
                    const void *const *rows, int32_t count, double *scores)
{
    for (int32_t row = 0; row < count; row++) {
        double probabilities[2];
        predict(model, rows[row], probabilities);
        scores[row] = probabilities[0];
    }
}

mlb_status bench_self_join(mlb_context *context, const mlb_dataset *data, int32_t k, bool scaled,
                           int32_t *indices)
{
    mlb_status status = MLB_OK;
    mlb_space space = {0};
    mlb_neighbors lists = {0};
    MLB_TRY(mlb_space_fit(&space, context, &data->features, data->schema,
                          scaled ? MLB_SCALE_RANGE : MLB_SCALE_NONE));
    mlb_search search = {&space, &data->features, NULL, k, MLB_PATH_AUTO};
    MLB_TRY(mlb_neighbors_search(context, search, &lists));
    MLB_COPY(indices, lists.indices, (int64_t)lists.rows * k);
cleanup:
    mlb_neighbors_clear(&lists);
    mlb_space_clear(&space);
    return status;
}

const char *bench_kernels(mlb_context *context)
{
    mlb_kernels kernels;
    return mlb_kernels_choose(context, &kernels) == MLB_OK ? kernels.name : "none";
}
