/* Solves all of a problem set's linear models, several at a time. */
#include "learners/linear/train.h"

#include "core/memory.h"
#include "core/parallel.h"
#include "core/progress.h"
#include "learners/calibration_cv.h"
#include "learners/chain.h"
#include "learners/linear/dual_descent.h"

enum { LANES = MLB_PROBLEM_LANES, MOST_STEPS = 200, FIRST_PASSES = 30, COST_BLOCK = 128 };

typedef struct {
    mlb_linear *linear;
    const mlb_arguments *arguments;
    const mlb_problem_set *problem_set;
    mlb_linear_kind kind;
    mlb_points points;
    mlb_progress progress;
    atomic_int unconverged;
    /* Of the member being trained: */
    const mlb_member *member;
    mlb_points design;
    bool descends; /* dual coordinate descent goes first */
    double *penalties;
    atomic_int next_problem;
} training;

typedef struct {
    training *shared;
    mlb_dual_descent descent;
    mlb_newton newton; /* allocated when first needed */
    int32_t *place_of; /* per training row, among the rows of `newton` */
    /* The batch of problems that are solved side by side: */
    int32_t first_problem, count;
    mlb_calibration_cv cvs[MLB_DUAL_LANES];
    bool converged[MLB_DUAL_LANES];
    bool pending[MLB_DUAL_LANES]; /* in the current fold */
} worker;

static int32_t batch_size(const training *self)
{
    return self->descends ? MLB_DUAL_LANES : LANES;
}

/* Those without two classes keep weights of 0. */
static void settle_trivial_problems(worker *self, int32_t fold)
{
    for (int32_t p = 0; p < self->count; p++) {
        mlb_calibration_cv *cv = &self->cvs[p];
        double constant = 0;
        bool trivial = mlb_calibration_cv_is_trivial(cv, fold, &constant);
        self->pending[p] = !trivial && fold >= cv->first_fold;
        if (!trivial || fold < cv->first_fold)
            continue;
        if (fold == MLB_FULL_FIT)
            self->shared->linear->models[cv->model].intercept = constant;
        for (int32_t e = 0; e < cv->problem.count; e++)
            if (mlb_calibration_cv_scores(cv, e, fold))
                cv->decisions[e] = constant;
    }
}

/* `input` may be the constant's column. */
static void keep_weight(const worker *self, int32_t problem, int64_t input, double weight)
{
    mlb_linear *linear = self->shared->linear;
    int32_t model = self->cvs[problem].model;
    if (input == linear->inputs)
        linear->models[model].intercept = weight;
    else
        linear->weights[input * linear->members->models + model] = (float)weight;
}

/* A link of a chain sees the labels before its own. */
static int32_t column_end(const worker *self, int32_t problem)
{
    const training *shared = self->shared;
    return shared->points.width + (shared->member->chain ? self->first_problem + problem : 0);
}

static mlb_status solve_by_descent(worker *self, mlb_context *context, int32_t fold)
{
    mlb_dual_descent *solver = &self->descent;
    for (int32_t p = 0; p < MLB_DUAL_LANES; p++)
        solver->column_ends[p] = column_end(self, p);
    for (int32_t row = 0; row < solver->design->count; row++)
        MLB_ZERO(solver->rows[row].costs, MLB_DUAL_LANES);
    /* In blocks of entries, so that the lanes find a row still in the cache. */
    for (int32_t first = 0, more = true; more; first += COST_BLOCK) {
        more = false;
        for (int32_t p = 0; p < self->count; p++) {
            const mlb_calibration_cv *cv = &self->cvs[p];
            int32_t end = self->pending[p] ? MLB_MIN(cv->problem.count, first + COST_BLOCK) : 0;
            for (int32_t e = first; e < end; e++)
                solver->rows[cv->problem.rows[e]].costs[p] +=
                    (float)mlb_calibration_cv_signed_cost(cv, e, fold);
            more |= end == first + COST_BLOCK;
        }
    }
    MLB_CHECK(mlb_dual_descent_solve(solver, context));
    for (int32_t p = 0; p < self->count; p++) {
        mlb_calibration_cv *cv = &self->cvs[p];
        self->pending[p] &= !solver->solved[p];
        for (int32_t e = 0; solver->solved[p] && fold < MLB_FULL_FIT && e < cv->problem.count; e++)
            if (mlb_calibration_cv_scores(cv, e, fold))
                cv->decisions[e] = mlb_dual_descent_margin(solver, cv->problem.rows[e], p);
    }
    for (int64_t input = 0; fold == MLB_FULL_FIT && input < solver->design->width; input++)
        for (int32_t p = 0; p < self->count; p++)
            if (solver->solved[p])
                keep_weight(self, p, input, solver->weights[input * MLB_DUAL_LANES + p]);
    return MLB_OK;
}

static int64_t cell_of(const worker *self, int32_t problem, int32_t entry, int32_t lane)
{
    return (int64_t)self->place_of[self->cvs[problem].problem.rows[entry]] * LANES + lane;
}

