#include "learners/svm/kernel_table.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/sort.h"

/* With fewer columns, a value is computed as quickly as it is copied. */
enum { FILL_GRAIN = 4 * MLB_GRAM_PANEL, FEWEST_COLUMNS_TO_MIRROR = 48 };
enum { CHUNK = MLB_CACHE_LINE / sizeof(float) };

static mlb_status find_places(mlb_kernel_table *self, mlb_context *context)
{
    const mlb_kernel_table *parent = self->parent;
    bool has_all_rows = parent->count == self->source->points->count;
    MLB_CHECK(MLB_RESERVE(context, self->places, self->place_capacity, self->count + 1));
    const int32_t *rows = self->rows, *place_of = parent->place_of;
    int32_t *places = self->places, count = self->count, breaks = 0, last_break = count;
    for (int32_t r = 0; r < count; r++) {
        places[r] = place_of       ? place_of[rows[r]]
                    : has_all_rows ? rows[r]
                                   : mlb_find_sorted(parent->rows, parent->count, rows[r]);
        if (r > 0 && places[r] != places[r - 1] + 1) {
            breaks++;
            last_break = r;
        }
    }
    self->first_run = breaks <= 1 ? last_break : 0;
    return MLB_OK;
}

mlb_status mlb_kernel_table_open(mlb_kernel_table *self, mlb_context *context)
{
    const mlb_kernel_source *source = self->source;
    while (self->parent && !(self->parent->matrix && self->parent->keep == self->keep))
        self->parent = self->parent->parent;
    if (self->parent)
        return find_places(self, context);
    self->gram = (mlb_gram){.points = source->points,
                            .members = self->rows,
                            .count = self->count,
                            .form = source->form,
                            .term = mlb_kernel_term(source->function.type)};
    MLB_CHECK(mlb_gram_pack(&self->gram, context));
    return mlb_column_mask_init(&self->column_mask, context, &self->gram, self->keep);
}

mlb_status mlb_kernel_table_reopen(mlb_kernel_table *self, mlb_context *context,
                                   const mlb_kernel_table *parent, mlb_index_list rows)
{
    if (!self->parent || self->matrix)
        mlb_kernel_table_clear(self);
    self->source = parent->source;
    self->parent = parent;
    self->rows = rows.items;
    self->count = rows.count;
    self->keep = parent->keep;
    return mlb_kernel_table_open(self, context);
}

mlb_status mlb_kernel_table_workspace(const mlb_kernel_table *self, mlb_context *context,
                                      mlb_gram_workspace *out)
{
    return self->parent
               ? MLB_OK
               : mlb_gram_workspace_init(out, context, &self->gram, &self->source->kernels);
}

static void read_parent(const mlb_kernel_table *self, int32_t row, float *out)
{
    const float *from =
        self->parent->matrix + self->places[row] * mlb_padded_length(self->parent->count);
    int32_t count = self->count, run = self->first_run;
    MLB_ZERO(out + mlb_padded_length(count) - MLB_GRAM_PANEL, MLB_GRAM_PANEL);
    if (run == 0) {
        for (int32_t r = 0; r < count; r++)
            out[r] = from[self->places[r]];
        return;
    }
    MLB_COPY(out, from + self->places[0], run);
    if (run < count)
        MLB_COPY(out + run, from + self->places[run], count - run);
}

/* In whole chunks, since a copy of any length costs more than a short row's values. What passes
 * the end of a run is overwritten by the next, by the padding or by the next row. */
void mlb_kernel_table_copy_runs(const mlb_kernel_table *self, float *out)
{
    const float *matrix = self->parent->matrix;
    const int32_t *places = self->places;
    int64_t count = self->count, run = self->first_run, length = mlb_padded_length(self->count),
            stride = mlb_padded_length(self->parent->count), first = places[0],
            second = places[MLB_MIN(run, count - 1)];
    for (int64_t row = 0; row < count; row++, out += length) {
        const float *from = matrix + places[row] * stride;
        for (int64_t at = 0; at < run; at += CHUNK)
            memcpy(out + at, from + first + at, MLB_CACHE_LINE);
        for (int64_t at = 0; run + at < count; at += CHUNK)
            memcpy(out + run + at, from + second + at, MLB_CACHE_LINE);
        for (int64_t at = count; at < length; at += CHUNK)
            memset(out + at, 0, MLB_CACHE_LINE);
    }
}

