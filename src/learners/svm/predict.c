/* Scores a block of queries with every machine, computing each kernel value once. A query has a
 * lane to itself throughout, so its scores do not depend on the others. */
#include "learners/svm/predict.h"

#include <float.h>

#include "core/memory.h"
#include "learners/block_predictor.h"

enum { BLOCK = MLB_QUERY_BLOCK };

typedef struct {
    const mlb_machines *machines;
    mlb_kernels kernels;
    mlb_gram_workspace workspace;
    mlb_encoded_row encoded[MLB_QUERY_BLOCK];
    mlb_vector queries[MLB_QUERY_BLOCK];
    int32_t query_count;
    const mlb_member *member;
    const mlb_column_mask *measured; /* that `values` was filled with, or NULL */
    float *strip;
    /* A line of MLB_QUERY_BLOCK per support vector: */
    float *values;
    float *label_terms, *gathered; /* for chains */
    float labels_on[MLB_QUERY_BLOCK];
} svm_predictor;

static mlb_column_mask *column_mask_of(const mlb_machines *self, int32_t member)
{
    int32_t first_whole = 0;
    while (!self->columns[member] && self->columns[first_whole])
        first_whole++;
    return &self->column_masks[self->columns[member] ? member : first_whole];
}

mlb_status mlb_machines_index(mlb_machines *self, mlb_context *context)
{
    self->gram = (mlb_gram){.points = &self->support,
                            .count = self->support.count,
                            .form = mlb_gram_choose(&self->support, false),
                            .term = mlb_kernel_term(self->function.type)};
    MLB_CHECK(mlb_gram_pack(&self->gram, context));
    MLB_CHECK(MLB_ALLOCATE(context, self->column_masks, self->members->count));
    for (int32_t v = 0; v < self->members->count; v++)
        if (column_mask_of(self, v) == &self->column_masks[v])
            MLB_CHECK(mlb_column_mask_init(&self->column_masks[v], context, &self->gram,
                                           self->columns[v]));
    return mlb_labels_rows_by_label(&self->support_labels, context, &self->support_by_label);
}

static mlb_status open_predictor(void *predictor, mlb_context *context, const void *state)
{
    svm_predictor *self = predictor;
    const mlb_machines *machines = self->machines = state;
    int64_t cells = mlb_padded_length(machines->support.count) * BLOCK;
    MLB_CHECK(mlb_kernels_choose(context, &self->kernels));
    MLB_CHECK(mlb_gram_workspace_init(&self->workspace, context, &machines->gram,
                                      &self->kernels.learning));
    for (int32_t q = 0; q < BLOCK; q++)
        MLB_CHECK(mlb_encoded_row_init(&self->encoded[q], context, &machines->encoder));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->strip, cells));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->values, cells));
    MLB_ZERO(self->strip, cells);
    if (!mlb_members_chained(machines->members))
        return MLB_OK;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->label_terms, cells));
    return MLB_ALLOCATE_ALIGNED(context, self->gathered, cells);
}

static void set_queries(void *predictor, const mlb_matrix *queries, int32_t first, int32_t count)
{
    svm_predictor *self = predictor;
    self->query_count = count;
    self->measured = NULL;
    for (int32_t q = 0; q < count; q++)
        self->queries[q] = mlb_encode_vector(&self->encoded[q], &self->machines->encoder,
                                             mlb_matrix_row(queries, first + q));
}

static void measure(svm_predictor *self, const mlb_column_mask *column_mask)
{
    const mlb_machines *machines = self->machines;
    int64_t count = machines->support.count, stride = mlb_padded_length(machines->support.count);
    for (int32_t q = 0; q < self->query_count; q += MLB_GRAM_STRIP)
        mlb_gram_workspace_measure(&self->workspace, column_mask, self->queries + q,
                                   MLB_MIN(MLB_GRAM_STRIP, self->query_count - q),
                                   self->strip + q * stride);
    float excess[BLOCK] = {0};
    for (int32_t q = 0; q < self->query_count && machines->function.type == MLB_RBF; q++)
        excess[q] = mlb_unseen_distance(&self->encoded[q], column_mask->keep);
    const float *restrict strip = self->strip;
    float *restrict values = self->values;
    for (int64_t vector = 0; vector < count; vector++)
        for (int32_t q = 0; q < BLOCK; q++)
            values[vector * BLOCK + q] = strip[q * stride + vector] + excess[q];
    if (!self->label_terms)
        self->kernels.learning.apply(machines->function, values, count * BLOCK);
    self->measured = column_mask;
}

static void set_member(void *predictor, int32_t member)
{
    svm_predictor *self = predictor;
    self->member = &self->machines->members->items[member];
    if (self->measured != column_mask_of(self->machines, member))
        measure(self, column_mask_of(self->machines, member));
    if (self->label_terms) {
        MLB_ZERO(self->label_terms, (int64_t)self->machines->support.count * BLOCK);
        MLB_ZERO(self->labels_on, BLOCK);
    }
}

static void gather_with_labels(svm_predictor *self, const mlb_machine *machine)
{
    self->kernels.learning.gather_sums(self->values, self->label_terms, self->labels_on,
                                       machine->vectors, machine->count, self->gathered);
    self->kernels.learning.apply(self->machines->function, self->gathered,
                                 (int64_t)machine->count * BLOCK);
}

