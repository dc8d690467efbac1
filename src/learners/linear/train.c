/* Solves all of a course's linear models, a lane's worth of problems at a time. */
#include "core/memory.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "learners/calibration_cv.h"
#include "learners/chain.h"
#include "learners/linear/linear.h"

enum { LANES = MLB_PROBLEM_LANES, MOST_STEPS = 200, FIRST_PASSES = 30 };

typedef struct {
    mlb_linear *linear;
    const mlb_arguments *arguments;
    const mlb_course *course;
    mlb_linear_kind kind;
    mlb_points points;
    mlb_progress progress;
    atomic_int unconverged;
    /* Of the view being trained: */
    const mlb_view *view;
    mlb_points design;
    double *penalties;
    atomic_int next_problem;
} training;

typedef struct {
    training *shared;
    mlb_newton solver;
    int32_t lanes;
    mlb_exercise exercises[LANES];
    bool converged[LANES];
    int32_t *place_of; /* per training row, among the solver's rows */
} worker;

/* The solver visits only the rows that some lane has. */
static void pose(worker *self, int32_t first)
{
    const training *shared = self->shared;
    mlb_newton *solver = &self->solver;
    self->lanes = MLB_MIN(LANES, shared->view->problems - first);
    MLB_ZERO(self->place_of, shared->design.count);
    for (int32_t lane = 0; lane < self->lanes; lane++) {
        const mlb_problem *problem = &self->exercises[lane].problem;
        mlb_exercise_pose(&self->exercises[lane], shared->view, first + lane);
        for (int32_t e = 0; e < problem->count; e++)
            self->place_of[problem->rows[e]] = 1;
        solver->axis_ends[lane] = shared->points.width + (shared->view->chain ? first + lane : 0);
        self->converged[lane] = true;
    }
    solver->row_count = 0;
    for (int32_t row = 0; row < shared->design.count; row++) {
        if (self->place_of[row]) {
            self->place_of[row] = solver->row_count;
            solver->rows[solver->row_count++] = row;
        }
    }
}

static int64_t cell_of(const worker *self, int32_t lane, int32_t entry)
{
    return (int64_t)self->place_of[self->exercises[lane].problem.rows[entry]] * LANES + lane;
}

static mlb_status solve_round(worker *self, mlb_context *context, int32_t round)
{
    mlb_newton *solver = &self->solver;
    double constants[LANES] = {0};
    bool trivial[LANES] = {0}, any = round == MLB_FINAL_ROUND;
    for (int32_t lane = 0; lane < self->lanes; lane++)
        any |= round >= self->exercises[lane].first_round;
    if (!any)
        return MLB_OK;
    MLB_ZERO(solver->costs, (int64_t)solver->row_count * LANES);
    for (int32_t lane = 0; lane < self->lanes; lane++) {
        const mlb_exercise *exercise = &self->exercises[lane];
        trivial[lane] = mlb_exercise_is_trivial(exercise, round, &constants[lane]) ||
                        round < exercise->first_round;
        for (int32_t e = 0; !trivial[lane] && e < exercise->problem.count; e++)
            solver->costs[cell_of(self, lane, e)] += mlb_exercise_signed_cost(exercise, e, round);
    }
    MLB_CHECK(mlb_newton_solve(solver, context));
    for (int32_t lane = 0; lane < self->lanes; lane++) {
        mlb_exercise *exercise = &self->exercises[lane];
        self->converged[lane] &= solver->converged[lane];
        for (int32_t e = 0; e < exercise->problem.count; e++)
            if (mlb_exercise_scores(exercise, e, round))
                exercise->decisions[e] =
                    trivial[lane] ? constants[lane] : solver->margins[cell_of(self, lane, e)];
    }
    return MLB_OK;
}

static void keep_solutions(const worker *self)
{
    mlb_linear *linear = self->shared->linear;
    const double *weights = self->solver.weights;
    for (int64_t input = 0; input < linear->inputs; input++)
        for (int32_t lane = 0; lane < self->lanes; lane++)
            linear->weights[input * linear->views->models + self->exercises[lane].model] =
                (float)weights[input * LANES + lane];
    for (int32_t lane = 0; lane < self->lanes; lane++) {
        const mlb_exercise *exercise = &self->exercises[lane];
        struct mlb_linear_model *model = &linear->models[exercise->model];
        if (!mlb_exercise_is_trivial(exercise, MLB_FINAL_ROUND, &model->intercept))
            model->intercept = weights[(int64_t)linear->inputs * LANES + lane];
        model->sigmoid = mlb_exercise_finish(exercise);
        self->shared->unconverged += !self->converged[lane];
    }
}

