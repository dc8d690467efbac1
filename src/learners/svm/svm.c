/* C-SVC with an RBF, linear or polynomial kernel. Scaling and gamma are fitted once for the whole
 * training set, so that all of its problems share one kernel. */
#include "core/memory.h"
#include "learners/calibration_cv.h"
#include "learners/kernel_choice.h"
#include "learners/svm/predict.h"
#include "learners/svm/train.h"

/* Copies the rows that some machine uses, and renumbers the machines' vectors to match. */
static mlb_status keep_support(mlb_machines *self, mlb_context *context, const mlb_points *points,
                               const mlb_problem_set *problem_set)
{
    const mlb_labels *labels = &problem_set->data->targets.positives;
    mlb_status status = MLB_OK;
    int32_t *place_of = NULL, *kept = NULL;
    self->support.width = points->width;
    MLB_TRY(MLB_ALLOCATE(context, place_of, points->count));
    MLB_TRY(MLB_ALLOCATE(context, kept, points->count));
    MLB_TRY(mlb_labels_begin(&self->support_labels, context, labels->count));
    for (int32_t m = 0; m < self->members->models; m++)
        for (int32_t v = 0; v < self->items[m].count; v++)
            place_of[self->items[m].vectors[v]] = 1;
    for (int32_t row = 0; row < points->count; row++) {
        if (!place_of[row])
            continue;
        place_of[row] = self->support.count;
        kept[self->support.count] = row;
        MLB_TRY(mlb_points_append(&self->support, context, mlb_points_get(points, row)));
        if (mlb_members_chained(self->members))
            MLB_TRY(mlb_labels_append(&self->support_labels, context, mlb_labels_row(labels, row)));
    }
    for (int32_t m = 0; m < self->members->models; m++)
        for (int32_t v = 0; v < self->items[m].count; v++)
            self->items[m].vectors[v] = place_of[self->items[m].vectors[v]];
    MLB_TRY(mlb_point_sources_find(&self->support_sources, context, problem_set,
                                   (mlb_index_list){self->support.count, kept}));
cleanup:
    free(place_of);
    free(kept);
    return status;
}

/* Needs the members and the encoder. */
static mlb_status allocate(mlb_machines *self, mlb_context *context)
{
    MLB_CHECK(MLB_ALLOCATE(context, self->items, self->members->models));
    MLB_CHECK(MLB_ALLOCATE(context, self->columns, self->members->count));
    for (int32_t v = 0; v < self->members->count; v++)
        MLB_CHECK(mlb_encoder_columns_of(&self->encoder, context, self->members->items[v].columns,
                                         &self->columns[v]));
    return MLB_OK;
}

static mlb_status fit_many(void *state, mlb_context *context, const mlb_spec *spec,
                           const mlb_problem_set *problem_set)
{
    const mlb_arguments *arguments = &spec->arguments;
    mlb_machines *self = state;
    mlb_status status = MLB_OK;
    mlb_points points = {0};
    bool shift_matters = mlb_arguments_integer(arguments, "kernel") == MLB_POLY;
    self->members = problem_set->members;
    MLB_TRY(mlb_encoder_fit(&self->encoder, context, problem_set->data,
                            mlb_scale_argument(arguments), !shift_matters));
    MLB_TRY(mlb_encoder_transform(&self->encoder, context, problem_set->data, &points));
    int32_t label_inputs =
        mlb_members_chained(self->members) ? self->members->items[0].problems : 0;
    MLB_TRY(mlb_kernel_function_choose(&self->function, context, arguments, &points,
                                       problem_set->data->targets.weights, label_inputs));
    MLB_TRY(allocate(self, context));
    MLB_TRY(mlb_machines_train(self, context, arguments, problem_set, &points));
    MLB_TRY(keep_support(self, context, &points, problem_set));
    MLB_TRY(mlb_machines_index(self, context));
cleanup:
    mlb_points_clear(&points);
    return status;
}

