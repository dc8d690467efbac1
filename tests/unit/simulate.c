/* Simulated rows against what was asked. Tolerances are about four standard errors. */
#include "support/samples.h"

#define ROWS "rows=60000"
#define ERROR (4 / sqrt(60000))
#define MATRIX "a-matrix=1,1,0;0,1,1;1,1,1"

static sample simulate(const char *const *options, mlb_report **design)
{
    mlb_dataset *data = NULL;
    OK(mlb_dataset_simulate(context, options, &data, design));
    return sample_of(owned(data));
}

/* Columns past the features are labels. */
static double cell(sample data, int32_t row, int32_t column)
{
    return column < data.columns ? *value_at(data, row, column)
                                 : *label_at(data, row, column - data.columns);
}

static double covariance(sample data, int32_t a, int32_t b)
{
    double sum_a = 0, sum_b = 0, products = 0, n = data.rows;
    for (int32_t r = 0; r < data.rows; r++) {
        sum_a += cell(data, r, a);
        sum_b += cell(data, r, b);
        products += cell(data, r, a) * cell(data, r, b);
    }
    return (products - sum_a * sum_b / n) / (n - 1);
}

static double label_correlation(sample data, int32_t a, int32_t b)
{
    a += data.columns;
    b += data.columns;
    return covariance(data, a, b) / sqrt(covariance(data, a, a) * covariance(data, b, b));
}

/* The variance beyond the noise's 1, summed over the three relevant features. */
static double signal_of(sample data)
{
    return covariance(data, 0, 0) + covariance(data, 1, 1) + covariance(data, 2, 2) - 3;
}

TEST(equal_densities_give_rho_and_the_signal)
{
    sample data =
        simulate(OPTIONS(ROWS, "densities=0.3,0.3,0.3", MATRIX, "rho=0.4", "signal=3"), NULL);
    for (int32_t l = 0; l < 3; l++) {
        NEAR((double)sample_positives(data, l) / data.rows, 0.3, ERROR * 0.46);
        NEAR(label_correlation(data, l, (l + 1) % 3), 0.4, ERROR);
    }
    NEAR(signal_of(data), 3, 7 * ERROR);
}

TEST(unequal_densities_give_what_the_design_reports)
{
    for (int rule = 0; rule < 2; rule++) {
        mlb_report *design = NULL;
        sample data =
            simulate(OPTIONS(ROWS, "densities=0.5,0.05,0.2", MATRIX, "rho=0.8", "signal=3",
                             rule ? "signal-rule=exact" : "signal-rule=published"),
                     &design);
        const double densities[] = {0.5, 0.05, 0.2};
        double mean_correlation = 0,
               expected = report_number(design, "summary", 0, "expected_signal");
        for (int32_t l = 0; l < 3; l++) {
            NEAR((double)sample_positives(data, l) / data.rows, densities[l],
                 ERROR * sqrt(densities[l]));
            mean_correlation += label_correlation(data, l, (l + 1) % 3) / 3;
        }
        NEAR(mean_correlation, report_number(design, "summary", 0, "expected_label_correlation"),
             ERROR);
        NEAR(signal_of(data), expected, 7 * ERROR);
        assert_true(rule ? expected == 3 : expected < 2.2);
        mlb_report_free(design);
    }
    CONTAINS(warnings, "--signal-rule exact meets it");
}

TEST(the_effect_follows_the_published_formula)
{
    /* a = A p = (0.7, 0.2); A'A is 1 off the diagonal; s = (0.5, 0.4). */
    double v = (0.7 + 0.2) + 2 * (0.25 * 0.5 * 0.4 + 0.5 * 0.2) - (0.7 * 0.7 + 0.2 * 0.2);
    mlb_report *design = NULL;
    simulate(OPTIONS("densities=0.5,0.2", "a-matrix=1,1;0,1"), &design);
    NEAR(report_number(design, "summary", 0, "effect"), sqrt(0.5 / v), 1e-14);
    mlb_report_free(design);
}

TEST(negative_rho_opposes_adjacent_labels)
{
    sample data =
        simulate(OPTIONS(ROWS, "densities=0.5,0.5,0.5", MATRIX, "rho=-0.9", "signal=3"), NULL);
    NEAR(label_correlation(data, 0, 1), -0.9, ERROR);
    NEAR(label_correlation(data, 0, 2), 0.81, ERROR);
    NEAR(signal_of(data), 3, 7 * ERROR);
    CONTAINS(warnings, "not positive");
}

TEST(noise_has_the_correlation_asked_for)
{
    for (int negative = 0; negative < 2; negative++) {
        sample data =
            simulate(OPTIONS(ROWS, "features=5", "noise-features=2", "signal=0",
                             negative ? "feature-correlation=-0.4" : "feature-correlation=0.5"),
                     NULL);
        for (int32_t a = 0; a < 5; a++) {
            NEAR(covariance(data, a, a), 1, 1.5 * ERROR);
            for (int32_t b = 0; b < a; b++)
                NEAR(covariance(data, a, b), (a < 3) * (negative ? -0.4 : 0.5), 1.2 * ERROR);
        }
    }
}

