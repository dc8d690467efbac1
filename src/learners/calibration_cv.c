#include "learners/calibration_cv.h"

#include "core/memory.h"

const char *const mlb_calibration_names[] = {"grouped", "ungrouped", "none", NULL};

static mlb_calibration calibration_of(const mlb_arguments *arguments)
{
    const mlb_argument *argument = mlb_arguments_get(arguments, "calibration");
    return argument ? (mlb_calibration)argument->integer : MLB_UNCALIBRATED;
}

bool mlb_gives_oof_scores(const mlb_arguments *arguments, const mlb_problem_set *problem_set)
{
    return !problem_set->parents || calibration_of(arguments) != MLB_UNGROUPED;
}

mlb_status mlb_calibration_cv_init(mlb_calibration_cv *self, mlb_context *context,
                                   const mlb_problem_set *problem_set,
                                   const mlb_arguments *arguments, const mlb_member *member)
{
    int32_t entries = mlb_member_rows(member, problem_set->data);
    *self = (mlb_calibration_cv){.problem_set = problem_set,
                                 .cost = mlb_arguments_real(arguments, "c"),
                                 .balanced = mlb_arguments_integer(arguments, "balanced"),
                                 .calibration = calibration_of(arguments)};
    MLB_CHECK(MLB_ALLOCATE(context, self->problem.rows, entries));
    MLB_CHECK(MLB_ALLOCATE(context, self->problem.classes, entries));
    MLB_CHECK(MLB_ALLOCATE(context, self->withheld, entries));
    MLB_CHECK(MLB_ALLOCATE(context, self->decisions, entries));
    MLB_CHECK(MLB_ALLOCATE(context, self->order, MLB_MAX(entries, problem_set->originals)));
    return MLB_ALLOCATE(context, self->folds, problem_set->originals);
}

/* As libsvm does: every entry for itself, whatever its class. */
static void deal_entries(mlb_calibration_cv *self, mlb_random *random)
{
    mlb_random_permutation(random, self->order, self->problem.count);
    for (int32_t place = 0; place < self->problem.count; place++)
        self->withheld[self->order[place]] = (uint8_t)(1 << place % MLB_FOLDS);
}

static mlb_index_list parents_of(const mlb_calibration_cv *self, int32_t entry)
{
    const mlb_ragged *parents = self->problem_set->parents;
    const int32_t *row = &self->problem.rows[entry];
    return parents ? mlb_ragged_list(parents, *row) : (mlb_index_list){1, row};
}

/* Deals the original rows out, the seeds of each class evenly. An entry is withheld from the fold
 * of each of its parents. Joining the parents of synthetic rows into groups instead could put all
 * of a rare label in one fold. */
static void deal_families(mlb_calibration_cv *self, mlb_random *random)
{
    enum { NO_SEED, NEGATIVE, POSITIVE };
    int32_t originals = self->problem_set->originals, sizes[3] = {0};
    uint8_t *kinds = self->folds;
    MLB_ZERO(kinds, originals);
    for (int32_t e = 0; e < self->problem.count; e++) {
        uint8_t *kind = &kinds[parents_of(self, e).items[0]];
        *kind = (uint8_t)MLB_MAX(*kind, NEGATIVE + self->problem.classes[e]);
    }
    for (int32_t row = 0; row < originals; row++)
        sizes[kinds[row]]++;
    int32_t turns[3] = {[NEGATIVE] = sizes[POSITIVE]};
    mlb_random_permutation(random, self->order, originals);
    for (int32_t place = 0; place < originals; place++) {
        int32_t row = self->order[place];
        self->folds[row] = (uint8_t)(turns[kinds[row]]++ % MLB_FOLDS);
    }
    for (int32_t e = 0; e < self->problem.count; e++) {
        mlb_index_list parents = parents_of(self, e);
        for (int32_t p = 0; p < parents.count; p++)
            self->withheld[e] |= (uint8_t)(1 << self->folds[parents.items[p]]);
    }
}

static void count_folds(mlb_calibration_cv *self)
{
    int32_t by_pattern[1 << MLB_FOLDS][2] = {{0}};
    for (int32_t e = 0; e < self->problem.count; e++) {
        by_pattern[self->withheld[e]][self->problem.classes[e]]++;
        self->decisions[e] = NAN;
    }
    memset(self->counts, 0, sizeof self->counts);
    for (int32_t fold = 0; fold <= MLB_FULL_FIT; fold++)
        for (int pattern = 0; pattern < 1 << MLB_FOLDS; pattern++)
            for (int class = 0; class < 2 && !(pattern >> fold & 1); class ++)
                self->counts[fold][class] += by_pattern[pattern][class];
}

void mlb_calibration_cv_load(mlb_calibration_cv *self, const mlb_member *member, int32_t problem)
{
    const mlb_problem_set *problem_set = self->problem_set;
    problem_set->get_targets(problem_set, member, problem, &self->problem);
    self->model = member->first_model + problem;
    bool folded = !self->problem.vote_only &&
                  (self->calibration != MLB_UNCALIBRATED || problem_set->oof_scores);
    self->first_fold = folded ? 0 : MLB_FULL_FIT;
    mlb_random random = mlb_stream_open(problem_set->stream, "folds", self->model);
    MLB_ZERO(self->withheld, self->problem.count);
    if (folded && self->calibration == MLB_UNGROUPED)
        deal_entries(self, &random);
    else if (folded)
        deal_families(self, &random);
    count_folds(self);
    for (int class = 0; class < 2; class ++) {
        double weight = self->balanced ? self->problem.count /
                                             (2.0 * MLB_MAX(1, self->counts[MLB_FULL_FIT][class]))
                                       : 1;
        self->class_costs[class] = (class ? 1 : -1) * self->cost * weight;
    }
}

bool mlb_calibration_cv_is_trivial(const mlb_calibration_cv *self, int32_t fold, double *decision)
{
    const int32_t *counts = self->counts[fold], *all = self->counts[MLB_FULL_FIT];
    /* To Platt scaling a fold's certainty is just the margin. */
    bool calibrated = self->calibration != MLB_UNCALIBRATED && all[0] > 0 && all[1] > 0;
    *decision = ((counts[1] > 0) - (counts[0] > 0)) * (calibrated ? 1 : MLB_CERTAIN);
    return counts[0] == 0 || counts[1] == 0;
}

mlb_sigmoid mlb_calibration_cv_finish(const mlb_calibration_cv *self)
{
    const mlb_problem_set *problem_set = self->problem_set;
    const mlb_problem *problem = &self->problem;
    mlb_sigmoid sigmoid = MLB_PLAIN_SIGMOID;
    double constant = 0;
    if (self->first_fold == MLB_FULL_FIT)
        return sigmoid;
    if (self->calibration != MLB_UNCALIBRATED &&
        !mlb_calibration_cv_is_trivial(self, MLB_FULL_FIT, &constant))
        sigmoid = mlb_sigmoid_fit(self->decisions, problem->classes, problem->count,
                                  self->calibration == MLB_GROUPED);
    for (int32_t e = 0; problem_set->oof_scores && e < problem->count; e++)
        problem_set
            ->oof_scores[(int64_t)problem->rows[e] * problem_set->members->models + self->model] =
            mlb_sigmoid_apply(sigmoid, self->decisions[e]);
    return sigmoid;
}

void mlb_calibration_cv_clear(mlb_calibration_cv *self)
{
    free(self->problem.rows);
    free(self->problem.classes);
    free(self->withheld);
    free(self->decisions);
    free(self->order);
    free(self->folds);
}