static void score(void *predictor, int32_t problem, double *out)
{
    svm_predictor *self = predictor;
    const mlb_machine *machine = &self->machines->items[self->member->first_model + problem];
    if (self->label_terms) {
        gather_with_labels(self, machine);
        self->kernels.learning.weigh(self->gathered, NULL, machine->weights, machine->count, out);
    } else {
        self->kernels.learning.weigh(self->values, machine->vectors, machine->weights,
                                     machine->count, out);
    }
    for (int32_t q = 0; q < self->query_count; q++)
        out[q] = mlb_sigmoid_apply(machine->sigmoid, out[q] + machine->bias);
}

/* For a query's d and a vector's y, both 0 or 1, the squared distance is d + y (1 - 2 d) and the
 * product y d. So only the vectors that have the label need a visit. */
static void add_decisions(void *predictor, int32_t problem, const bool *on)
{
    svm_predictor *self = predictor;
    const mlb_ragged *with_label = &self->machines->support_by_label;
    int32_t label = self->member->chain[problem];
    bool distances = self->machines->function.type == MLB_RBF;
    float change[BLOCK] = {0};
    for (int32_t q = 0; q < self->query_count; q++) {
        change[q] = (float)(distances ? 1 - 2 * on[q] : on[q]);
        self->labels_on[q] += (float)(distances && on[q]);
    }
    self->kernels.learning.add_to_lines(self->label_terms, mlb_ragged_items(with_label, label),
                                        mlb_ragged_size(with_label, label), change);
}

static void close_predictor(void *predictor)
{
    svm_predictor *self = predictor;
    mlb_gram_workspace_clear(&self->workspace);
    for (int32_t q = 0; q < BLOCK; q++)
        mlb_encoded_row_clear(&self->encoded[q]);
    free(self->strip);
    free(self->values);
    free(self->label_terms);
    free(self->gathered);
}

mlb_status mlb_svm_predict_many(const void *state, mlb_context *context, const mlb_matrix *queries,
                                mlb_listener listener)
{
    static const mlb_block_predictor methods = {
        sizeof(svm_predictor), open_predictor, set_queries, set_member, score,
        add_decisions,         close_predictor};
    return mlb_predict_in_blocks(&methods, context, state, ((const mlb_machines *)state)->members,
                                 queries, listener);
}

/* To the block predictor, each class of each problem is a problem whose score is its wins. */
typedef struct {
    const mlb_machines *machines;
    int32_t classes;
} pair_machines;

typedef struct {
    svm_predictor svm; /* first, so that its functions serve */
    int32_t classes;
    double (*wins)[BLOCK]; /* per class of the current problem */
} win_counter;

static mlb_status open_counter(void *predictor, mlb_context *context, const void *state)
{
    win_counter *self = predictor;
    const pair_machines *pairs = state;
    self->classes = pairs->classes;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->wins, self->classes));
    return open_predictor(&self->svm, context, pairs->machines);
}

static void count_wins(win_counter *self, int64_t problem)
{
    const svm_predictor *svm = &self->svm;
    const mlb_machine *machine = svm->machines->items + svm->member->first_model +
                                 problem * self->classes * (self->classes - 1) / 2;
    for (int32_t second = 0; second < self->classes; second++) {
        double own[BLOCK] = {0}, sums[BLOCK];
        for (int32_t first = 0; first < second; first++, machine++) {
            svm->kernels.learning.weigh(svm->values, machine->vectors, machine->weights,
                                        machine->count, sums);
            double *restrict other = self->wins[first], bias = machine->bias;
            for (int32_t q = 0; q < BLOCK; q++) {
                double lost = sums[q] + bias > DBL_EPSILON ? 1 : 0;
                other[q] += lost;
                own[q] += 1 - lost;
            }
        }
        MLB_COPY(self->wins[second], own, BLOCK);
    }
}

static void score_wins(void *predictor, int32_t problem_and_class, double *out)
{
    win_counter *self = predictor;
    if (problem_and_class % self->classes == 0)
        count_wins(self, problem_and_class / self->classes);
    MLB_COPY(out, self->wins[problem_and_class % self->classes], BLOCK);
}

static void close_counter(void *predictor)
{
    win_counter *self = predictor;
    close_predictor(&self->svm);
    free(self->wins);
}

mlb_status mlb_svm_count_wins(const void *state, mlb_context *context, const mlb_members *members,
                              const mlb_matrix *queries, mlb_listener listener)
{
    static const mlb_block_predictor methods = {sizeof(win_counter), open_counter, set_queries,
                                                set_member,          score_wins,   NULL,
                                                close_counter};
    mlb_members by_class = {.count = members->count};
    MLB_CHECK(MLB_ALLOCATE(context, by_class.items, members->count));
    for (int32_t m = 0; m < members->count; m++)
        by_class.items[m].problems = members->items[m].problems * members->classes;
    mlb_status status = mlb_predict_in_blocks(
        &methods, context, &(pair_machines){state, members->classes}, &by_class, queries, listener);
    free(by_class.items);
    return status;
}
