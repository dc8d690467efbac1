#include "classifiers/knn/knn_index.h"

#include "data/serialize.h"

enum { SCORE_GRAIN = 512 };

void mlb_knn_index_begin(mlb_knn_index *self, const mlb_dataset *data,
                         const mlb_arguments *arguments, const char *k)
{
    *self = (mlb_knn_index){.data = mlb_dataset_retain(data),
                            .inputs = &data->features,
                            .scale = mlb_scale_argument(arguments),
                            .k = mlb_arguments_integer(arguments, k)};
}

static const mlb_schema *schema_of(const mlb_knn_index *self)
{
    return self->inputs == &self->data->features ? self->data->schema : NULL;
}

mlb_status mlb_knn_index_fit(mlb_knn_index *self, mlb_context *context, mlb_cache *cache)
{
    return mlb_cached_scaler(cache, context, self->inputs, schema_of(self), self->scale,
                             &self->scaler);
}

mlb_status mlb_knn_index_search(const mlb_knn_index *self, mlb_context *context,
                                const mlb_matrix *queries, mlb_cache *cache, mlb_cached_lists *out)
{
    mlb_search request = {&self->scaler, self->inputs, queries, self->k, MLB_PATH_AUTO};
    return mlb_cached_search(cache, context, request, self->scale, out);
}

mlb_status mlb_knn_index_serialize(mlb_knn_index *self, mlb_archive *archive,
                                   const mlb_stored *stored, const char *k,
                                   const mlb_matrix *inputs)
{
    if (archive->loading) {
        mlb_knn_index_begin(self, stored->rows, stored->arguments, k);
        self->inputs = inputs ? inputs : self->inputs;
    }
    MLB_CHECK(mlb_archive_require(archive, self->k <= self->inputs->rows, "k exceeds the rows"));
    return mlb_archive_scaler(archive, schema_of(self), self->inputs->columns, &self->scaler);
}

void mlb_knn_index_clear(mlb_knn_index *self)
{
    mlb_scaler_clear(&self->scaler);
    mlb_dataset_free(self->data);
}

mlb_status mlb_knn_index_score(const mlb_knn_index *self, mlb_context *context,
                               const mlb_scoring *scoring, mlb_range_task task, const void *state)
{
    mlb_status status = MLB_OK;
    mlb_cached_lists found = {0};
    MLB_TRY(mlb_knn_index_search(self, context, scoring->queries, scoring->cache, &found));
    MLB_TRY(mlb_parallel_ranges(context, NULL, found.lists.rows, SCORE_GRAIN, task,
                                &(mlb_list_scoring){state, &found.lists, scoring}));
cleanup:
    mlb_cached_lists_release(&found);
    return status;
}
