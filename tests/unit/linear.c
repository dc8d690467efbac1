/* The linear learners against scikit-learn's optimum, and against the gradient of their objective.
 */
#include "learners/linear/linear.h"
#include "classifiers/reduction/base_models.h"
#include "learners/linear/dual_descent.h"
#include "support/fitting.h"

/* coef_ and intercept_ of LogisticRegression and LinearSVC in scikit-learn 1.9.1, at tol=1e-12. */
static const struct {
    const char *base;
    double optimum[7];
} references[] = {
    {"logistic(scale=none)",
     {2.039058, -1.799056, 0.637872, -0.081113, 0.234304, -0.126683, -3.723041}},
    {"logistic(scale=none,c=0.05,balanced=true)",
     {0.840140, -0.538929, 0.182685, 0.105056, -0.111088, 0.008641, -1.364696}},
    {"linear_svm(scale=none,calibration=none)",
     {0.867592, -0.955426, 0.208099, -0.103500, 0.120432, -0.112584, -1.124256}},
    {"linear_svm(scale=none,calibration=none,c=0.05,balanced=true)",
     {0.534546, -0.539804, 0.114574, -0.113242, -0.030269, -0.129086, -0.270456}},
};

TEST(the_optimum_is_scikit_learns)
{
    sample data = sample_zeros(120, 6, 1);
    for (int32_t r = 0; r < data.rows; r++) {
        double *x = value_at(data, r, 0);
        for (int32_t c = 0; c < data.columns; c++)
            x[c] = (r + c) % 3 ? (r * r * 7 + r * (c + 1) * 13 + c * 5) % 23 / 5.0 : 0;
        data.on[r] = x[0] - x[1] + x[2] / 2 + r * 11 % 7 / 2.0 > 3.5;
    }
    for (int32_t i = 0; i < MLB_COUNT(references); i++) {
        const mlb_dataset *rows = sample_dataset(data, i % 2);
        sample scores = predictions(fitted(rows, "br(base=%s)", references[i].base), rows);
        for (int32_t r = 0; r < data.rows; r++) {
            double expected = references[i].optimum[data.columns];
            for (int32_t c = 0; c < data.columns; c++)
                expected += references[i].optimum[c] * *value_at(data, r, c);
            NEAR(log(scores.values[r] / (1 - scores.values[r])), expected, 1e-3);
        }
    }
}

static sample sparse_counts(uint64_t seed, int32_t rows, int32_t labels)
{
    mlb_random random = {seed};
    sample self = sample_zeros(rows, 40, labels);
    for (int32_t r = 0; r < rows; r++) {
        for (int32_t c = 0; c < self.columns; c++)
            *value_at(self, r, c) =
                mlb_random_below(&random, 5) && r != c ? 0 : 1 + mlb_random_below(&random, 3);
        for (int32_t l = 0; l < labels; l++)
            *label_at(self, r, l) = r == l || *value_at(self, r, l) + *value_at(self, r, l + 1) +
                                                      mlb_random_normal(&random) >
                                                  1 + l / 4.0;
    }
    return self;
}

static double input_of(sample data, const mlb_member *member, int32_t problem, int32_t row,
                       int32_t input)
{
    if (input < data.columns)
        return !member->columns || member->columns[input] ? *value_at(data, row, input) : 0;
    return input - data.columns < problem
               ? *label_at(data, row, member->chain[input - data.columns])
               : 0;
}

