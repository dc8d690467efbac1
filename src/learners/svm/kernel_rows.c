#include "learners/svm/kernel_rows.h"

#include <math.h>

#include "core/memory.h"

typedef struct mlb_open_rows open_rows;

enum { MOST_ROWS_TO_COPY = 96, MOST_LABELS_IN_KEY = 63, FLOATS_IN_CACHE_LINE = 16 };

static void close_rows(open_rows *self)
{
    if (self->workspace.gram)
        mlb_gram_workspace_clear(&self->workspace);
    if (self->labels.points) {
        mlb_gram_workspace_clear(&self->label_workspace);
        mlb_gram_clear(&self->labels);
        mlb_column_mask_clear(&self->label_column_mask);
        free(self->known_labels);
        free(self->base);
    }
    *self = (open_rows){0};
}

static mlb_status open_labels(open_rows *self, mlb_context *context, const mlb_points *labels,
                              int32_t known)
{
    const mlb_kernel_table *table = self->table;
    self->labels = (mlb_gram){.points = labels,
                              .members = table->rows,
                              .count = table->count,
                              .form = MLB_GRAM_BITS,
                              .term = mlb_kernel_term(table->source->function.type)};
    MLB_CHECK(MLB_ALLOCATE(context, self->known_labels, labels->width));
    for (int32_t l = 0; l < known; l++)
        self->known_labels[l] = true;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->base, self->length));
    MLB_CHECK(mlb_gram_pack(&self->labels, context));
    MLB_CHECK(
        mlb_column_mask_init(&self->label_column_mask, context, &self->labels, self->known_labels));
    return mlb_gram_workspace_init(&self->label_workspace, context, &self->labels,
                                   &table->source->kernels);
}

static mlb_status place_small_arrays(mlb_kernel_rows *self, mlb_context *context)
{
    open_rows *open = &self->open;
    int64_t length = open->length;
    if (self->longest < length) {
        free(self->small_arrays);
        self->longest = 0;
        MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->small_arrays, 4 * length));
        self->longest = length;
    }
    MLB_ZERO(self->small_arrays, 4 * length);
    open->diagonal = (float *)self->small_arrays;
    open->slot_of = (int32_t *)(self->small_arrays + length);
    open->row_in = open->slot_of + length;
    open->wanted_again = open->row_in + length;
    return MLB_OK;
}

static void find_diagonal(open_rows *self)
{
    const mlb_kernel_table *table = self->table;
    const mlb_kernel_source *source = table->source;
    if (source->function.type == MLB_RBF) {
        for (int64_t r = 0, length = self->length; r < length; r++)
            self->diagonal[r] = 1;
        return;
    }
    for (int32_t r = 0; r < table->count; r++) {
        double length =
            mlb_vector_squared_length(mlb_points_get(source->points, table->rows[r]), table->keep);
        if (self->known_labels)
            length +=
                mlb_vector_squared_length(mlb_gram_member(&self->labels, r), self->known_labels);
        self->diagonal[r] = (float)length;
    }
    source->kernels.apply(source->function, self->diagonal, self->length);
}

static mlb_status make_room(mlb_kernel_rows *self, mlb_context *context, int64_t cells)
{
    if (self->room >= cells)
        return MLB_OK;
    free(self->memory);
    self->room = 0;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->memory, cells));
    self->room = cells;
    return MLB_OK;
}

/* A small problem needs most of its rows, and they come from memory sooner together. */
static mlb_status copy_whole(mlb_kernel_rows *self, mlb_context *context)
{
    MLB_CHECK(make_room(self, context, (self->open.table->count + 1) * self->open.length));
    mlb_kernel_table_copy_runs(self->open.table, self->memory);
    self->open.whole = self->memory;
    return MLB_OK;
}

static mlb_status open_cache(mlb_kernel_rows *self, mlb_context *context)
{
    open_rows *open = &self->open;
    int32_t count = open->table->count;
    double fitting = self->budget / sizeof(float) / (double)open->length;
    if (open->known_labels)
        open->label_slots = fitting > 8 * MLB_MOST_LABEL_ROWS ? MLB_MOST_LABEL_ROWS : 1;
    open->slots = (int32_t)MLB_MAX(2, MLB_MIN(count, fitting - open->label_slots));
    MLB_CHECK(make_room(self, context, (open->slots + open->label_slots) * open->length));
    open->label_rows = self->memory + open->slots * open->length;
    open->newest = -1;
    return open->table->matrix ? MLB_OK
                               : mlb_kernel_table_workspace(open->table, context, &open->workspace);
}

