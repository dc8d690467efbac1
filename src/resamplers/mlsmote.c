/* MLSMOTE: a bag is the positives of one minority label. Each of its rows is the seed of a new row,
 * which lies towards a random one of its k neighbours in the bag. The neighbours vote on nominal
 * values, and with the seed on labels. With p, the bags take turns until the budget is spent. */
#include "resamplers/mlsmote.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/sort.h"
#include "resamplers/interpolate.h"

enum { LABELS_MAJORITY, LABELS_ANY, LABELS_ALL };
const char *const mlb_mlsmote_label_rules[] = {"majority", "any", "all", NULL};

typedef struct {
    int32_t size;
    int32_t *rows;
    mlb_neighbors neighbors; /* by position in the bag; the indices are rows of the input */
    int32_t *unseeded;       /* with p: positions that have not had their turn in this cycle */
    int32_t unseeded_count;
} bag;

typedef struct {
    mlb_resampling *run;
    mlb_scaler scaler;
    mlb_ragged positives;
    bag *bags;
    int32_t bag_count;
    mlb_interpolator interpolator;
    int32_t *votes, *labels;
} mlsmote;

/* Distances keep the whole input's scaling. */
static mlb_status search_bag(mlb_context *context, void *shared, int64_t index)
{
    const mlsmote *self = shared;
    const mlb_matrix *features = &self->run->input->features;
    bag *own = &self->bags[index];
    int32_t k = mlb_arguments_integer(self->run->arguments, "k");
    mlb_status status = MLB_OK;
    mlb_matrix rows = {0};
    MLB_TRY(MLB_ALLOCATE(context, own->unseeded, own->size));
    MLB_TRY(mlb_matrix_begin(&rows, context, features->columns, features->starts, own->size));
    for (int32_t i = 0; i < own->size; i++) {
        own->unseeded[i] = i;
        MLB_TRY(mlb_matrix_append(&rows, context, mlb_matrix_row(features, own->rows[i])));
    }
    mlb_search search = {&self->scaler, &rows, NULL, MLB_MIN(k, own->size - 1), MLB_PATH_AUTO};
    MLB_TRY(mlb_neighbors_search(context, search, &own->neighbors));
    for (int64_t at = 0; at < (int64_t)own->size * search.k; at++)
        own->neighbors.indices[at] = own->rows[own->neighbors.indices[at]];
cleanup:
    mlb_matrix_clear(&rows);
    return status;
}

static mlb_status fill_bags(mlsmote *self)
{
    mlb_resampling *run = self->run;
    const mlb_dataset *input = run->input;
    mlb_status status = MLB_OK;
    mlb_minority minority = {0};
    MLB_TRY(mlb_minority_find(&minority, run));
    MLB_TRY(mlb_labels_rows_by_label(&input->targets.positives, run->context, &self->positives));
    MLB_TRY(MLB_ALLOCATE(run->context, self->bags, minority.count));
    for (int32_t l = 0; l < input->targets.positives.count; l++)
        if (minority.is_minority[l] && mlb_ragged_size(&self->positives, l) > 1)
            self->bags[self->bag_count++] = (bag){.size = mlb_ragged_size(&self->positives, l),
                                                  .rows = mlb_ragged_items(&self->positives, l)};
    run->why_unchanged = minority.count ? "no minority label has two rows" : MLB_NO_MINORITY;
    MLB_TRY(mlb_scaler_fit(&self->scaler, run->context, &input->features, input->schema,
                           mlb_scale_argument(run->arguments)));
    MLB_TRY(mlb_parallel_for(run->context, "Searching bags", self->bag_count, search_bag, self));
cleanup:
    mlb_minority_clear(&minority);
    return status;
}

/* Only the rows that know a label vote on it. One that the seed does not know stays unknown. */
static bool is_elected(const mlb_targets *targets, int32_t rule, int32_t label, int32_t votes,
                       int32_t seed, mlb_index_list neighbors)
{
    int32_t voters = 1 + neighbors.count;
    for (int32_t n = 0; mlb_targets_have_unknown(targets) && n < neighbors.count; n++)
        voters -= !mlb_targets_know(targets, neighbors.items[n], label);
    const int32_t needed[] = {
        [LABELS_MAJORITY] = voters / 2 + 1, [LABELS_ANY] = 1, [LABELS_ALL] = voters};
    return votes >= needed[rule] && mlb_targets_know(targets, seed, label);
}