/* Each entry runs through all machines. */
static mlb_status serialize_machines(mlb_machines *self, mlb_archive *archive)
{
    mlb_machine *first = self->items, *end = first + self->members->models;
    mlb_bytes *bytes = &archive->bytes;
    int64_t total = 0;
    MLB_CHECK(mlb_sigmoids_serialize(archive, &first->bias, &first->sigmoid, sizeof *first,
                                     self->members->models));
    MLB_CHECK(mlb_archive_open(archive, "vector_counts", MLB_INTEGERS, end - first));
    for (mlb_machine *machine = first; machine < end; machine++) {
        MLB_CHECK(mlb_bytes_integers(bytes, &machine->count, 1, (int64_t)self->support.count + 1));
        total += machine->count;
    }
    MLB_CHECK(mlb_archive_open(archive, "vectors", MLB_INTEGERS, total));
    for (mlb_machine *machine = first; machine < end; machine++) {
        if (archive->loading)
            MLB_CHECK(mlb_machine_allocate(machine, archive->context, machine->count));
        MLB_CHECK(mlb_bytes_integers(bytes, machine->vectors, machine->count, self->support.count));
    }
    MLB_CHECK(mlb_archive_open(archive, "weights", MLB_REALS, total));
    for (mlb_machine *machine = first; machine < end; machine++) {
        MLB_CHECK(mlb_bytes_reals(bytes, machine->weights, machine->count,
                                  MLB_WITHIN(MLB_LARGEST_WEIGHT)));
    }
    return MLB_OK;
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_spec *spec,
                            mlb_schema *schema, const mlb_members *members)
{
    mlb_machines *self = state;
    MLB_CHECK(mlb_encoder_serialize(&self->encoder, archive, schema));
    MLB_CHECK(mlb_kernel_function_serialize(&self->function, archive, &spec->arguments));
    if (archive->loading) {
        self->members = members;
        MLB_CHECK(allocate(self, archive->context));
    }
    MLB_CHECK(mlb_archive_training_points(archive, "support", &self->support, self->encoder.width,
                                          &self->support_labels, mlb_members_chained(members),
                                          schema->counts[MLB_LABEL]));
    MLB_CHECK(mlb_point_sources_serialize(&self->support_sources, archive, self->support.count,
                                          schema->counts[MLB_LABEL]));
    MLB_CHECK(serialize_machines(self, archive));
    return archive->loading ? mlb_machines_index(self, archive->context) : MLB_OK;
}

static void clear(void *state)
{
    mlb_machines *self = state;
    for (int32_t m = 0; self->items && m < self->members->models; m++)
        free(self->items[m].weights);
    for (int32_t v = 0; self->columns && v < self->members->count; v++)
        free(self->columns[v]);
    for (int32_t v = 0; self->column_masks && v < self->members->count; v++)
        mlb_column_mask_clear(&self->column_masks[v]);
    free(self->items);
    free(self->columns);
    free(self->column_masks);
    mlb_encoder_clear(&self->encoder);
    mlb_points_clear(&self->support);
    mlb_labels_clear(&self->support_labels);
    mlb_point_sources_clear(&self->support_sources);
    mlb_gram_clear(&self->gram);
    mlb_ragged_clear(&self->support_by_label);
}

static const mlb_parameter parameters[] = {
    MLB_COST_PARAMETER,        MLB_SVM_KERNEL_PARAMETERS,      MLB_BALANCED_PARAMETER,
    MLB_CALIBRATION_PARAMETER, MLB_SCALE_PARAMETER_FROM("sd"), {0},
};

const mlb_learner mlb_svm = {
    .descriptor = {.name = "svm",
                   .kind = MLB_LEARNER,
                   .revision = 2,
                   .summary = "a support vector machine with a kernel",
                   .citation = "Fan, Chen and Lin (2005), Working set selection using second order "
                               "information for training support vector machines",
                   .parameters = parameters},
    .multiclass = MLB_ONE_VS_ONE,
    .count_wins = mlb_svm_count_wins,
    .takes_weights = true,
    .batched = &(const mlb_batch_learner){sizeof(mlb_machines), fit_many, mlb_svm_predict_many,
                                          serialize, clear},
};