/* The solver visits only the rows that some lane has. */
static void load_newton(worker *self, mlb_index_list problems, int32_t fold)
{
    const training *shared = self->shared;
    mlb_newton *solver = &self->newton;
    MLB_ZERO(self->place_of, shared->design.count);
    for (int32_t lane = 0; lane < problems.count; lane++) {
        const mlb_problem *problem = &self->cvs[problems.items[lane]].problem;
        for (int32_t e = 0; e < problem->count; e++)
            self->place_of[problem->rows[e]] = 1;
        solver->column_ends[lane] = column_end(self, problems.items[lane]);
    }
    solver->row_count = 0;
    for (int32_t row = 0; row < shared->design.count; row++) {
        if (self->place_of[row]) {
            self->place_of[row] = solver->row_count;
            solver->rows[solver->row_count++] = row;
        }
    }
    MLB_ZERO(solver->costs, (int64_t)solver->row_count * LANES);
    for (int32_t lane = 0; lane < problems.count; lane++) {
        int32_t p = problems.items[lane];
        for (int32_t e = 0; e < self->cvs[p].problem.count; e++)
            solver->costs[cell_of(self, p, e, lane)] +=
                mlb_calibration_cv_signed_cost(&self->cvs[p], e, fold);
    }
}

static mlb_status solve_by_newton(worker *self, mlb_context *context, mlb_index_list problems,
                                  int32_t fold)
{
    const training *shared = self->shared;
    mlb_newton *solver = &self->newton;
    if (!self->place_of) {
        MLB_CHECK(MLB_ALLOCATE(context, self->place_of, shared->design.count));
        MLB_CHECK(
            mlb_newton_init(solver, context,
                            (mlb_regression){&shared->design, shared->penalties, shared->kind.loss,
                                             MOST_STEPS, FIRST_PASSES, .has_offsets = false}));
    }
    load_newton(self, problems, fold);
    MLB_CHECK(mlb_newton_solve(solver, context));
    for (int32_t lane = 0; lane < problems.count; lane++) {
        int32_t p = problems.items[lane];
        mlb_calibration_cv *cv = &self->cvs[p];
        self->converged[p] &= solver->converged[lane];
        for (int32_t e = 0; e < cv->problem.count; e++)
            if (mlb_calibration_cv_scores(cv, e, fold))
                cv->decisions[e] = solver->margins[cell_of(self, p, e, lane)];
    }
    for (int64_t input = 0; fold == MLB_FULL_FIT && input < shared->design.width; input++)
        for (int32_t lane = 0; lane < problems.count; lane++)
            keep_weight(self, problems.items[lane], input, solver->weights[input * LANES + lane]);
    return MLB_OK;
}

static int32_t list_pending(const worker *self, int32_t *out)
{
    int32_t count = 0;
    for (int32_t p = 0; p < self->count; p++)
        if (self->pending[p])
            out[count++] = p;
    return count;
}

static mlb_status solve_fold(worker *self, mlb_context *context, int32_t fold)
{
    int32_t pending[MLB_DUAL_LANES];
    settle_trivial_problems(self, fold);
    if (self->shared->descends && list_pending(self, pending) > 0)
        MLB_CHECK(solve_by_descent(self, context, fold));
    for (int32_t first = 0, count = list_pending(self, pending); first < count; first += LANES)
        MLB_CHECK(solve_by_newton(
            self, context, (mlb_index_list){MLB_MIN(LANES, count - first), pending + first}, fold));
    return MLB_OK;
}

static mlb_status solve_batch(worker *self, mlb_context *context)
{
    training *shared = self->shared;
    self->count = MLB_MIN(batch_size(shared), shared->member->problems - self->first_problem);
    for (int32_t p = 0; p < self->count; p++) {
        mlb_calibration_cv_load(&self->cvs[p], shared->member, self->first_problem + p);
        self->converged[p] = true;
    }
    for (int32_t fold = 0; fold <= MLB_FULL_FIT; fold++)
        MLB_CHECK(solve_fold(self, context, fold));
    for (int32_t p = 0; p < self->count; p++) {
        const mlb_calibration_cv *cv = &self->cvs[p];
        shared->linear->models[cv->model].sigmoid = mlb_calibration_cv_finish(cv);
        shared->unconverged += !self->converged[p];
    }
    mlb_progress_advance(&shared->progress, self->count);
    return MLB_OK;
}

