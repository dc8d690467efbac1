/* libsvm on the very problems that manylabel solves. The linker sends each set of SVMs through the
 * wrapper here, so the rival gets the same rows, columns, chains, folds and bags. */
#include <libsvm/svm.h>

#include "core/memory.h"
#include "learners/calibration_cv.h"
#include "learners/svm/svm.h"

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
    const mlb_course *course;
    const mlb_points *points;
    mlb_exercise exercise;
    struct svm_node *nodes, **rows;
    double *signs;
} replay;

static struct svm_node *write_row(const replay *self, int32_t view, int32_t problem, int32_t row,
                                  struct svm_node *next)
{
    const bool *keep = self->machines->axes[view];
    const int32_t *chain = self->course->views->items[view].chain;
    mlb_vector point = mlb_points_get(self->points, row);
    for (int32_t e = 0; e < point.count; e++)
        if (!keep || keep[point.axes[e]])
            *next++ = (struct svm_node){point.axes[e] + 1, point.values[e]};
    for (int32_t place = 0; chain && place < problem; place++)
        if (mlb_labelset_has(mlb_labels_row(&self->course->data->labels, row), chain[place]))
            *next++ = (struct svm_node){self->points->width + 1 + place, 1};
    *next++ = (struct svm_node){-1, 0};
    return next;
}

static void fit(replay *self, int32_t view, int32_t problem)
{
    const mlb_problem *posed = &self->exercise.problem;
    double constant = 0;
    mlb_exercise_pose(&self->exercise, &self->course->views->items[view], problem);
    if (mlb_exercise_is_trivial(&self->exercise, MLB_FINAL_ROUND, &constant))
        return;
    struct svm_node *next = self->nodes;
    for (int32_t e = 0; e < posed->count; e++) {
        self->rows[e] = next;
        self->signs[e] = 2 * posed->classes[e] - 1;
        next = write_row(self, view, problem, posed->rows[e], next);
    }
    struct svm_parameter settings = {.kernel_type = RBF,
                                     .gamma = self->machines->function.gamma,
                                     .cache_size = 100,
                                     .eps = 1e-3,
                                     .C = self->exercise.cost,
                                     .shrinking = 1,
                                     .probability = !posed->vote_only};
    double started = mlb_seconds_now();
    struct svm_model *model =
        svm_train(&(struct svm_problem){posed->count, self->signs, self->rows}, &settings);
    bench_libsvm.seconds += mlb_seconds_now() - started;
    bench_libsvm.fits++;
    svm_free_and_destroy_model(&model);
}

static mlb_status replay_view(replay self, mlb_context *context, const mlb_arguments *arguments,
                              int32_t number)
{
    const mlb_view *view = &self.course->views->items[number];
    int64_t rows = mlb_view_rows(view, self.course->data);
    mlb_status status = MLB_OK;
    MLB_TRY(mlb_exercise_init(&self.exercise, context, self.course, arguments, view));
    MLB_TRY(MLB_ALLOCATE(context, self.nodes, rows * (self.points->width + view->problems + 1)));
    MLB_TRY(MLB_ALLOCATE(context, self.rows, rows));
    MLB_TRY(MLB_ALLOCATE(context, self.signs, rows));
    for (int32_t problem = 0; problem < view->problems; problem++)
        fit(&self, number, problem);
cleanup:
    mlb_exercise_clear(&self.exercise);
    free(self.nodes);
    free(self.rows);
    free(self.signs);
    return status;
}

mlb_status __wrap_mlb_machines_train(mlb_machines *self, mlb_context *context,
                                     const mlb_arguments *arguments, const mlb_course *course,
                                     const mlb_points *points)
{
    for (int32_t view = 0; bench_libsvm.on && view < course->views->count; view++)
        MLB_CHECK(
            replay_view((replay){self, course, points, .nodes = NULL}, context, arguments, view));
    return __real_mlb_machines_train(self, context, arguments, course, points);
}
