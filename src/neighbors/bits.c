/* The path for columns that each add 0 or 1. References are stored by column, a bit to a row, and a
 * query adds up only the columns in which it has a 1.
 *
 * With |x| the count of ones and C at least every count, a reference's closeness is
 * 2 overlap + C - |r|. It lies in 0..2C, and the distance is |q| + C less the closeness. */
#include "core/memory.h"
#include "core/parallel.h"
#include "neighbors/paths.h"

enum {
    STRIPE_ROWS = 32 * MLB_SET_STEP,
    MOST_SLICES = 32,
    /* Queries go through each stripe together, while it is in the cache. */
    LARGEST_BATCH = 256,
    BATCH_COLUMNS = 1 << 18
};

typedef struct {
    const mlb_knn_search *knn;
    const mlb_embedding *embedding;
    int32_t slices; /* of a closeness */
    int32_t stride; /* a stripe has the slices of C - |r|, the columns, and an empty column */
    int32_t room;   /* for a query's columns */
    mlb_slice *stripes;
} bit_table;

typedef struct {
    int32_t member, ones;
    int32_t count; /* of columns: the empty column pads them to whole steps */
    const int32_t *columns;
} bit_query;

static int32_t whole_steps(int32_t columns)
{
    return mlb_divide_up(MLB_MAX(columns, 1), MLB_COLUMN_STEP) * MLB_COLUMN_STEP;
}

static bit_table lay_out(const mlb_knn_search *knn, const mlb_embedding *embedding)
{
    int32_t slices = 1 + MLB_FEWEST_SLICES;
    while ((2 * embedding->most_nonzero + 1) >> slices)
        slices++;
    return (bit_table){knn,
                       embedding,
                       slices,
                       slices + embedding->encoder.width + 1,
                       whole_steps(embedding->most_nonzero),
                       NULL};
}

static int64_t table_length(const bit_table *self)
{
    return (int64_t)mlb_divide_up(self->knn->references.count, STRIPE_ROWS) * self->stride;
}

double mlb_search_bits_bytes(const mlb_knn_search *knn, const mlb_embedding *embedding)
{
    bit_table table = lay_out(knn, embedding);
    return (double)table_length(&table) * sizeof(mlb_slice);
}

static mlb_status pack_stripe(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const bit_table *self = shared;
    mlb_slice *stripe = self->stripes + (int64_t)(first / STRIPE_ROWS) * self->stride;
    mlb_status status = MLB_OK;
    mlb_point point = {0};
    MLB_TRY(mlb_point_init(&point, context, self->embedding));
    MLB_ZERO(stripe, self->stride);
    for (int32_t at = 0; at < end - first; at++) {
        mlb_point_set(&point, self->embedding, mlb_row_set_row(&self->knn->references, first + at));
        uint32_t start = (uint32_t)(self->embedding->most_nonzero - point.count);
        for (int32_t p = 0; p < self->slices; p++)
            stripe[p].words[at / 32] |= (start >> p & 1) << at % 32;
        for (int32_t i = 0; i < point.count; i++)
            stripe[self->slices + point.columns[i]].words[at / 32] |= 1U << at % 32;
    }
cleanup:
    mlb_point_clear(&point);
    return status;
}

static inline uint32_t closeness_at(const mlb_slice *sums, int32_t slices, int32_t word, int bit)
{
    uint32_t closeness = 0;
    for (int32_t p = slices - 1; p >= 0; p--)
        closeness = 2 * closeness + (sums[p].words[word] >> bit & 1);
    return closeness;
}

/* References come in order and a tie goes to the earlier one, so only a nearer one can enter. */
static inline uint32_t least_closeness(double kth_distance, uint32_t touching)
{
    return kth_distance > touching ? 0 : touching - (uint32_t)kth_distance + 1;
}

static void search_stripe(const bit_table *self, const bit_query *query, int32_t first)
{
    const mlb_knn_search *knn = self->knn;
    const mlb_slice *stripe = self->stripes + (int64_t)(first / STRIPE_ROWS) * self->stride;
    const double *kth_distance =
        knn->out->distances + (mlb_row_set_index(&knn->queries, query->member) + 1LL) * knn->k - 1;
    const uint32_t touching = (uint32_t)(query->ones + self->embedding->most_nonzero);
    _Alignas(sizeof(mlb_slice)) mlb_slice sums[MOST_SLICES], marks;
    sums[0] = stripe[0]; /* overlaps count twice */
    knn->kernels.add_columns(stripe + 1, self->slices - 1, stripe + self->slices, query->columns,
                             query->count, sums + 1);
    uint32_t least = least_closeness(*kth_distance, touching);
    if (!knn->kernels.mark_reaching(sums, self->slices, least, &marks))
        return;
    for (int32_t word = 0; word < MLB_SET_STEP; word++) {
        if (marks.words[word] == 0)
            continue;
        uint32_t raised = least_closeness(*kth_distance, touching);
        if (raised > least && !knn->kernels.mark_reaching(sums, self->slices, raised, &marks))
            return;
        least = raised;
        for (uint32_t left = marks.words[word]; left; left &= left - 1) {
            int32_t bit = __builtin_ctz(left), reference = first + 32 * word + bit;
            if (reference >= knn->references.count)
                return;
            if (!knn->self_join || reference != query->member)
                mlb_knn_search_record(knn, query->member, reference,
                                      touching - closeness_at(sums, self->slices, word, bit));
        }
    }
}

static mlb_status search_batch(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const bit_table *self = shared;
    mlb_status status = MLB_OK;
    mlb_point point = {0};
    bit_query queries[LARGEST_BATCH];
    int32_t *columns = NULL;
    MLB_TRY(mlb_point_init(&point, context, self->embedding));
    MLB_TRY(MLB_ALLOCATE(context, columns, (int64_t)(end - first) * self->room));
    for (int32_t q = 0, used = 0; q < end - first; q++) {
        mlb_point_set(&point, self->embedding, mlb_row_set_row(&self->knn->queries, first + q));
        queries[q] = (bit_query){first + q, point.count, whole_steps(point.count), columns + used};
        for (int32_t i = 0; i < queries[q].count; i++)
            columns[used++] = i < point.count ? point.columns[i] : self->embedding->encoder.width;
    }
    for (int64_t start = 0; start < self->knn->references.count; start += STRIPE_ROWS) {
        MLB_TRY(mlb_check_cancelled(context));
        for (int32_t q = 0; q < end - first; q++)
            search_stripe(self, &queries[q], (int32_t)start);
    }
cleanup:
    free(columns);
    mlb_point_clear(&point);
    return status;
}

mlb_status mlb_search_bits(mlb_context *context, const mlb_knn_search *knn,
                           const mlb_embedding *embedding)
{
    mlb_status status = MLB_OK;
    bit_table self = lay_out(knn, embedding);
    int32_t batch = MLB_MAX(1, MLB_MIN(LARGEST_BATCH, BATCH_COLUMNS / self.room));
    MLB_TRY(MLB_ALLOCATE_ALIGNED(context, self.stripes, table_length(&self)));
    MLB_TRY(
        mlb_parallel_ranges(context, NULL, knn->references.count, STRIPE_ROWS, pack_stripe, &self));
    MLB_TRY(mlb_parallel_ranges(context, MLB_SEARCH_STAGE, knn->queries.count, batch, search_batch,
                                &self));
cleanup:
    free(self.stripes);
    return status;
}