/* The largest entry of one model's gradient; its rows and their classes are given. */
static double steepest(const mlb_linear *linear, sample data, const mlb_member *member,
                       int32_t problem, const mlb_problem *rows, bool hinge)
{
    int32_t model = member->first_model + problem;
    double *gradient = SCRATCH(double, linear->inputs), *weights = SCRATCH(double, linear->inputs);
    double intercept = linear->models[model].intercept, by_intercept = hinge ? intercept : 0;
    for (int64_t i = 0; i < linear->inputs; i++)
        gradient[i] = weights[i] = linear->weights[i * linear->members->models + model];
    for (int32_t e = 0; e < rows->count; e++) {
        double sign = rows->classes[e] ? 1 : -1, margin = intercept;
        for (int32_t i = 0; i < linear->inputs; i++)
            margin += weights[i] * input_of(data, member, problem, rows->rows[e], i);
        double slope =
            -sign * (hinge ? 2 * fmax(0, 1 - sign * margin) : 1 / (1 + exp(sign * margin)));
        by_intercept += slope;
        for (int32_t i = 0; i < linear->inputs; i++)
            gradient[i] += slope * input_of(data, member, problem, rows->rows[e], i);
    }
    double largest = fabs(by_intercept);
    for (int32_t i = 0; i < linear->inputs; i++)
        largest = fmax(largest, fabs(gradient[i]));
    return largest;
}

/* Problems past the labels are the pairs (0, 1), (0, 2), (1, 2) and so on. */
static mlb_problem rows_of(sample data, const mlb_member *member, int32_t problem)
{
    mlb_problem out = {.rows = SCRATCH(int32_t, data.rows), .classes = SCRATCH(int32_t, data.rows)};
    int32_t label = member->chain ? member->chain[problem] : problem, rival = -1;
    if (problem >= data.labels)
        for (label = problem - data.labels, rival = 1; label >= rival; rival++)
            label -= rival;
    for (int32_t e = 0; e < data.rows; e++) {
        int32_t row = out.rows[out.count] = member->sample ? member->sample[e] : e;
        out.classes[out.count] = *label_at(data, row, label);
        out.count += rival < 0 || *label_at(data, row, label) != *label_at(data, row, rival);
    }
    return out;
}

TEST(every_model_of_every_classifier_is_at_its_minimum)
{
    sample data = sparse_counts(1, 300, 11);
    for (const char *const *start =
             OPTIONS("br(", "cc(order=random,", "clr(", "ecc(members=2,features=0.7,");
         *start; start++) {
        for (int hinge = 0; hinge < 2; hinge++) {
            const mlb_model *model = fitted(sample_dataset(data, hinge), "%sbase=%s(scale=none))",
                                            *start, hinge ? "linear_svm" : "logistic");
            const mlb_linear *linear = ((const mlb_base_models *)model->pipeline.state)->models;
            for (int32_t m = 0; m < linear->members->models; m++) {
                const mlb_member *member =
                    &linear->members->items[m / linear->members->items[0].problems];
                mlb_problem rows = rows_of(data, member, m - member->first_model);
                double slope =
                    steepest(linear, data, member, m - member->first_model, &rows, hinge);
                EXPECT(slope < 0.01, "%s, model %d: a slope of %g is left", mlb_model_spec(model),
                       m, slope);
            }
        }
    }
    assert_string_equal(warnings, "");
}

TEST(a_chain_feeds_its_own_decisions_forward)
{
    sample data = sparse_counts(2, 120, 5);
    const mlb_model *model =
        fitted(sample_dataset(data, true), "cc(base=logistic(scale=none),order=[3,1,4,0,2])");
    const mlb_linear *linear = ((const mlb_base_models *)model->pipeline.state)->models;
    sample ours = predictions(model, sample_dataset(data, true));
    data.on = ours.on;
    for (int32_t r = 0; r < data.rows; r++) {
        for (int32_t place = 0; place < data.labels; place++) {
            double margin = linear->models[place].intercept;
            for (int32_t i = 0; i < linear->inputs; i++)
                margin += linear->weights[i * data.labels + place] *
                          input_of(data, linear->members->items, place, r, i);
            NEAR(*value_at(ours, r, linear->members->items[0].chain[place]), 1 / (1 + exp(-margin)),
                 1e-12);
        }
    }
}

enum { ROWS_FOR_DUAL_DESCENT = 6000 };

