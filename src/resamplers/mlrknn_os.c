/* MLRkNNOS: balances each label with synthetic rows of its minority class, the bag. A seed is a row
 * that another of the bag has among its k neighbours, and is interpolated with one of those reverse
 * neighbours. Each label then gets an SVM on the input and its own new rows, which decides that
 * label for the other labels' new rows. */
#include "core/parallel.h"
#include "core/progress.h"
#include "learners/learner.h"
#include "resamplers/interpolate.h"
#include "resamplers/resampler.h"

extern const mlb_learner mlb_svm;

typedef struct {
    bool minority_value;
    int32_t size;
    int64_t first, end; /* of its new rows, among all that are new */
} bag;

typedef struct {
    mlb_resampling *run;
    int32_t labels;
    bag *bags;
    mlb_scaler scaler;
    mlb_interpolator interpolator;
    int32_t *items; /* room for a list of rows or of labels */
    /* The input, then the new rows with only their bag's label decided. */
    mlb_dataset *draft;
    mlb_origins origins; /* of the new rows */
    mlb_spec *svm;
    uint8_t *decisions; /* labels x new rows */
    mlb_progress progress;
} mlrknn_os;

/* A bag wants as many rows as the other class has more. With p, the bags share the budget in that
 * proportion. */
static mlb_status share_rows(mlrknn_os *self, int64_t *total)
{
    const mlb_targets *targets = &self->run->input->targets;
    int32_t *on = NULL;
    MLB_CHECK(MLB_ALLOCATE(self->run->context, on, 2 * (int64_t)self->labels));
    int32_t *unknown = on + self->labels;
    mlb_labels_count(&targets->positives, on);
    if (mlb_targets_have_unknown(targets))
        mlb_labels_count(&targets->unknown, unknown);
    int64_t wanted = 0;
    for (int32_t l = 0; l < self->labels; l++) {
        int32_t off = targets->positives.rows - unknown[l] - on[l], size = MLB_MIN(on[l], off);
        wanted += size < 2 ? 0 : abs(on[l] - off);
        self->bags[l] = (bag){on[l] <= off, size, .end = wanted};
    }
    free(on);
    *total = wanted > 0 && mlb_arguments_get(self->run->arguments, "p")->given
                 ? mlb_resampling_budget(self->run)
                 : wanted;
    for (int32_t l = 0; wanted > 0 && l < self->labels; l++) {
        self->bags[l].first = l > 0 ? self->bags[l - 1].end : 0;
        self->bags[l].end = llround((double)self->bags[l].end * (double)*total / (double)wanted);
    }
    return MLB_OK;
}

/* For each row of the bag, those that have it as a neighbour. The caller clears `out`, after a
 * failure too. */
static mlb_status find_reverse_neighbors(const mlrknn_os *self, mlb_index_list rows,
                                         mlb_ragged *out)
{
    mlb_context *context = self->run->context;
    int32_t k = MLB_MIN(mlb_arguments_integer(self->run->arguments, "k"), rows.count - 1);
    mlb_status status = MLB_OK;
    mlb_matrix features = {0};
    mlb_neighbors neighbors = {0};
    int64_t *starts = NULL;
    MLB_TRY(mlb_matrix_take(&self->run->input->features, context, rows, &features));
    MLB_TRY(mlb_neighbors_search(
        context, (mlb_search){&self->scaler, &features, NULL, k, MLB_PATH_AUTO}, &neighbors));
    MLB_TRY(MLB_ALLOCATE(context, starts, (int64_t)rows.count + 1));
    for (int64_t row = 0; row <= rows.count; row++)
        starts[row] = row * k;
    MLB_TRY(mlb_ragged_invert(context, rows.count, starts, neighbors.indices, rows.count, out));
cleanup:
    mlb_matrix_clear(&features);
    mlb_neighbors_clear(&neighbors);
    free(starts);
    return status;
}