static mlb_labelset vote_on_labels(const mlsmote *self, int32_t seed, const int32_t *neighbors,
                                   int32_t k)
{
    int32_t rule = mlb_arguments_integer(self->run->arguments, "labels"), seen = 0, count = 0;
    for (int32_t n = -1; n < k; n++) {
        mlb_labelset set =
            mlb_labels_row(&self->run->input->targets.positives, n < 0 ? seed : neighbors[n]);
        for (int32_t i = 0; i < set.count; i++)
            if (self->votes[set.items[i]]++ == 0)
                self->labels[seen++] = set.items[i];
    }
    for (int32_t i = 0; i < seen; i++) {
        int32_t label = self->labels[i];
        if (is_elected(&self->run->input->targets, rule, label, self->votes[label], seed,
                       (mlb_index_list){k, neighbors}))
            self->labels[count++] = label;
        self->votes[label] = 0;
    }
    mlb_sort_integers(self->labels, count);
    return (mlb_labelset){count, self->labels};
}

static mlb_status add_synthetic_row(mlsmote *self, const bag *own, int32_t position)
{
    mlb_resampling *run = self->run;
    mlb_random random = mlb_stream_open(run->stream, "synthetic row", run->origins.count);
    const int32_t *neighbors = mlb_neighbors_of(&own->neighbors, position);
    int32_t k = own->neighbors.k, seed = own->rows[position];
    int32_t other = neighbors[mlb_random_below(&random, k)];
    mlb_interpolate(&self->interpolator, seed, other, &random);
    mlb_interpolator_vote(&self->interpolator, neighbors, k);
    return mlb_resampling_add(
        run, (mlb_origin){.kind = MLB_SYNTHETIC, .parent = seed, .other = other},
        mlb_row_buffer_view(&self->interpolator.row), vote_on_labels(self, seed, neighbors, k));
}

static mlb_status seed_every_row(mlsmote *self)
{
    int64_t total = 0;
    for (int32_t b = 0; b < self->bag_count; b++)
        total += self->bags[b].size;
    MLB_CHECK(mlb_resampling_expect(self->run, total));
    for (int32_t b = 0; b < self->bag_count; b++)
        for (int32_t position = 0; position < self->bags[b].size; position++)
            MLB_CHECK(add_synthetic_row(self, &self->bags[b], position));
    return MLB_OK;
}

/* Within a bag seeds come in random order, and none comes again before all have. */
static mlb_status seed_within_budget(mlsmote *self)
{
    int64_t budget = mlb_resampling_budget(self->run);
    mlb_random random = mlb_stream_open(self->run->stream, "seeds", 0);
    MLB_CHECK(mlb_resampling_expect(self->run, budget));
    for (int64_t turn = 0; self->bag_count > 0 && turn < budget; turn++) {
        bag *own = &self->bags[turn % self->bag_count];
        if (own->unseeded_count == 0)
            own->unseeded_count = own->size;
        MLB_CHECK(add_synthetic_row(self, own,
                                    mlb_random_take(&random, own->unseeded, &own->unseeded_count)));
    }
    return MLB_OK;
}

static mlb_status run_mlsmote(mlb_resampling *run)
{
    mlb_status status = MLB_OK;
    mlsmote self = {.run = run};
    MLB_TRY(fill_bags(&self));
    MLB_TRY(mlb_interpolator_init(&self.interpolator, run->context, run->input));
    MLB_TRY(MLB_ALLOCATE(run->context, self.votes, run->input->targets.positives.count));
    MLB_TRY(MLB_ALLOCATE(run->context, self.labels, run->input->targets.positives.count));
    MLB_TRY(mlb_resampling_keep(run, NULL));
    MLB_TRY(mlb_arguments_get(run->arguments, "p")->given ? seed_within_budget(&self)
                                                          : seed_every_row(&self));
cleanup:
    for (int32_t b = 0; b < self.bag_count; b++) {
        mlb_neighbors_clear(&self.bags[b].neighbors);
        free(self.bags[b].unseeded);
    }
    mlb_scaler_clear(&self.scaler);
    mlb_ragged_clear(&self.positives);
    mlb_interpolator_clear(&self.interpolator);
    free(self.bags);
    free(self.votes);
    free(self.labels);
    return status;
}

static const mlb_parameter parameters[] = {MLB_MLSMOTE_PARAMETERS, {0}};

const mlb_resampler mlb_mlsmote = {
    .descriptor = {.name = "mlsmote",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "makes synthetic rows between rows of the same minority label",
                   .citation =
                       "Charte, Rivera, del Jesus and Herrera (2015), MLSMOTE: Approaching "
                       "imbalanced multilabel learning through synthetic instance generation",
                   .parameters = parameters},
    .run = run_mlsmote,
};