TEST(a_label_does_not_depend_on_the_others_in_its_lanes)
{
    static const struct {
        const char *spec;
        int32_t rows;
    } cases[] = {{"br(base=logistic)", 150},
                 {"br(base=logistic)", ROWS_FOR_DUAL_DESCENT},
                 /* Its lanes are accelerated, and not all after the same pass. */
                 {"br(base=logistic(c=8))", ROWS_FOR_DUAL_DESCENT}};
    for (int32_t i = 0; i < MLB_COUNT(cases); i++) {
        sample data = sparse_counts(3, cases[i].rows, 9), one = data;
        one.labels = 1;
        one.on = SCRATCH(uint8_t, data.rows);
        sample together = fit_and_predict(cases[i].spec, data, data);
        for (int32_t label = 0; label < data.labels; label += 4) {
            for (int32_t r = 0; r < data.rows; r++)
                one.on[r] = *label_at(data, r, label);
            sample alone = fit_and_predict(cases[i].spec, one, one);
            for (int32_t r = 0; r < data.rows; r++)
                NEAR(*value_at(together, r, label), alone.values[r], 0);
        }
    }
}

/* Values up to 1, and a first row with next to no weight. */
static sample large_sample(uint64_t seed, int32_t labels)
{
    sample self = sparse_counts(seed, ROWS_FOR_DUAL_DESCENT, labels);
    self.weights = SCRATCH(double, self.rows);
    for (int32_t r = 0; r < self.rows; r++) {
        self.weights[r] = r == 0 ? 1e-20 : 1;
        for (int32_t c = 0; c < self.columns; c++)
            *value_at(self, r, c) /= 3;
    }
    return self;
}

static double widest_weight_gap(const mlb_model *a, const mlb_model *b)
{
    const mlb_linear *one = ((const mlb_base_models *)a->pipeline.state)->models,
                     *other = ((const mlb_base_models *)b->pipeline.state)->models;
    float widest = 0; /* GCC 12 for ARM crashes on the same loop with a double */
    for (int64_t w = 0; w < (int64_t)one->inputs * one->members->models; w++)
        widest = fmaxf(widest, fabsf(one->weights[w] - other->weights[w]));
    return widest;
}

/* A huge value in the first row leaves the same problems to Newton's method. At the
 * largest c, dual descent gives up. It would at c = 100 and 1,000 too, without acceleration. */
TEST(large_data_gets_the_models_of_newtons_method)
{
    static const struct {
        const char *classifier, *base;
        int32_t labels;
        bool descends;
    } cases[] = {{"br", "logistic(c=1", 3, true},
                 {"br", "linear_svm(c=0.1,balanced=true", 3, true},
                 {"br", "linear_svm(c=100,calibration=none", 3, true},
                 {"br", "logistic(c=1000", 3, true},
                 {"br", "linear_svm(c=100000,calibration=none", 3, false},
                 {"cc", "logistic(c=1", MLB_DUAL_LANES + 2, true},
                 {"cc", "linear_svm(c=1", 3, true}};
    for (int32_t i = 0; i < MLB_COUNT(cases); i++) {
        sample data = large_sample(4, cases[i].labels);
        const mlb_dataset *rows = sample_dataset(data, true);
        *value_at(data, 0, 0) = 1e4;
        const mlb_model *ours = fitted(rows, "%s(base=%s,scale=none))", cases[i].classifier,
                                       cases[i].base),
                        *newton = fitted(sample_dataset(data, true), "%s(base=%s,scale=none))",
                                         cases[i].classifier, cases[i].base);
        double widest = widest_weight_gap(ours, newton);
        EXPECT(widest < 2e-3 && (widest > 0) == cases[i].descends, "%s differs by %g",
               mlb_model_spec(ours), widest);
        if (strcmp(cases[i].classifier, "br") == 0) /* a chain's near ties may fall either way */
            expect_same_predictions(predictions(ours, rows), predictions(newton, rows), 3e-4);
    }
}

static mlb_points random_design(mlb_random *random, int32_t rows, int32_t width)
{
    mlb_points design = {.width = width};
    for (int32_t row = 0; row < rows; row++) {
        OK(mlb_points_append(&design, context, (mlb_vector){0}));
        for (int32_t column = 0; row % 17 && column < width - 1; column++)
            if (mlb_random_below(random, 8) == 0)
                OK(mlb_points_extend(&design, context, column,
                                     (float)(0.3 * mlb_random_normal(random))));
        OK(mlb_points_extend(&design, context, width - 1, 1));
    }
    return design;
}