static mlb_status work(mlb_context *context, void *training_shared, int64_t index)
{
    (void)index;
    training *shared = training_shared;
    mlb_status status = MLB_OK;
    worker self = {.shared = shared};
    MLB_TRY(mlb_newton_init(&self.solver, context,
                            (mlb_regression){&shared->design, shared->penalties, shared->kind.loss,
                                             MOST_STEPS, FIRST_PASSES}));
    MLB_TRY(MLB_ALLOCATE(context, self.place_of, shared->design.count));
    for (int32_t lane = 0; lane < MLB_MIN(LANES, shared->view->problems); lane++)
        MLB_TRY(mlb_exercise_init(&self.exercises[lane], context, shared->course, shared->arguments,
                                  shared->view));
    for (int32_t first;
         (first = atomic_fetch_add(&shared->next_problem, LANES)) < shared->view->problems;) {
        pose(&self, first);
        for (int32_t round = 0; round <= MLB_FINAL_ROUND; round++)
            MLB_TRY(solve_round(&self, context, round));
        keep_solutions(&self);
        mlb_progress_advance(&shared->progress, self.lanes);
    }
cleanup:
    for (int32_t lane = 0; lane < LANES; lane++)
        mlb_exercise_clear(&self.exercises[lane]);
    mlb_newton_clear(&self.solver);
    free(self.place_of);
    return status;
}

/* The view's coordinates, then its chain's labels, then the constant. */
static mlb_status build_design(training *self, mlb_context *context)
{
    mlb_status status = MLB_OK;
    mlb_points labels = {0}, *design = &self->design;
    bool *keep = NULL;
    mlb_points_clear(design);
    design->width = self->linear->inputs + 1;
    MLB_TRY(mlb_frame_axes_of(&self->linear->frame, context, self->view->columns, &keep));
    if (self->view->chain)
        MLB_TRY(mlb_chain_points(context, self->view, &self->course->data->labels, &labels));
    for (int32_t row = 0; row < self->points.count; row++) {
        mlb_vector point = mlb_points_get(&self->points, row);
        MLB_TRY(mlb_points_append(design, context, keep ? (mlb_vector){0} : point));
        for (int32_t e = 0; keep && e < point.count; e++)
            if (keep[point.axes[e]])
                MLB_TRY(mlb_points_extend(design, context, point.axes[e], point.values[e]));
        mlb_vector on = labels.count ? mlb_points_get(&labels, row) : (mlb_vector){0};
        for (int32_t e = 0; e < on.count; e++)
            MLB_TRY(mlb_points_extend(design, context, self->points.width + on.axes[e], 1));
        MLB_TRY(mlb_points_extend(design, context, design->width - 1, 1));
    }
cleanup:
    mlb_points_clear(&labels);
    free(keep);
    return status;
}

/* With as many threads as the budget has room for. */
static mlb_status train_view(training *self, mlb_context *context)
{
    const double exercise_bytes = 22;
    MLB_CHECK(build_design(self, context));
    double fixed = mlb_dataset_bytes(self->course->data) + 2 * mlb_points_bytes(&self->design) +
                   4.0 * self->linear->inputs * self->course->views->models;
    double each = mlb_newton_bytes(&self->design) +
                  LANES * exercise_bytes * mlb_view_rows(self->view, self->course->data);
    MLB_CHECK(mlb_check_budget(context, fixed + each, "training the linear models"));
    int32_t workers =
        mlb_workers_within(context, fixed, each, mlb_divide_up(self->view->problems, LANES));
    self->next_problem = 0;
    return mlb_parallel_for(context, NULL, workers, work, self);
}

mlb_status mlb_linear_fit(mlb_linear *self, mlb_context *context, const mlb_arguments *arguments,
                          const mlb_course *course, mlb_linear_kind kind)
{
    mlb_status status = MLB_OK;
    training all = {.linear = self, .arguments = arguments, .course = course, .kind = kind};
    self->views = course->views;
    /* A penalised intercept moves with the origin, which only scale=none leaves at 0. */
    bool centred = kind.free_intercept || mlb_scale_argument(arguments) != MLB_SCALE_NONE;
    MLB_TRY(
        mlb_frame_fit(&self->frame, context, course->data, mlb_scale_argument(arguments), centred));
    MLB_TRY(mlb_linear_allocate(self, context));
    MLB_TRY(mlb_frame_place_all(&self->frame, context, course->data, &all.points));
    MLB_TRY(MLB_ALLOCATE(context, all.penalties, (int64_t)self->inputs + 1));
    for (int32_t axis = 0; axis <= self->inputs; axis++)
        all.penalties[axis] = axis < self->inputs || !kind.free_intercept;
    mlb_progress_begin(&all.progress, context, MLB_TRAINING_STAGE, self->views->models);
    for (int32_t v = 0; v < self->views->count; v++) {
        all.view = &self->views->items[v];
        MLB_TRY(train_view(&all, context));
    }
    if (all.unconverged)
        mlb_warn(context,
                 "%d of %d linear models did not converge, so their scores are approximate; lower "
                 "c, or scale the features",
                 (int)all.unconverged, self->views->models);
cleanup:
    mlb_progress_end(&all.progress);
    mlb_points_clear(&all.points);
    mlb_points_clear(&all.design);
    free(all.penalties);
    return status;
}