mlb_status mlb_kernel_rows_open(mlb_kernel_rows *self, mlb_context *context,
                                const mlb_kernel_table *table, const mlb_points *labels,
                                int32_t known)
{
    close_rows(&self->open);
    self->open.table = table;
    self->open.length = mlb_padded_length(table->count);
    if (labels)
        MLB_CHECK(open_labels(&self->open, context, labels, known));
    MLB_CHECK(place_small_arrays(self, context));
    find_diagonal(&self->open);
    if (!labels && !table->matrix && table->first_run > 0 && table->count <= MOST_ROWS_TO_COPY)
        return copy_whole(self, context);
    self->open.whole = labels ? NULL : table->matrix;
    return self->open.whole ? MLB_OK : open_cache(self, context);
}

/* A bit for each known label that is on, below a top bit. 0 if one of them has no bit. */
static uint64_t labelset_key(mlb_vector labels, const bool *known)
{
    uint64_t key = UINT64_C(1) << MOST_LABELS_IN_KEY;
    for (int32_t e = 0; e < labels.count; e++) {
        if (!known[labels.columns[e]])
            continue;
        if (labels.columns[e] >= MOST_LABELS_IN_KEY)
            return 0;
        key |= UINT64_C(1) << labels.columns[e];
    }
    return key;
}

/* The labels' own kernel values or, if the table holds products, their products. */
static const float *label_row(open_rows *self, int32_t row)
{
    const mlb_kernel_source *source = self->table->source;
    mlb_vector labels = mlb_gram_member(&self->labels, row);
    uint64_t key = labelset_key(labels, self->known_labels);
    int64_t slot = (int64_t)(key % (uint64_t)self->label_slots);
    float *values = self->label_rows + slot * self->length;
    if (key && self->label_row_keys[slot] == key)
        return values;
    self->label_row_keys[slot] = key;
    mlb_gram_workspace_measure(&self->label_workspace, &self->label_column_mask, &labels, 1,
                               values);
    if (!source->plain_products)
        source->kernels.apply(source->function, values, self->length);
    return values;
}

/* Squared distances add, so an RBF kernel is multiplied by the labels' own; products just add. */
static void compute_chained(open_rows *self, int32_t row, float *restrict out)
{
    const mlb_kernel_table *table = self->table;
    const mlb_kernel_source *source = table->source;
    int64_t length = self->length;
    const float *base = table->matrix ? table->matrix + row * length : self->base;
    if (!table->matrix)
        mlb_kernel_table_compute(table, &self->workspace, row, 1, self->base);
    for (int64_t at = 0; at < length; at += FLOATS_IN_CACHE_LINE)
        __builtin_prefetch(base + at);
    const float *labels = label_row(self, row);
    if (!source->plain_products) {
        for (int64_t at = 0; at < length; at++)
            out[at] = labels[at] * base[at];
        return;
    }
    for (int64_t at = 0; at < length; at++)
        out[at] = labels[at] + base[at];
    source->kernels.apply(source->function, out, length);
}

/* Clock replacement: a row that was used since the hand last passed stays for one more turn. */
static int32_t free_a_slot(open_rows *self)
{
    for (;;) {
        int32_t slot = self->hand;
        self->hand = slot + 1 < self->slots ? slot + 1 : 0;
        bool spared = self->wanted_again[slot] || slot == self->newest;
        self->wanted_again[slot] = false;
        if (spared)
            continue;
        if (self->row_in[slot])
            self->slot_of[self->row_in[slot] - 1] = 0;
        return slot;
    }
}

const float *mlb_cached_kernel_row(mlb_kernel_rows *self, int32_t row)
{
    open_rows *open = &self->open;
    bool cached = open->slot_of[row] != 0;
    int32_t slot = cached ? open->slot_of[row] - 1 : free_a_slot(open);
    float *values = self->memory + slot * open->length;
    open->newest = slot;
    open->wanted_again[slot] = cached;
    if (cached)
        return values;
    open->slot_of[row] = slot + 1;
    open->row_in[slot] = row + 1;
    if (open->known_labels)
        compute_chained(open, row, values);
    else
        mlb_kernel_table_compute(open->table, &open->workspace, row, 1, values);
    return values;
}

void mlb_kernel_rows_clear(mlb_kernel_rows *self)
{
    close_rows(&self->open);
    free(self->memory);
    free(self->small_arrays);
}