static mlb_status draft_rows(mlrknn_os *self, int32_t label)
{
    const mlb_dataset *input = self->run->input;
    const bag *own = &self->bags[label];
    mlb_context *context = self->run->context;
    mlb_status status = MLB_OK;
    mlb_ragged reverse = {0};
    int32_t *rows = self->items, *seeds = rows + own->size, seed_count = 0;
    for (int32_t row = 0, count = 0; row < input->features.rows; row++)
        if (mlb_targets_know(&input->targets, row, label) &&
            mlb_index_list_has(mlb_labels_row(&input->targets.positives, row), label) ==
                own->minority_value)
            rows[count++] = row;
    MLB_TRY(find_reverse_neighbors(self, (mlb_index_list){own->size, rows}, &reverse));
    for (int32_t place = 0; place < own->size; place++)
        if (mlb_ragged_size(&reverse, place) > 0)
            seeds[seed_count++] = place;
    for (int64_t number = own->first; number < own->end; number++) {
        mlb_random random = mlb_stream_open(self->run->stream, "synthetic row", number);
        int32_t seed = seeds[mlb_random_below(&random, seed_count)];
        mlb_index_list others = mlb_ragged_list(&reverse, seed);
        mlb_origin origin = {.kind = MLB_SYNTHETIC,
                             .parent = rows[seed],
                             .other = rows[others.items[mlb_random_below(&random, others.count)]]};
        mlb_interpolate(&self->interpolator, origin.parent, origin.other, &random);
        MLB_TRY(mlb_origins_append(&self->origins, context, origin));
        MLB_TRY(mlb_dataset_append_derived(
            self->draft, context, mlb_row_buffer_view(&self->interpolator.row),
            (mlb_labelset){own->minority_value, &label}, input, origin.parent));
    }
cleanup:
    mlb_ragged_clear(&reverse);
    return status;
}

static mlb_status make_draft(mlrknn_os *self, int32_t new_rows)
{
    const mlb_dataset *input = self->run->input;
    mlb_context *context = self->run->context;
    int32_t rows = input->features.rows;
    MLB_CHECK(mlb_scaler_fit(&self->scaler, context, &input->features, input->schema,
                             mlb_scale_argument(self->run->arguments)));
    MLB_CHECK(mlb_interpolator_init(&self->interpolator, context, input));
    MLB_CHECK(MLB_ALLOCATE(context, self->items, MLB_MAX(rows, self->labels)));
    MLB_CHECK(mlb_dataset_begin(context, input->schema, mlb_dataset_is_sparse(input),
                                rows + new_rows, &self->draft));
    for (int32_t row = 0; row < rows; row++)
        MLB_CHECK(
            mlb_dataset_append_derived(self->draft, context, mlb_matrix_row(&input->features, row),
                                       mlb_labels_row(&input->targets.positives, row), input, row));
    for (int32_t l = 0; l < self->labels; l++)
        if (self->bags[l].end > self->bags[l].first)
            MLB_CHECK(draft_rows(self, l));
    return MLB_OK;
}

static void get_targets(const mlb_problem_set *problem_set, const mlb_member *member,
                        int32_t problem, mlb_problem *out)
{
    (void)member, (void)problem;
    const mlb_targets *targets = &problem_set->data->targets;
    int32_t label = *(const int32_t *)problem_set->user;
    out->count = 0;
    out->vote_only = true;
    for (int32_t row = 0; row < targets->positives.rows; row++) {
        out->rows[out->count] = row;
        out->classes[out->count] =
            mlb_index_list_has(mlb_labels_row(&targets->positives, row), label);
        out->count += mlb_targets_know(targets, row, label);
    }
}

static void keep_decision(const void *user, mlb_member_scores given)
{
    (*(uint8_t *const *)user)[given.query] = given.probabilities[0] > 0.5;
}

static mlb_status decide_label(mlb_context *context, void *shared, int64_t index)
{
    mlrknn_os *self = shared;
    const mlb_batch_learner *svm = mlb_svm.batched;
    const bag *own = &self->bags[index];
    int32_t label = (int32_t)index, originals = self->run->input->features.rows,
            count = originals + (int32_t)(own->end - own->first), *rows = NULL;
    mlb_matrix queries =
        mlb_matrix_range(&self->draft->features, originals, self->draft->features.rows);
    uint8_t *decisions = self->decisions + index * queries.rows;
    mlb_members members = {1, 1, 2, &(mlb_member){.problems = 1}};
    mlb_status status = MLB_OK;
    mlb_dataset *training = NULL;
    void *model = mlb_allocate(context, 1, svm->state_size);
    if (!model)
        return MLB_ERROR_MEMORY;
    MLB_TRY(MLB_ALLOCATE(context, rows, count));
    for (int32_t place = 0; place < count; place++)
        rows[place] = place < originals ? place : place + (int32_t)own->first;
    MLB_TRY(mlb_dataset_take(self->draft, context, (mlb_index_list){count, rows}, &training));
    MLB_TRY(svm->fit_many(model, context, self->svm,
                          &(mlb_problem_set){.data = training,
                                             .original = training,
                                             .members = &members,
                                             .get_targets = get_targets,
                                             .user = &label}));
    MLB_TRY(svm->predict_many(model, context, &queries,
                              (mlb_listener){keep_decision, .user = &decisions}));
    memset(decisions + own->first, own->minority_value, (size_t)(own->end - own->first));
    mlb_progress_advance(&self->progress, 1);
cleanup:
    svm->clear(model);
    free(model);
    mlb_dataset_free(training);
    free(rows);
    return status;
}

