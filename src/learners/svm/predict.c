/* Scores a block of queries with every machine, computing each kernel value once. A query has a
 * lane to itself throughout, so its scores do not depend on the others. */
#include "core/memory.h"
#include "learners/svm/svm.h"

enum { BLOCK = MLB_QUERY_BLOCK };

static mlb_lens *lens_of(const mlb_machines *self, int32_t view)
{
    int32_t first_whole = 0;
    while (!self->axes[view] && self->axes[first_whole])
        first_whole++;
    return &self->lenses[self->axes[view] ? view : first_whole];
}

mlb_status mlb_machines_index(mlb_machines *self, mlb_context *context)
{
    self->gram = (mlb_gram){.points = &self->support,
                            .count = self->support.count,
                            .form = mlb_gram_choose(&self->support, false),
                            .products = self->function.type != MLB_RBF};
    MLB_CHECK(mlb_gram_pack(&self->gram, context));
    MLB_CHECK(MLB_ALLOCATE(context, self->lenses, self->views->count));
    for (int32_t v = 0; v < self->views->count; v++)
        if (lens_of(self, v) == &self->lenses[v])
            MLB_CHECK(mlb_lens_init(&self->lenses[v], context, &self->gram, self->axes[v]));
    return mlb_labels_rows_by_label(&self->support_labels, context, &self->support_by_label);
}

mlb_status mlb_svm_open(void *reader, mlb_context *context, const void *state)
{
    mlb_svm_reader *self = reader;
    const mlb_machines *machines = self->machines = state;
    int64_t cells = mlb_padded_length(machines->support.count) * BLOCK;
    MLB_CHECK(mlb_kernels_choose(context, &self->kernels));
    MLB_CHECK(mlb_gauge_init(&self->gauge, context, &machines->gram, &self->kernels.learning));
    for (int32_t q = 0; q < BLOCK; q++)
        MLB_CHECK(mlb_placement_init(&self->placements[q], context, &machines->frame));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->strip, cells));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->values, cells));
    MLB_ZERO(self->strip, cells);
    if (!mlb_views_chained(machines->views))
        return MLB_OK;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->label_terms, cells));
    return MLB_ALLOCATE_ALIGNED(context, self->gathered, cells);
}

void mlb_svm_load(void *reader, const mlb_matrix *queries, int32_t first, int32_t count)
{
    mlb_svm_reader *self = reader;
    self->query_count = count;
    self->measured = NULL;
    for (int32_t q = 0; q < count; q++)
        self->queries[q] = mlb_placement_set(&self->placements[q], &self->machines->frame,
                                             mlb_matrix_row(queries, first + q));
}

static void measure(mlb_svm_reader *self, const mlb_lens *lens)
{
    const mlb_machines *machines = self->machines;
    int64_t count = machines->support.count, stride = mlb_padded_length(machines->support.count);
    for (int32_t q = 0; q < self->query_count; q += MLB_GRAM_STRIP)
        mlb_gauge_measure(&self->gauge, lens, self->queries + q,
                          MLB_MIN(MLB_GRAM_STRIP, self->query_count - q), self->strip + q * stride);
    float excess[BLOCK] = {0};
    for (int32_t q = 0; q < self->query_count && machines->function.type == MLB_RBF; q++)
        excess[q] = mlb_placement_excess(&self->placements[q], lens->keep);
    const float *restrict strip = self->strip;
    float *restrict values = self->values;
    for (int64_t vector = 0; vector < count; vector++)
        for (int32_t q = 0; q < BLOCK; q++)
            values[vector * BLOCK + q] = strip[q * stride + vector] + excess[q];
    if (!self->label_terms)
        self->kernels.learning.apply(machines->function, values, NULL, count * BLOCK);
    self->measured = lens;
}

void mlb_svm_begin(void *reader, int32_t view)
{
    mlb_svm_reader *self = reader;
    self->view = &self->machines->views->items[view];
    if (self->measured != lens_of(self->machines, view))
        measure(self, lens_of(self->machines, view));
    if (self->label_terms) {
        MLB_ZERO(self->label_terms, (int64_t)self->machines->support.count * BLOCK);
        MLB_ZERO(self->labels_on, BLOCK);
    }
}

static void gather_with_labels(mlb_svm_reader *self, const mlb_machine *machine)
{
    const float *restrict values = self->values, *restrict terms = self->label_terms;
    const float *restrict labels_on = self->labels_on;
    float *restrict gathered = self->gathered;
    for (int64_t v = 0; v < machine->count; v++) {
        int64_t line = (int64_t)machine->vectors[v] * BLOCK;
        for (int32_t q = 0; q < BLOCK; q++)
            gathered[v * BLOCK + q] = values[line + q] + (terms[line + q] + labels_on[q]);
    }
    self->kernels.learning.apply(self->machines->function, gathered, NULL,
                                 (int64_t)machine->count * BLOCK);
}

void mlb_svm_score(void *reader, int32_t problem, double *out)
{
    mlb_svm_reader *self = reader;
    const mlb_machine *machine = &self->machines->items[self->view->first_model + problem];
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
void mlb_svm_reveal(void *reader, int32_t problem, const bool *on)
{
    mlb_svm_reader *self = reader;
    const mlb_groups *holders = &self->machines->support_by_label;
    int32_t label = self->view->chain[problem];
    bool distances = self->machines->function.type == MLB_RBF;
    float change[BLOCK] = {0};
    for (int32_t q = 0; q < self->query_count; q++) {
        change[q] = (float)(distances ? 1 - 2 * on[q] : on[q]);
        self->labels_on[q] += (float)(distances && on[q]);
    }
    for (int32_t h = 0; h < mlb_group_size(holders, label); h++) {
        float *line = self->label_terms + (int64_t)mlb_group_members(holders, label)[h] * BLOCK;
        for (int32_t q = 0; q < BLOCK; q++)
            line[q] += change[q];
    }
}

void mlb_svm_close(void *reader)
{
    mlb_svm_reader *self = reader;
    mlb_gauge_clear(&self->gauge);
    for (int32_t q = 0; q < BLOCK; q++)
        mlb_placement_clear(&self->placements[q]);
    free(self->strip);
    free(self->values);
    free(self->label_terms);
    free(self->gathered);
}