void mlb_kernel_table_compute(const mlb_kernel_table *self, mlb_gram_workspace *workspace,
                              int32_t first, int32_t count, float *out)
{
    int64_t stride = mlb_padded_length(self->count);
    if (self->parent) {
        for (int32_t r = 0; r < count; r++)
            read_parent(self, first + r, out + r * stride);
        return;
    }
    mlb_vector queries[MLB_GRAM_STRIP];
    for (int32_t r = 0; r < count; r++)
        queries[r] = mlb_gram_member(&self->gram, first + r);
    mlb_gram_workspace_measure(workspace, &self->column_mask, queries, count, out);
    if (!self->source->plain_products)
        self->source->kernels.apply(self->source->function, out, count * stride);
}

static mlb_status fill_range(mlb_context *context, void *table, int32_t first, int32_t end)
{
    const mlb_kernel_table *self = table;
    mlb_gram_workspace workspace = {0};
    mlb_status status = mlb_kernel_table_workspace(self, context, &workspace);
    for (int32_t row = first; row < end && status == MLB_OK; row += MLB_GRAM_STRIP)
        mlb_kernel_table_compute(self, &workspace, row, MLB_MIN(MLB_GRAM_STRIP, end - row),
                                 self->matrix + row * mlb_padded_length(self->count));
    mlb_gram_workspace_clear(&workspace);
    return status;
}

/* Copies a panel's rows, which are `width` long, into the matrix, and mirrors them. */
static void place_panel(const mlb_kernel_table *self, int64_t first, int64_t count,
                        const float *restrict panel, int64_t width)
{
    int64_t stride = mlb_padded_length(self->count);
    for (int64_t r = 0; r < count; r++)
        MLB_COPY(self->matrix + (first + r) * stride, panel + r * width, width);
    for (int64_t column = 0; column < first; column++) {
        float *restrict mirrored = self->matrix + column * stride + first;
        for (int64_t r = 0; r < count; r++)
            mirrored[r] = panel[r * width + column];
        for (int64_t r = count; r < MLB_GRAM_PANEL; r++)
            mirrored[r] = 0;
    }
}

/* The same from the lower triangle: each panel of rows is measured against those up to its end. */
static mlb_status fill_triangle(mlb_context *context, void *table, int32_t first, int32_t end)
{
    const mlb_kernel_table *self = table;
    mlb_kernel_table leading = *self;
    mlb_gram_workspace workspace = {0};
    mlb_status status = MLB_OK;
    float *panel = NULL;
    MLB_TRY(mlb_kernel_table_workspace(&leading, context, &workspace));
    MLB_TRY(MLB_ALLOCATE_ALIGNED(context, panel, MLB_GRAM_PANEL * mlb_padded_length(end)));
    for (; first < end; first = leading.count) {
        leading.count = leading.gram.count = MLB_MIN(first + MLB_GRAM_PANEL, end);
        int64_t width = mlb_padded_length(leading.count);
        for (int32_t row = first; row < leading.count; row += MLB_GRAM_STRIP)
            mlb_kernel_table_compute(&leading, &workspace, row,
                                     MLB_MIN(MLB_GRAM_STRIP, leading.count - row),
                                     panel + (row - first) * width);
        place_panel(self, first, leading.count - first, panel, width);
    }
cleanup:
    mlb_gram_workspace_clear(&workspace);
    free(panel);
    return status;
}

mlb_status mlb_kernel_table_fill(mlb_kernel_table *self, mlb_context *context, double *budget)
{
    int64_t cells = self->count * mlb_padded_length(self->count);
    if (!self->matrix && (double)cells * sizeof(float) > *budget)
        return MLB_OK;
    *budget = MLB_MAX(0, *budget - (double)cells * sizeof(float));
    if (self->matrix)
        return MLB_OK;
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->matrix, cells + CHUNK));
    bool halves = !self->parent && self->gram.form == MLB_GRAM_DENSE &&
                  self->column_mask.used_count >= FEWEST_COLUMNS_TO_MIRROR;
    return mlb_parallel_ranges(context, "Computing the kernel", self->count, FILL_GRAIN,
                               halves ? fill_triangle : fill_range, self);
}

void mlb_kernel_table_clear(mlb_kernel_table *self)
{
    free(self->places);
    free(self->matrix);
    mlb_gram_clear(&self->gram);
    mlb_column_mask_clear(&self->column_mask);
    *self = (mlb_kernel_table){0};
}
