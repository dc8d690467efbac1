/* MLUL: keep the rows that are hard to learn (weight w) or that help the rows near them (influence
 * u). A row's influence is the mean, over the rows r that have it as a neighbour, of the sum over
 * labels of +S_rl where the two agree and -S_rl where they do not. n - G rows are drawn without
 * replacement, in proportion to w + u - min(w + u). */
#include "core/memory.h"
#include "resamplers/local_imbalance.h"

typedef struct {
    double worth, chance; /* the larger, the sooner drawn */
    int32_t row, users;
} candidate;

static double influence(const mlb_local_imbalance *local, int32_t neighbor, int32_t user)
{
    mlb_index_pair cell = {.a = mlb_labels_row(&local->cells, user),
                           .b = mlb_labels_row(&local->cells, neighbor)};
    const double *term = local->term + local->cells.starts[user];
    double sum = 0;
    while (mlb_index_pair_next(&cell))
        if (cell.in_a && mlb_targets_know(local->targets, neighbor, cell.index))
            sum += cell.in_b ? term[cell.next_a - 1] : -term[cell.next_a - 1];
    return sum;
}

/* Ordering by weight over an exponential variate equals drawing one by one without replacement
 * (Efraimidis and Spirakis 2006). Rows of weight 0 come last, in random order. */
static void weigh(const mlb_local_imbalance *local, mlb_random *random, candidate *rows)
{
    int32_t count = local->cells.rows;
    for (int32_t user = 0; user < count; user++) {
        for (int32_t n = 0; n < local->neighbors.k; n++) {
            int32_t neighbor = mlb_neighbors_of(&local->neighbors, user)[n];
            rows[neighbor].worth += influence(local, neighbor, user);
            rows[neighbor].users++;
        }
    }
    double least = INFINITY;
    for (int32_t row = 0; row < count; row++) {
        rows[row].worth = local->weight[row] + rows[row].worth / MLB_MAX(1, rows[row].users);
        least = MLB_MIN(least, rows[row].worth);
    }
    for (int32_t row = 0; row < count; row++) {
        rows[row].row = row;
        rows[row].chance = mlb_random_uniform(random);
        rows[row].worth = (rows[row].worth - least) / -log(rows[row].chance);
    }
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    if (x->worth != y->worth)
        return x->worth < y->worth ? -1 : 1;
    return x->chance != y->chance ? (x->chance > y->chance) - (x->chance < y->chance)
                                  : x->row - y->row;
}

static mlb_status run_mlul(mlb_resampling *run)
{
    int32_t count = run->input->features.rows;
    mlb_status status = MLB_OK;
    mlb_local_imbalance local = {0};
    candidate *rows = NULL;
    bool *deleted = NULL;
    mlb_random random = mlb_stream_open(run->stream, "deletions", 0);
    MLB_TRY(mlb_local_imbalance_measure(&local, run));
    MLB_TRY(MLB_ALLOCATE(run->context, rows, count));
    MLB_TRY(MLB_ALLOCATE(run->context, deleted, count));
    weigh(&local, &random, rows);
    qsort(rows, (size_t)count, sizeof *rows, compare_candidates);
    for (int64_t left = mlb_resampling_budget(run); left > 0; left--)
        deleted[rows[left - 1].row] = true;
    MLB_TRY(mlb_resampling_keep(run, deleted));
cleanup:
    mlb_local_imbalance_clear(&local);
    free(rows);
    free(deleted);
    return status;
}

static const mlb_parameter parameters[] = {
    MLB_SHRINK_PARAMETER("0.1"),
    MLB_NEIGHBORS_PARAMETER("k", "5", "neighbours"),
    MLB_SCALE_PARAMETER,
    {0},
};

const mlb_resampler mlb_mlul = {
    .descriptor = {.name = "mlul",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "deletes rows that are easy, or that crowd minority rows",
                   .citation =
                       "Liu, Blekas and Tsoumakas (2022), Multi-label sampling based on local "
                       "label imbalance",
                   .parameters = parameters,
                   .neighbors_parameter = "k"},
    .run = run_mlul,
};
