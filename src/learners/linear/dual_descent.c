#include "learners/linear/dual_descent.h"

#include <math.h>

#include "core/memory.h"
#include "core/random.h"

enum { LANES = MLB_DUAL_LANES };
/* A lane is accelerated if so many passes leave over a fifth of its gap. */
enum { TRIAL_PASSES = 6, LEAST_TRIAL_GAIN = 5 };
/* Newton's method takes as long as some hundreds of passes, and far longer where descent is slow.
 * Whether a lane will finish in time is judged at intervals. */
enum { MOST_PASSES = 600, JUDGED_PASSES = 36 };
/* With fewer cells either method takes milliseconds, and Newton's ends nearer to the optimum. */
enum { FEWEST_CELLS = 50000 };
enum { MOST_CACHED_COLUMNS = 16384 };

/* A lane is done once its duality gap is below this share of its objective. */
#define TOLERANCE 1e-8
/* Where the logistic dual variable is exactly 0. */
#define FAR_LOGIT 40

#define EACH_LANE for (int lane = 0; lane < LANES; lane++)

typedef struct {
    double least_freedom;
    double gap, least_gap;        /* relative to the objective */
    double trial_gap, judged_gap; /* those two when the current intervals began */
} lane_progress;

bool mlb_dual_descent_suits(const mlb_points *design)
{
    /* A far longer row would need a dual variable below that of FAR_LOGIT. */
    const float largest_value = 1000;
    int64_t stored = mlb_points_stored(design), large = 0;
    for (int64_t cell = 0; cell < stored; cell++)
        large += fabsf(design->values[cell]) > largest_value;
    return stored >= FEWEST_CELLS && large == 0;
}

double mlb_dual_descent_bytes(const mlb_points *design)
{
    return 12.0 * LANES * design->width + (sizeof(mlb_dual_row) + 13.0) * design->count;
}

mlb_status mlb_dual_descent_init(mlb_dual_descent *self, mlb_context *context)
{
    const mlb_points *design = self->design;
    MLB_CHECK(mlb_kernels_choose(context, &self->kernels));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->rows, design->count));
    MLB_CHECK(MLB_ALLOCATE_ALIGNED(context, self->weights, (int64_t)design->width * LANES));
    MLB_CHECK(mlb_acceleration_init(&self->acceleration, context, design));
    MLB_CHECK(MLB_ALLOCATE(context, self->order, design->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->visited, design->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->has_cost, design->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->lengths, design->count));
    for (int32_t row = 0; row < design->count; row++) {
        mlb_vector point = mlb_points_get(design, row);
        point.count--;
        self->lengths[row] = (float)mlb_vector_squared_length(point, NULL);
        self->mean_length += (double)self->lengths[row] / design->count;
    }
    return MLB_OK;
}

/* A proximal term holds the intercept near its value after the last pass: the method of
 * multipliers. At a fixed point the balance is 0 for a free intercept, and else the intercept
 * itself. */
static void move_centre(const mlb_dual_descent *self, mlb_dual_pass *pass, int lane,
                        double intercept)
{
    pass->centres[lane] =
        (float)(intercept * (self->free_intercept ? 1 : 1 - pass->freedoms[lane]));
}

/* Large beside 1 / the loss's curvature, for the centre to settle in few passes, and yet small
 * beside a row's squared length, which it adds to. */
static void set_freedom(const mlb_dual_descent *self, mlb_dual_pass *pass, int lane, double least)
{
    double freedom = least + self->mean_length * pass->shares[lane] / 10;
    pass->freedoms[lane] = (float)(self->free_intercept ? freedom : fmin(freedom, 1));
}

/* All dual variables are 0, and the centre is that of the best constant model. */
static void start(mlb_dual_descent *self, mlb_dual_pass *pass, lane_progress *progress)
{
    float on[LANES] = {0}, off[LANES] = {0};
    for (int32_t row = 0; row < self->design->count; row++) {
        mlb_dual_row *state = &self->rows[row];
        int32_t costly = 0;
        EACH_LANE
        {
            float cost = state->costs[lane];
            on[lane] += (fabsf(cost) + cost) / 2;
            off[lane] += (fabsf(cost) - cost) / 2;
            costly |= cost != 0;
            state->duals[lane] = 0;
            state->logits[lane] = FAR_LOGIT;
        }
        self->has_cost[row] = costly;
    }
    MLB_ZERO(self->weights, (int64_t)self->design->width * LANES);
    self->acceleration.started = false;
    EACH_LANE
    {
        self->solved[lane] = false;
        pass->shares[lane] = 1;
        pass->least_column_end = MLB_MIN(pass->least_column_end, self->column_ends[lane]);
        pass->running[lane] = on[lane] > 0 && off[lane] > 0;
        if (pass->running[lane] == 0)
            continue;
        progress[lane] = (lane_progress){10.0 / on[lane] + 10.0 / off[lane], INFINITY, INFINITY,
                                         INFINITY, INFINITY};
        set_freedom(self, pass, lane, progress[lane].least_freedom);
        move_centre(self, pass, lane,
                    pass->logistic ? log((double)on[lane] / off[lane])
                                   : (on[lane] - off[lane]) / (on[lane] + off[lane]));
    }
}

