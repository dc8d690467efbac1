/* A chain's kernel rows, which share the labels' part among equal labelsets, against the formula.
 */
#include "learners/svm/kernel_rows.h"

#include <math.h>

#include "core/random.h"
#include "support/check.h"

enum { ROWS = 90, FEATURES = 3, LABELS = 70 };

static float inputs[ROWS][FEATURES + LABELS];

/* Some of the columns of `inputs`. */
static mlb_points points_of(int32_t first, int32_t width)
{
    mlb_points points = {.width = width};
    for (int32_t r = 0; r < ROWS; r++) {
        int32_t count = 0, columns[LABELS];
        float values[LABELS];
        for (int32_t c = 0; c < width; c++) {
            columns[count] = c;
            values[count] = inputs[r][first + c];
            count += values[count] != 0;
        }
        OK(mlb_points_append(&points, context, (mlb_vector){count, columns, values}));
    }
    return points;
}

static double naive_kernel(mlb_kernel_function function, int32_t a, int32_t b, int32_t known)
{
    double distance = 0, product = 0;
    for (int32_t c = 0; c < FEATURES + known; c++) {
        distance += pow(inputs[a][c] - inputs[b][c], 2);
        product += inputs[a][c] * inputs[b][c];
    }
    return function.type == MLB_RBF ? exp(-function.gamma * distance) : product;
}

static void expect_the_formula(const mlb_kernel_table *table, const mlb_points *labels,
                               double budget)
{
    const int32_t lengths[] = {1, 9, 63, 64, LABELS};
    mlb_kernel_rows kernel = {.budget = budget};
    for (int32_t k = 0; k < MLB_COUNT(lengths); k++) {
        OK(mlb_kernel_rows_open(&kernel, context, table, labels, lengths[k]));
        for (int32_t a = 0; a < ROWS; a++) {
            const float *row = mlb_kernel_row(&kernel, a);
            for (int32_t b = 0; b < ROWS; b++)
                NEAR(row[b], naive_kernel(table->source->function, a, b, lengths[k]), 1e-5);
        }
    }
    mlb_kernel_rows_clear(&kernel);
}

/* The labels in the middle are off, so that many rows differ in the last ones alone. */
TEST(chained_rows_are_the_kernel_of_features_and_known_labels)
{
    mlb_random random = {1};
    int32_t rows[ROWS];
    for (int32_t r = 0; r < ROWS; r++) {
        rows[r] = r;
        for (int32_t c = 0; c < FEATURES; c++)
            inputs[r][c] = (float)mlb_random_uniform(&random);
        for (int32_t l = 0; l < LABELS; l++)
            inputs[r][FEATURES + l] = (l < 8 || l > 60) && mlb_random_below(&random, 5) == 0;
    }
    mlb_points features = points_of(0, FEATURES), labels = points_of(FEATURES, LABELS);
    mlb_kernels kernels = {0};
    OK(mlb_kernels_choose(context, &kernels));
    for (int linear = 0; linear < 2; linear++) {
        mlb_kernel_function function = {linear ? MLB_LINEAR : MLB_RBF, .gamma = 0.3F};
        mlb_kernel_source source = {&features, MLB_GRAM_DENSE, function, linear, kernels.learning};
        mlb_kernel_table table = {.source = &source, .rows = rows, .count = ROWS};
        OK(mlb_kernel_table_open(&table, context));
        expect_the_formula(&table, &labels, 0);
        expect_the_formula(&table, &labels, 1e6);
        mlb_kernel_table_clear(&table);
    }
    mlb_points_clear(&features);
    mlb_points_clear(&labels);
}

RUN_TESTS(CASE(chained_rows_are_the_kernel_of_features_and_known_labels))
