/* Keeps k features. Each label orders the features by the size of their correlation with it, on the
 * rows that know it. Every label's first feature is kept, then every label's second, and so on, so
 * that rare labels get theirs too. Within a round, larger correlations go first. A nominal feature
 * has the largest correlation of any of its values. */
#include "core/memory.h"
#include "core/sort.h"
#include "data/scaler.h"
#include "transforms/transform.h"

typedef struct {
    bool *kept;        /* per input feature */
    int32_t *place_of; /* the same, as a place in the output, or -1 */
} selection;

/* Weighted sums over some rows. A slot is a numeric feature, or one value of a nominal feature. */
typedef struct {
    double weight, *sums, *squares;
} moments;

typedef struct {
    int32_t feature, round;
    double correlation;
} candidate;

typedef struct {
    const mlb_dataset *data;
    mlb_scaler scaler;
    int64_t *first_slot; /* per feature, and one past the last */
    double *origins;     /* the mean of a feature without zeros, so that no digits are lost */
    moments all, unknown, on;
    double *correlations, *scratch;
    candidate *best, *order; /* per feature: over all labels; for the label in hand */
} selecting;

static mlb_status moments_init(moments *self, mlb_context *context, int64_t slots)
{
    MLB_CHECK(MLB_ALLOCATE(context, self->sums, 2 * slots));
    self->squares = self->sums + slots;
    return MLB_OK;
}

/* Value 0 of a nominal feature is not stored in sparse rows. Its slot counts the other values,
 * which changes only the correlation's sign. */
static void add_row(const selecting *self, int32_t r, moments *to)
{
    mlb_row row = mlb_matrix_row(&self->data->features, r);
    double weight = mlb_targets_weight(&self->data->targets, r);
    to->weight += weight;
    for (int32_t e = 0; e < row.count; e++) {
        int32_t f = mlb_row_column(row, e);
        double value = mlb_scaler_filled(&self->scaler, f, row.values[e]);
        int64_t slot = self->first_slot[f];
        if (value == 0 && self->origins[f] == 0)
            continue;
        if (mlb_scaler_is_nominal(&self->scaler, f)) {
            to->sums[slot + (int64_t)value] += weight;
            to->squares[slot + (int64_t)value] += weight;
            value = 1;
        } else {
            value = (value - self->origins[f]) / self->scaler.divisor[f];
        }
        to->sums[slot] += weight * value;
        to->squares[slot] += weight * value * value;
    }
}

static void sum_rows(const selecting *self, mlb_index_list rows, moments *out)
{
    out->weight = 0;
    MLB_ZERO(out->sums, 2 * self->first_slot[self->scaler.columns]);
    for (int32_t r = 0; r < rows.count; r++)
        add_row(self, rows.items[r], out);
}

/* Rounded, so that the order of summing cannot break a tie. */
static double correlation_of(const selecting *self, int64_t slot)
{
    double n = self->all.weight - self->unknown.weight, share = self->on.weight / n;
    double mean = (self->all.sums[slot] - self->unknown.sums[slot]) / n,
           square = (self->all.squares[slot] - self->unknown.squares[slot]) / n;
    double variance = square - mean * mean, spread = variance * share * (1 - share);
    if (!(variance > 1e-12 * self->all.squares[slot] / n && spread > 0 && share < 1 - 1e-12))
        return 0;
    return round(1e9 * fabs(self->on.sums[slot] / n - mean * share) / sqrt(spread)) / 1e9;
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    if (x->round != y->round)
        return x->round < y->round ? -1 : 1;
    if (x->correlation != y->correlation)
        return x->correlation > y->correlation ? -1 : 1;
    return x->feature - y->feature;
}

/* Only a label's first k features can be kept, so only those are sorted. */
static void order_for_label(selecting *self, int32_t k)
{
    int32_t features = self->scaler.columns, count = 0;
    for (int32_t f = 0; f < features; f++) {
        self->correlations[f] = 0;
        for (int64_t slot = self->first_slot[f]; slot < self->first_slot[f + 1]; slot++)
            self->correlations[f] = fmax(self->correlations[f], correlation_of(self, slot));
    }
    MLB_COPY(self->scratch, self->correlations, features);
    double least = mlb_select_real(self->scratch, features, features - k);
    for (int32_t f = 0; f < features; f++)
        if (self->correlations[f] >= least && self->correlations[f] > 0)
            self->order[count++] = (candidate){f, 0, self->correlations[f]};
    qsort(self->order, (size_t)count, sizeof *self->order, compare_candidates);
    for (int32_t place = 0; place < count; place++) {
        candidate *own = &self->order[place];
        own->round = place;
        if (compare_candidates(own, &self->best[own->feature]) < 0)
            self->best[own->feature] = *own;
    }
}

static mlb_status prepare(selecting *self, mlb_context *context)
{
    const mlb_matrix *rows = &self->data->features;
    MLB_CHECK(mlb_scaler_fit_weighted(&self->scaler, context, self->data, MLB_SCALE_RANGE));
    MLB_CHECK(MLB_ALLOCATE(context, self->first_slot, (int64_t)rows->columns + 1));
    MLB_CHECK(MLB_ALLOCATE(context, self->origins, rows->columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->correlations, rows->columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->scratch, rows->columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->best, rows->columns));
    MLB_CHECK(MLB_ALLOCATE(context, self->order, rows->columns));
    for (int32_t r = 0; r < rows->rows; r++) {
        mlb_row row = mlb_matrix_row(rows, r);
        for (int32_t e = 0; e < row.count; e++)
            self->scratch[mlb_row_column(row, e)] += row.values[e] != 0;
    }
    for (int32_t f = 0; f < rows->columns; f++) {
        int32_t values = mlb_schema_column(self->data->schema, MLB_FEATURE, f)->values.count;
        self->first_slot[f + 1] = self->first_slot[f] + MLB_MAX(1, values);
        self->origins[f] = values == 0 && self->scratch[f] == rows->rows ? self->scaler.fill[f] : 0;
        self->best[f] = (candidate){f, INT32_MAX, 0};
    }
    MLB_CHECK(moments_init(&self->all, context, self->first_slot[rows->columns]));
    MLB_CHECK(moments_init(&self->unknown, context, self->first_slot[rows->columns]));
    MLB_CHECK(moments_init(&self->on, context, self->first_slot[rows->columns]));
    for (int32_t r = 0; r < rows->rows; r++)
        add_row(self, r, &self->all);
    return MLB_OK;
}