static mlb_status work(mlb_context *context, void *training_shared, int64_t index)
{
    (void)index;
    training *shared = training_shared;
    mlb_status status = MLB_OK;
    int32_t size = batch_size(shared), problems = shared->member->problems;
    worker self = {shared, .descent = {&shared->design, shared->kind.loss,
                                       .free_intercept = shared->kind.free_intercept}};
    if (shared->descends)
        MLB_TRY(mlb_dual_descent_init(&self.descent, context));
    for (int32_t p = 0; p < MLB_MIN(size, problems); p++)
        MLB_TRY(mlb_calibration_cv_init(&self.cvs[p], context, shared->problem_set,
                                        shared->arguments, shared->member));
    while ((self.first_problem = atomic_fetch_add(&shared->next_problem, size)) < problems)
        MLB_TRY(solve_batch(&self, context));
cleanup:
    for (int32_t p = 0; p < size; p++)
        mlb_calibration_cv_clear(&self.cvs[p]);
    mlb_dual_descent_clear(&self.descent);
    mlb_newton_clear(&self.newton);
    free(self.place_of);
    return status;
}

/* The member's coordinates, then its chain's labels, then the constant. */
static mlb_status build_design(training *self, mlb_context *context)
{
    mlb_status status = MLB_OK;
    mlb_points labels = {0}, *design = &self->design;
    bool *keep = NULL;
    mlb_points_clear(design);
    design->width = self->linear->inputs + 1;
    MLB_TRY(mlb_encoder_columns_of(&self->linear->encoder, context, self->member->columns, &keep));
    if (self->member->chain)
        MLB_TRY(mlb_chain_points(context, self->member, &self->problem_set->data->targets.positives,
                                 &labels));
    for (int32_t row = 0; row < self->points.count; row++) {
        mlb_vector point = mlb_points_get(&self->points, row);
        MLB_TRY(mlb_points_append(design, context, keep ? (mlb_vector){0} : point));
        for (int32_t e = 0; keep && e < point.count; e++)
            if (keep[point.columns[e]])
                MLB_TRY(mlb_points_extend(design, context, point.columns[e], point.values[e]));
        mlb_vector on = labels.count ? mlb_points_get(&labels, row) : (mlb_vector){0};
        for (int32_t e = 0; e < on.count; e++)
            MLB_TRY(mlb_points_extend(design, context, self->points.width + on.columns[e], 1));
        MLB_TRY(mlb_points_extend(design, context, design->width - 1, 1));
    }
cleanup:
    mlb_points_clear(&labels);
    free(keep);
    return status;
}

/* With as many threads as the budget has room for. */
static mlb_status train_member(training *self, mlb_context *context)
{
    const double cv_bytes = 30;
    MLB_CHECK(build_design(self, context));
    self->descends = mlb_dual_descent_suits(&self->design);
    int32_t size = batch_size(self);
    double fixed = mlb_dataset_bytes(self->problem_set->data) +
                   2 * mlb_points_bytes(&self->design) +
                   4.0 * self->linear->inputs * self->problem_set->members->models;
    double each = mlb_newton_bytes(&self->design) +
                  (self->descends ? mlb_dual_descent_bytes(&self->design) : 0) +
                  size * cv_bytes * mlb_member_rows(self->member, self->problem_set->data);
    MLB_CHECK(mlb_check_budget(context, fixed + each, "training the linear models"));
    int32_t workers =
        mlb_workers_within(context, fixed, each, mlb_divide_up(self->member->problems, size));
    self->next_problem = 0;
    return mlb_parallel_for(context, NULL, workers, work, self);
}

mlb_status mlb_linear_fit(mlb_linear *self, mlb_context *context, const mlb_arguments *arguments,
                          const mlb_problem_set *problem_set, mlb_linear_kind kind)
{
    mlb_status status = MLB_OK;
    training all = {
        .linear = self, .arguments = arguments, .problem_set = problem_set, .kind = kind};
    self->members = problem_set->members;
    /* A penalised intercept moves with the origin, which only scale=none leaves at 0. */
    bool centred = kind.free_intercept || mlb_scale_argument(arguments) != MLB_SCALE_NONE;
    MLB_TRY(mlb_encoder_fit(&self->encoder, context, problem_set->data,
                            mlb_scale_argument(arguments), centred));
    MLB_TRY(mlb_linear_allocate(self, context));
    MLB_TRY(mlb_encoder_transform(&self->encoder, context, problem_set->data, &all.points));
    MLB_TRY(MLB_ALLOCATE(context, all.penalties, (int64_t)self->inputs + 1));
    for (int32_t column = 0; column <= self->inputs; column++)
        all.penalties[column] = column < self->inputs || !kind.free_intercept;
    mlb_progress_begin(&all.progress, context, MLB_TRAINING_STAGE, self->members->models);
    for (int32_t v = 0; v < self->members->count; v++) {
        all.member = &self->members->items[v];
        MLB_TRY(train_member(&all, context));
    }
    if (all.unconverged)
        mlb_warn(context,
                 "%d of %d linear models did not converge, so their scores are approximate; lower "
                 "c, or scale the features",
                 (int)all.unconverged, self->members->models);
cleanup:
    mlb_progress_end(&all.progress);
    mlb_points_clear(&all.points);
    mlb_points_clear(&all.design);
    free(all.penalties);
    return status;
}
