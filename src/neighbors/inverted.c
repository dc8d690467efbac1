/* The sparse path: a query visits only the references that share a non-zero column with it.
 * A common column, such as a number or a category beside words, is kept whole, since vectors run
 * down all of it faster than its postings can be followed. */
#include "core/memory.h"
#include "core/parallel.h"
#include "neighbors/paths.h"

enum { QUERY_GRAIN = 128, COMMON_IF_ONE_IN = 4 };

typedef struct {
    int32_t reference;
    float coordinate;
} posting;

typedef struct {
    const mlb_embedding *embedding;
    mlb_shortlists *lists;
    int64_t *starts; /* per column */
    posting *postings;
    int32_t *place_of; /* per column: its place among the whole ones, or -1 */
    float *whole;      /* those columns x references */
    float *half_norms;
} inverted_index;

/* Turns the columns' counts into their starts, and gives the number of whole columns. */
static int32_t lay_out(inverted_index *self, int32_t width, int32_t references)
{
    int32_t whole = 0;
    for (int32_t column = 0; column < width; column++) {
        int64_t count = self->starts[column + 2];
        bool common = count * COMMON_IF_ONE_IN > references;
        self->place_of[column] = common ? whole++ : -1;
        self->starts[column + 2] = self->starts[column + 1] + (common ? 0 : count);
    }
    return whole;
}

static mlb_status build_index(inverted_index *self, mlb_context *context)
{
    const mlb_row_set *references = &self->lists->knn->references;
    int32_t width = self->embedding->encoder.width;
    mlb_status status = MLB_OK;
    mlb_point point = {0};
    MLB_TRY(mlb_point_init(&point, context, self->embedding));
    MLB_TRY(MLB_ALLOCATE(context, self->starts, (int64_t)width + 2));
    MLB_TRY(MLB_ALLOCATE(context, self->place_of, width));
    MLB_TRY(MLB_ALLOCATE(context, self->half_norms, references->count));
    /* Counts go two places ahead, so that filling leaves `starts` correct. */
    for (int32_t r = 0; r < references->count; r++) {
        mlb_point_set(&point, self->embedding, mlb_row_set_row(references, r));
        self->half_norms[r] = point.half_norm;
        for (int32_t i = 0; i < point.count; i++)
            self->starts[point.columns[i] + 2]++;
    }
    int64_t whole = lay_out(self, width, references->count);
    MLB_TRY(MLB_ALLOCATE(context, self->whole, whole * references->count));
    MLB_TRY(MLB_ALLOCATE(context, self->postings, self->starts[width + 1]));
    for (int32_t r = 0; r < references->count; r++) {
        mlb_point_set(&point, self->embedding, mlb_row_set_row(references, r));
        for (int32_t i = 0; i < point.count; i++) {
            int64_t place = self->place_of[point.columns[i]];
            if (place >= 0)
                self->whole[place * references->count + r] = point.coordinates[i];
            else
                self->postings[self->starts[point.columns[i] + 1]++] =
                    (posting){r, point.coordinates[i]};
        }
    }
cleanup:
    mlb_point_clear(&point);
    return status;
}

static void compute_keys(const inverted_index *self, const mlb_point *query, int32_t references,
                         float *restrict keys)
{
    for (int32_t r = 0; r < references; r++)
        keys[r] = query->half_norm + self->half_norms[r];
    for (int32_t i = 0; i < query->count; i++) {
        const posting *end = self->postings + self->starts[query->columns[i] + 1];
        float coordinate = query->coordinates[i];
        int64_t place = self->place_of[query->columns[i]];
        for (int32_t r = 0; place >= 0 && r < references; r++)
            keys[r] -= coordinate * self->whole[place * references + r];
        for (const posting *at = self->postings + self->starts[query->columns[i]]; at < end; at++)
            keys[at->reference] -= coordinate * at->coordinate;
    }
}

static mlb_status search_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const inverted_index *self = shared;
    const mlb_knn_search *knn = self->lists->knn;
    const int32_t references = knn->references.count;
    mlb_status status = MLB_OK;
    mlb_point point = {0};
    float *keys = NULL;
    MLB_TRY(mlb_point_init(&point, context, self->embedding));
    MLB_TRY(MLB_ALLOCATE(context, keys, references));
    for (int32_t query = first; query < end; query++) {
        mlb_point_set(&point, self->embedding, mlb_row_set_row(&knn->queries, query));
        compute_keys(self, &point, references, keys);
        if (knn->self_join)
            keys[query] = INFINITY;
        mlb_shortlists_open(self->lists, query, point.half_norm);
        for (int32_t r = 0;; r++) {
            r = knn->kernels.next_within(keys, r, references, self->lists->limits[query]);
            if (r == references)
                break;
            mlb_hit hit = {query, r, keys[r] > 0 ? keys[r] : 0};
            mlb_shortlists_accept(self->lists, &hit, 1);
        }
        MLB_TRY(mlb_shortlists_settle(context, self->lists, query, query + 1));
    }
cleanup:
    free(keys);
    mlb_point_clear(&point);
    return status;
}

mlb_status mlb_search_inverted(mlb_context *context, const mlb_embedding *embedding,
                               mlb_shortlists *lists)
{
    mlb_status status = MLB_OK;
    inverted_index self = {.embedding = embedding, .lists = lists};
    MLB_TRY(build_index(&self, context));
    MLB_TRY(mlb_parallel_ranges(context, MLB_SEARCH_STAGE, lists->knn->queries.count, QUERY_GRAIN,
                                search_range, &self));
cleanup:
    free(self.starts);
    free(self.postings);
    free(self.place_of);
    free(self.whole);
    free(self.half_norms);
    return status;
}
