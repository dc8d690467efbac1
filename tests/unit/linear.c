/* The linear learners against scikit-learn's optimum, and against the gradient of their objective.
 */
#include "learners/linear/linear.h"
#include "classifiers/reduction/base_models.h"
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

TEST(a_label_does_not_depend_on_the_others_in_its_lanes)
{
    sample data = sparse_counts(3, 150, 9), one = data;
    one.labels = 1;
    one.on = SCRATCH(uint8_t, data.rows);
    for (int32_t r = 0; r < data.rows; r++)
        one.on[r] = *label_at(data, r, 5);
    sample together = fit_and_predict("br(base=logistic)", data, data),
           alone = fit_and_predict("br(base=logistic)", one, one);
    for (int32_t r = 0; r < data.rows; r++)
        NEAR(*value_at(together, r, 5), alone.values[r], 0);
}

RUN_TESTS(CASE(the_optimum_is_scikit_learns),
          CASE(every_model_of_every_classifier_is_at_its_minimum),
          CASE(a_chain_feeds_its_own_decisions_forward),
          CASE(a_label_does_not_depend_on_the_others_in_its_lanes))