static mlb_status add_new_rows(mlrknn_os *self)
{
    mlb_context *context = self->run->context;
    const mlb_dataset *input = self->run->input;
    const mlb_descriptor *const learners[] = {&mlb_svm.descriptor, NULL};
    int64_t count = self->origins.count;
    MLB_CHECK(mlb_spec_parse(context, &(mlb_registry){.algorithms = learners}, MLB_LEARNER,
                             "svm(calibration=none)", &self->svm));
    MLB_CHECK(MLB_ALLOCATE(context, self->decisions, count * self->labels));
    mlb_progress_begin(&self->progress, context, "Labelling new rows", self->labels);
    MLB_CHECK(mlb_parallel_or_alone(context, self->labels, decide_label, self));
    for (int32_t row = 0; row < count; row++) {
        mlb_origin origin = self->origins.rows[row];
        mlb_labelset on = {0, self->items};
        for (int32_t l = 0; l < self->labels; l++)
            if (self->decisions[l * count + row] &&
                mlb_targets_know(&input->targets, origin.parent, l))
                self->items[on.count++] = l;
        MLB_CHECK(mlb_resampling_add(
            self->run, origin, mlb_matrix_row(&self->draft->features, input->features.rows + row),
            on));
    }
    return MLB_OK;
}

/* The rows are held twice: in the draft and in the output. */
static mlb_status check_size(const mlrknn_os *self, int64_t new_rows)
{
    const mlb_dataset *input = self->run->input;
    double rows = (double)(input->features.rows + new_rows),
           row_bytes = mlb_dataset_bytes(input) / input->features.rows + sizeof(mlb_origin);
    mlb_status status = mlb_resampling_expect(self->run, new_rows);
    if (status == MLB_OK)
        status = mlb_check_budget(self->run->context, rows * (2 * row_bytes + self->labels),
                                  "the resampled data");
    if (status != MLB_OK)
        mlb_prefix_error(self->run->context,
                         "mlrknn_os would add %lld rows, which p can limit: ", (long long)new_rows);
    return status;
}

static mlb_status run_mlrknn_os(mlb_resampling *run)
{
    mlb_status status = MLB_OK;
    mlrknn_os self = {.run = run, .labels = run->input->targets.positives.count};
    int64_t new_rows = 0;
    run->why_unchanged = "every label is balanced, or has under two rows in its smaller class";
    MLB_TRY(MLB_ALLOCATE(run->context, self.bags, self.labels));
    MLB_TRY(share_rows(&self, &new_rows));
    MLB_TRY(check_size(&self, new_rows));
    MLB_TRY(mlb_resampling_keep(run, NULL));
    if (new_rows > 0) {
        MLB_TRY(make_draft(&self, (int32_t)new_rows));
        MLB_TRY(add_new_rows(&self));
    }
cleanup:
    mlb_progress_end(&self.progress);
    mlb_scaler_clear(&self.scaler);
    mlb_interpolator_clear(&self.interpolator);
    mlb_dataset_free(self.draft);
    mlb_origins_clear(&self.origins);
    mlb_spec_free(self.svm);
    free(self.bags);
    free(self.items);
    free(self.decisions);
    return status;
}

static const mlb_parameter parameters[] = {
    MLB_NEIGHBORS_PARAMETER("k", "5", "neighbours within a label's smaller class"),
    MLB_SHARE_PARAMETER(NULL, 1000,
                        "the budget of new rows, as a share of the input's (default: as many as "
                        "balance each label)"),
    MLB_SCALE_PARAMETER,
    {0},
};

const mlb_resampler mlb_mlrknn_os = {
    .descriptor = {.name = "mlrknn_os",
                   .kind = MLB_RESAMPLER,
                   .revision = 2,
                   .summary = "balances each label with synthetic rows between reverse neighbours",
                   .citation = "Sadhukhan and Palit (2019), Reverse-nearest neighborhood based "
                               "oversampling for imbalanced, multi-label datasets",
                   .parameters = parameters},
    .run = run_mlrknn_os,
    .draws_on_all_rows = true,
};