static mlb_status choose(const mlb_dataset *data, mlb_context *context, int32_t k, bool *kept)
{
    const mlb_targets *targets = &data->targets;
    mlb_status status = MLB_OK;
    selecting self = {.data = data};
    mlb_ragged on = {0}, unknown = {0};
    MLB_TRY(prepare(&self, context));
    MLB_TRY(mlb_labels_rows_by_label(&targets->positives, context, &on));
    if (mlb_targets_have_unknown(targets))
        MLB_TRY(mlb_labels_rows_by_label(&targets->unknown, context, &unknown));
    for (int32_t l = 0; l < targets->positives.count; l++) {
        MLB_TRY(mlb_check_cancelled(context));
        sum_rows(&self, mlb_ragged_list(&on, l), &self.on);
        if (unknown.starts)
            sum_rows(&self, mlb_ragged_list(&unknown, l), &self.unknown);
        order_for_label(&self, k);
    }
    qsort(self.best, (size_t)data->features.columns, sizeof *self.best, compare_candidates);
    for (int32_t place = 0; place < k; place++)
        kept[self.best[place].feature] = true;
cleanup:
    mlb_ragged_clear(&on);
    mlb_ragged_clear(&unknown);
    mlb_scaler_clear(&self.scaler);
    free(self.first_slot);
    free(self.origins);
    free(self.all.sums);
    free(self.unknown.sums);
    free(self.on.sums);
    free(self.correlations);
    free(self.scratch);
    free(self.best);
    free(self.order);
    return status;
}

static mlb_status place_features(selection *self, mlb_context *context, int32_t features)
{
    MLB_CHECK(MLB_ALLOCATE(context, self->place_of, features));
    for (int32_t f = 0, next = 0; f < features; f++)
        self->place_of[f] = self->kept[f] ? next++ : -1;
    return MLB_OK;
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_dataset *training, mlb_stream stream, mlb_schema **output)
{
    (void)stream;
    selection *self = state;
    int32_t features = training->features.columns;
    MLB_CHECK(MLB_ALLOCATE(context, self->kept, features));
    MLB_CHECK(choose(training, context, MLB_MIN(features, mlb_arguments_integer(arguments, "k")),
                     self->kept));
    MLB_CHECK(place_features(self, context, features));
    MLB_CHECK(mlb_transform_begin_output(context, training->schema, self->kept, output));
    return mlb_schema_index(*output, context);
}

static mlb_status apply(const void *state, mlb_context *context, const mlb_dataset *rows,
                        mlb_dataset *out)
{
    const selection *self = state;
    mlb_status status = MLB_OK;
    mlb_row_buffer kept = {0};
    MLB_TRY(mlb_row_buffer_init(&kept, context, out->features.columns));
    for (int32_t r = 0; r < rows->features.rows; r++) {
        mlb_row row = mlb_matrix_row(&rows->features, r);
        kept.count = 0;
        for (int32_t e = 0; e < row.count; e++)
            if (self->kept[mlb_row_column(row, e)])
                mlb_row_buffer_push(&kept, self->place_of[mlb_row_column(row, e)], row.values[e]);
        MLB_TRY(mlb_transform_append(out, context, &kept, rows, r));
    }
cleanup:
    mlb_row_buffer_clear(&kept);
    return status;
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_arguments *arguments,
                            const mlb_schema *input, const mlb_schema *output)
{
    (void)arguments;
    selection *self = state;
    int32_t features = input->counts[MLB_FEATURE], next = 0;
    bool sound = true;
    MLB_CHECK(mlb_archive_flags(archive, "kept", &self->kept, features));
    if (!archive->loading)
        return MLB_OK;
    for (int32_t f = 0; sound && f < features; f++)
        if (self->kept[f])
            sound = next < output->counts[MLB_FEATURE] &&
                    mlb_schema_column(output, MLB_FEATURE, next++)->values.count ==
                        mlb_schema_column(input, MLB_FEATURE, f)->values.count;
    MLB_CHECK(mlb_archive_require(archive, sound && next == output->counts[MLB_FEATURE],
                                  "the selected features"));
    return place_features(self, archive->context, features);
}

static void clear(void *state)
{
    selection *self = state;
    free(self->kept);
    free(self->place_of);
}

static const mlb_parameter parameters[] = {
    {.name = "k",
     .type = MLB_PARAMETER_INTEGER,
     .default_value = "1000",
     .minimum = 1,
     .maximum = MLB_MAX_COLUMNS,
     .help = "the most features to keep"},
    {0},
};

const mlb_transform mlb_select_transform = {
    .descriptor = {.name = "select",
                   .kind = MLB_TRANSFORM,
                   .revision = 1,
                   .summary = "keeps the features that go most with each label in turn",
                   .citation = "Forman (2004), A pitfall and solution in multi-class feature "
                               "selection for text classification",
                   .parameters = parameters},
    .state_size = sizeof(selection),
    .fit = fit,
    .apply = apply,
    .serialize = serialize,
    .clear = clear,
    .uses_labels = true,
};