/* All rows are shuffled, so that the order of a lane's rows does not depend on the other lanes. */
static int32_t shuffle(mlb_dual_descent *self, mlb_random *random)
{
    int32_t count = 0;
    mlb_random_permutation(random, self->order, self->design->count);
    for (int32_t place = 0; place < self->design->count; place++) {
        self->visited[count] = self->order[place];
        count += self->has_cost[self->order[place]];
    }
    return count;
}

/* The duality gap over the objective, which is at least half the sum of the dual variables. `slope`
 * is the objective's along the intercept, where that sum also bounds the curvature. */
static double relative_gap(const mlb_dual_pass *pass, int lane, double slope)
{
    double least_objective = pass->totals[lane] / 2;
    return (pass->gaps[lane] + slope * slope / (2 * fmin(1, least_objective))) / least_objective;
}

/* Whether a gap that goes on shrinking as it has in the last interval is small enough in time. */
static bool is_on_time(lane_progress *self, int32_t passes)
{
    if (passes % JUDGED_PASSES != 0)
        return true;
    double rate = self->least_gap / self->judged_gap;
    self->judged_gap = self->least_gap;
    return self->least_gap * pow(rate, (double)(MOST_PASSES - passes) / JUDGED_PASSES) <= TOLERANCE;
}

static float *intercepts_of(const mlb_dual_descent *self)
{
    return self->weights + (int64_t)(self->design->width - 1) * LANES;
}

/* Stops the lanes that are solved or too slow, and readies the others for the next pass. Returns
 * whether there are any. Momentum is dropped for one pass whenever a gap has grown. */
static bool finish_pass(mlb_dual_descent *self, mlb_dual_pass *pass, lane_progress *progress,
                        int32_t passes)
{
    float *intercepts = intercepts_of(self);
    bool improved[LANES] = {0}, any = false;
    mlb_acceleration_add_gaps(&self->acceleration, pass);
    EACH_LANE
    {
        if (pass->running[lane] == 0)
            continue;
        intercepts[lane] = pass->centres[lane] + pass->freedoms[lane] * pass->balances[lane];
        move_centre(self, pass, lane, intercepts[lane]);
        float slope = pass->balances[lane] - (self->free_intercept ? 0 : intercepts[lane]);
        double gap = relative_gap(pass, lane, slope);
        improved[lane] = gap <= progress[lane].gap;
        progress[lane].gap = gap;
        progress[lane].least_gap = fmin(progress[lane].least_gap, gap);
        self->solved[lane] = gap <= TOLERANCE;
        bool goes_on = !self->solved[lane] && is_on_time(&progress[lane], passes);
        pass->running[lane] = goes_on;
        any |= goes_on;
    }
    mlb_acceleration_move(&self->acceleration, pass, improved);
    return any;
}

static void accelerate_slow_lanes(mlb_dual_descent *self, mlb_dual_pass *pass,
                                  lane_progress *progress)
{
    bool slow[LANES], any = false;
    EACH_LANE
    {
        any |= slow[lane] = pass->running[lane] > 0 && pass->shares[lane] == 1 &&
                            progress[lane].gap * LEAST_TRIAL_GAIN > progress[lane].trial_gap;
        progress[lane].trial_gap = progress[lane].gap;
    }
    if (any)
        mlb_acceleration_start(&self->acceleration, pass, slow);
    EACH_LANE
    {
        if (!slow[lane])
            continue;
        set_freedom(self, pass, lane, progress[lane].least_freedom);
        pass->centres[lane] =
            intercepts_of(self)[lane] - pass->freedoms[lane] * pass->balances[lane];
    }
}

mlb_status mlb_dual_descent_solve(mlb_dual_descent *self, mlb_context *context)
{
    const mlb_points *design = self->design;
    mlb_dual_pass pass = {
        .x = {design->starts, design->columns, design->values, .rows = self->visited},
        .lengths = self->lengths,
        .rows = self->rows,
        .weights = self->weights,
        .column_ends = self->column_ends,
        .least_column_end = design->width,
        .wide = design->width > MOST_CACHED_COLUMNS,
        .logistic = self->loss == MLB_LOG_LOSS};
    mlb_random random = {0};
    lane_progress progress[LANES] = {{0}};
    start(self, &pass, progress);
    for (int32_t passes = 1, any = true; any && passes <= MOST_PASSES; passes++) {
        MLB_CHECK(mlb_check_cancelled(context));
        pass.x.count = shuffle(self, &random);
        self->kernels.learning.descend_dual(&pass);
        any = finish_pass(self, &pass, progress, passes);
        if (passes % TRIAL_PASSES == 0)
            accelerate_slow_lanes(self, &pass, progress);
    }
    return MLB_OK;
}

double mlb_dual_descent_margin(const mlb_dual_descent *self, int32_t row, int32_t lane)
{
    mlb_vector point = mlb_points_get(self->design, row);
    double sum = 0;
    for (int32_t e = 0; e < point.count; e++)
        sum += (double)point.values[e] * self->weights[(int64_t)point.columns[e] * LANES + lane];
    return sum;
}

void mlb_dual_descent_clear(mlb_dual_descent *self)
{
    free(self->rows);
    free(self->weights);
    mlb_acceleration_clear(&self->acceleration);
    free(self->order);
    free(self->visited);
    free(self->has_cost);
    free(self->lengths);
}
