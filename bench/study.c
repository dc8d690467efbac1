/* libsvm on the very problems that manylabel solves. The linker sends each set of SVMs through the
 * wrapper here, so the rival gets the same rows, columns, chains, folds and bags. */
#include <libsvm/svm.h>

#include "core/memory.h"
#include "learners/calibration_cv.h"
#include "learners/svm/train.h"

typedef struct bench_rival {
    bool on;
    int64_t fits;
    double seconds; /* inside svm_train() */
} bench_rival;

MLB_API bench_rival bench_libsvm;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
__typeof__(mlb_machines_train) __real_mlb_machines_train, __wrap_mlb_machines_train;
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

typedef struct {
    const mlb_machines *machines;
    const mlb_problem_set *problem_set;
    const mlb_points *points;
    mlb_calibration_cv cv;
    struct svm_node *nodes, **rows;
    double *signs;
} replay;

static struct svm_node *write_row(const replay *self, int32_t member, int32_t problem, int32_t row,
                                  struct svm_node *next)
{
    const bool *keep = self->machines->columns[member];
    const int32_t *chain = self->problem_set->members->items[member].chain;
    mlb_vector point = mlb_points_get(self->points, row);
    for (int32_t e = 0; e < point.count; e++)
        if (!keep || keep[point.columns[e]])
            *next++ = (struct svm_node){point.columns[e] + 1, point.values[e]};
    for (int32_t place = 0; chain && place < problem; place++)
        if (mlb_index_list_has(mlb_labels_row(&self->problem_set->data->targets.positives, row),
                               chain[place]))
            *next++ = (struct svm_node){self->points->width + 1 + place, 1};
    *next++ = (struct svm_node){-1, 0};
    return next;
}

static void fit(replay *self, int32_t member, int32_t problem)
{
    const mlb_problem *targets = &self->cv.problem;
    double constant = 0;
    mlb_calibration_cv_load(&self->cv, &self->problem_set->members->items[member], problem);
    if (mlb_calibration_cv_is_trivial(&self->cv, MLB_FULL_FIT, &constant))
        return;
    struct svm_node *next = self->nodes;
    for (int32_t e = 0; e < targets->count; e++) {
        self->rows[e] = next;
        self->signs[e] = 2 * targets->classes[e] - 1;
        next = write_row(self, member, problem, targets->rows[e], next);
    }
    struct svm_parameter settings = {.kernel_type = RBF,
                                     .gamma = self->machines->function.gamma,
                                     .cache_size = 100,
                                     .eps = 1e-3,
                                     .C = self->cv.cost,
                                     .shrinking = 1,
                                     .probability = !targets->vote_only};
    double started = mlb_seconds_now();
    struct svm_model *model =
        svm_train(&(struct svm_problem){targets->count, self->signs, self->rows}, &settings);
    bench_libsvm.seconds += mlb_seconds_now() - started;
    bench_libsvm.fits++;
    svm_free_and_destroy_model(&model);
}

static mlb_status replay_member(replay self, mlb_context *context, const mlb_arguments *arguments,
                                int32_t number)
{
    const mlb_member *member = &self.problem_set->members->items[number];
    int64_t rows = mlb_member_rows(member, self.problem_set->data);
    mlb_status status = MLB_OK;
    MLB_TRY(mlb_calibration_cv_init(&self.cv, context, self.problem_set, arguments, member));
    MLB_TRY(MLB_ALLOCATE(context, self.nodes, rows * (self.points->width + member->problems + 1)));
    MLB_TRY(MLB_ALLOCATE(context, self.rows, rows));
    MLB_TRY(MLB_ALLOCATE(context, self.signs, rows));
    for (int32_t problem = 0; problem < member->problems; problem++)
        fit(&self, number, problem);
cleanup:
    mlb_calibration_cv_clear(&self.cv);
    free(self.nodes);
    free(self.rows);
    free(self.signs);
    return status;
}

mlb_status __wrap_mlb_machines_train(mlb_machines *self, mlb_context *context,
                                     const mlb_arguments *arguments,
                                     const mlb_problem_set *problem_set, const mlb_points *points)
{
    for (int32_t member = 0; bench_libsvm.on && member < problem_set->members->count; member++)
        MLB_CHECK(replay_member((replay){self, problem_set, points, .nodes = NULL}, context,
                                arguments, member));
    return __real_mlb_machines_train(self, context, arguments, problem_set, points);
}