TEST(drawn_parameters_follow_their_distributions)
{
    /* So skewed a normal is nearly a half-normal, whose mean is scale * sqrt(2 / pi). */
    enum { LABELS = 3000 };
    mlb_report *design = NULL;
    simulate(OPTIONS("rows=1", "label-count=3000", "density=0.3"), &design);
    double sums[2] = {0, 0}, majority = 0, ones = 0;
    for (int32_t l = 0; l < LABELS; l++) {
        double density = report_number(design, "per_label", l, "expected_density");
        sums[density > 0.3025] += density;
        majority += density > 0.3025;
        ones += report_number(design, "per_label", l, "relevant_features");
    }
    NEAR(majority, 900, 2);
    NEAR(sums[0] / 2100, 0.3 - 0.1 * 0.791, 0.0055); /* 0.791: redrawn beyond three scales */
    NEAR(sums[1] / 900, 0.305 + 0.11 * 0.798, 0.009);
    NEAR(ones / (10 * LABELS), 0.242, 0.01); /* P(N(0.43, 0.1) > 0.5) */
    mlb_report_free(design);
}

/* A shape is symmetric about its centre, so the middle of its rows' extent estimates it. */
static void estimate_centre(sample data, int32_t label, double *centre)
{
    for (int32_t c = 0; c < 2; c++) {
        double low = INFINITY, high = -INFINITY;
        for (int32_t r = 0; r < data.rows; r++) {
            low = *label_at(data, r, label) ? fmin(low, *value_at(data, r, c)) : low;
            high = *label_at(data, r, label) ? fmax(high, *value_at(data, r, c)) : high;
        }
        centre[c] = (low + high) / 2;
    }
}

static double reach(bool spheres, double x, double y)
{
    return spheres ? hypot(x, y) : fmax(fabs(x), fabs(y));
}

#define SHAPES(spheres) \
    (spheres) ? "method=hyperspheres" : "method=hypercubes", ROWS, "features=6", \
        "noise-features=1", "redundant-features=3", "min-radius=0.3", "max-radius=0.6"

TEST(a_row_has_the_labels_of_the_shapes_that_hold_it)
{
    for (int spheres = 0; spheres < 2; spheres++) {
        mlb_report *design = NULL;
        sample data = simulate(OPTIONS(SHAPES(spheres), "label-count=4"), &design);
        for (int32_t l = 0; l < 4; l++) {
            double centre[2], radius = report_number(design, "per_label", l, "radius");
            NEAR(radius, 0.45, 0.15);
            estimate_centre(data, l, centre);
            for (int32_t r = 0; r < data.rows; r++) {
                const double *x = value_at(data, r, 0);
                double beyond = reach(spheres, x[0] - centre[0], x[1] - centre[1]) - radius;
                assert_true(fabs(beyond) < 0.01 || *label_at(data, r, l) == (beyond < 0));
                assert_true(reach(spheres, x[0], x[1]) <= 1 && x[3] == x[0] && x[4] == x[1] &&
                            x[5] == x[0]);
            }
            NEAR(covariance(data, 2, data.columns + l), 0, ERROR / 3);
        }
        mlb_report_free(design);
    }
}

TEST(shapes_are_filled_evenly_and_labels_flip_as_often_as_asked)
{
    for (int spheres = 0; spheres < 2; spheres++) {
        mlb_report *design = NULL;
        sample data =
            simulate(OPTIONS(SHAPES(spheres), "label-count=1", "label-noise=0.2"), &design);
        double radius = report_number(design, "per_label", 0, "radius");
        NEAR(covariance(data, 0, 0) / (radius * radius), spheres ? 1 / 4.0 : 1 / 3.0, ERROR / 3);
        NEAR((double)sample_positives(data, 0) / data.rows, 0.8, ERROR * 0.4);
        mlb_report_free(design);
    }
}

TEST(any_allocation_may_fail)
{
    mlb_dataset *data = NULL;
    mlb_report *design = NULL;
    UNDER_FAILING_ALLOCATIONS(mlb_dataset_simulate(
        context, OPTIONS("rows=30", "densities=0.5,0.2,0.1", MATRIX), &data, &design));
    mlb_report_free(design);
    UNDER_FAILING_ALLOCATIONS(mlb_dataset_describe(data, context, NULL, &design));
    mlb_report_free(design);
    mlb_dataset_free(data);
    UNDER_FAILING_ALLOCATIONS(
        mlb_dataset_simulate(context, OPTIONS("method=hypercubes", "rows=9"), &data, NULL));
    mlb_dataset_free(data);
}

RUN_TESTS(CASE(equal_densities_give_rho_and_the_signal),
          CASE(unequal_densities_give_what_the_design_reports),
          CASE(the_effect_follows_the_published_formula),
          CASE(negative_rho_opposes_adjacent_labels), CASE(noise_has_the_correlation_asked_for),
          CASE(drawn_parameters_follow_their_distributions),
          CASE(a_row_has_the_labels_of_the_shapes_that_hold_it),
          CASE(shapes_are_filled_evenly_and_labels_flip_as_often_as_asked),
          CASE(any_allocation_may_fail))