TEST(a_huge_value_is_left_to_newtons_method)
{
    mlb_random random = {1};
    mlb_points design = random_design(&random, 2 * ROWS_FOR_DUAL_DESCENT, 40);
    assert_true(mlb_dual_descent_suits(&design));
    design.values[9] = -1e11F;
    assert_false(mlb_dual_descent_suits(&design));
    mlb_points_clear(&design);
}

/* The objective's steepest slope, for the sum of the costs' sizes. */
static double relative_slope(const mlb_dual_descent *solver, int32_t lane)
{
    const mlb_points *design = solver->design;
    double *gradient = SCRATCH(double, design->width), total = 0, largest = 0;
    for (int64_t column = 0; column < design->width - solver->free_intercept; column++)
        gradient[column] = solver->weights[column * MLB_DUAL_LANES + lane];
    for (int32_t row = 0; row < design->count; row++) {
        mlb_vector point = mlb_points_get(design, row);
        double cost = solver->rows[row].costs[lane],
               margin = copysign(1, cost) * mlb_dual_descent_margin(solver, row, lane);
        double fall =
            solver->loss == MLB_LOG_LOSS ? 1 / (1 + exp(margin)) : 2 * fmax(0, 1 - margin);
        for (int32_t e = 0; e < point.count; e++)
            gradient[point.columns[e]] -= cost * fall * point.values[e];
        total += fabs(cost);
    }
    for (int32_t column = 0; column < design->width; column++)
        largest = fmax(largest, fabs(gradient[column]));
    return largest / total;
}

/* The last three lanes have no rows, costs too large to finish, and costs that overflow. */
TEST(dual_descent_reaches_the_minimum_or_says_that_it_did_not)
{
    enum { EASY = MLB_DUAL_LANES - 3 };
    static const float last_costs[] = {0, 1e6F, INFINITY};
    for (uint64_t seed = 0; seed < 8; seed++) {
        mlb_random random = {seed};
        mlb_points design = random_design(&random, 200 + mlb_random_below(&random, 200), 40);
        bool logistic = seed % 2;
        mlb_dual_descent solver = {&design, logistic ? MLB_LOG_LOSS : MLB_SQUARED_HINGE,
                                   .free_intercept = logistic};
        OK(mlb_dual_descent_init(&solver, context));
        for (int32_t row = 0; row < design.count; row++) {
            for (int32_t lane = 0; lane < MLB_DUAL_LANES; lane++) {
                bool on = row == 1 || mlb_random_below(&random, 2 + lane) == 0;
                float size = lane >= EASY ? last_costs[lane - EASY]
                             : row % 5    ? (float)(0.2 + mlb_random_uniform(&random))
                                          : 0;
                size *= lane % 5 == 1 ? 1e-5F : 1; /* steps far below an intercept's last bit */
                solver.rows[row].costs[lane] = on ? size : -size;
            }
        }
        for (int32_t lane = 0; lane < MLB_DUAL_LANES; lane++)
            solver.column_ends[lane] = design.width;
        OK(mlb_dual_descent_solve(&solver, context));
        for (int32_t lane = 0; lane < MLB_DUAL_LANES; lane++) {
            EXPECT(solver.solved[lane] == (lane < EASY), "seed %d, lane %d", (int)seed, lane);
            if (lane < EASY)
                NEAR(relative_slope(&solver, lane), 0, 2e-4); /* about the root of the tolerance */
        }
        mlb_dual_descent_clear(&solver);
        mlb_points_clear(&design);
    }
}

RUN_TESTS(CASE(the_optimum_is_scikit_learns),
          CASE(every_model_of_every_classifier_is_at_its_minimum),
          CASE(a_chain_feeds_its_own_decisions_forward),
          CASE(a_label_does_not_depend_on_the_others_in_its_lanes),
          CASE(large_data_gets_the_models_of_newtons_method),
          CASE(a_huge_value_is_left_to_newtons_method),
          CASE(dual_descent_reaches_the_minimum_or_says_that_it_did_not))
