/* Distances and products through an inverted index, against plain sums. */
#include "learners/gram.h"

#include <math.h>

#include "core/random.h"
#include "support/check.h"

enum { POINTS = 53, MEMBERS = 37, WIDTH = 40 };

static float table[POINTS][WIDTH];

/* Runs of full and of mostly full columns, between rare ones. Quarters keep all sums exact. */
static mlb_points random_points(mlb_random *random)
{
    mlb_points points = {.width = WIDTH};
    for (int32_t p = 0; p < POINTS; p++) {
        int32_t count = 0, columns[WIDTH];
        float values[WIDTH];
        for (int32_t c = 0; c < WIDTH; c++) {
            double share = c < 9 ? 1 : c % 8 < 5 ? 0.3 + c / 60.0 : 0.1;
            table[p][c] = 0;
            if (mlb_random_uniform(random) >= share)
                continue;
            columns[count] = c;
            values[count++] = table[p][c] = (float)(2 * mlb_random_below(random, 20) - 19) / 4;
        }
        OK(mlb_points_append(&points, context, (mlb_vector){count, columns, values}));
    }
    return points;
}

static double naive_measure(mlb_gram_term term, const bool *keep, const float *a, const float *b)
{
    double sum = 0;
    for (int32_t c = 0; c < WIDTH; c++) {
        double gap = fabsf(a[c] - b[c]);
        if (!keep || keep[c])
            sum += term == MLB_PRODUCT ? a[c] * b[c] : term == MLB_ABSOLUTE_GAP ? gap : gap * gap;
    }
    return sum;
}

static void expect_plain_sums(mlb_gram gram, const bool *keep)
{
    mlb_column_mask mask = {0};
    mlb_gram_workspace workspace = {0};
    float *out = SCRATCH(float, mlb_padded_length(gram.count));
    OK(mlb_gram_pack(&gram, context));
    OK(mlb_column_mask_init(&mask, context, &gram, keep));
    OK(mlb_gram_workspace_init(&workspace, context, &gram, NULL));
    for (int32_t p = 0; p < POINTS; p++) {
        mlb_vector query = mlb_points_get(gram.points, p);
        mlb_gram_workspace_measure(&workspace, &mask, &query, 1, out);
        for (int32_t m = 0; m < gram.count; m++)
            NEAR(out[m], naive_measure(gram.term, keep, table[p], table[gram.members[m]]), 0);
    }
    mlb_gram_workspace_clear(&workspace);
    mlb_column_mask_clear(&mask);
    mlb_gram_clear(&gram);
}

TEST(common_and_rare_columns_give_plain_sums)
{
    const mlb_gram_term terms[] = {MLB_PRODUCT, MLB_SQUARED_GAP, MLB_ABSOLUTE_GAP};
    mlb_random random = {1};
    mlb_points points = random_points(&random);
    int32_t members[MEMBERS];
    bool keep[WIDTH];
    for (int32_t m = 0; m < MEMBERS; m++)
        members[m] = (int32_t)mlb_random_below(&random, POINTS);
    for (int32_t c = 0; c < WIDTH; c++)
        keep[c] = c % 7 != 2;
    for (int32_t t = 0; t < MLB_COUNT(terms); t++) {
        for (int32_t count = 1; count <= MEMBERS; count += 9) {
            mlb_gram gram = {&points, members, count, MLB_GRAM_INVERTED, .term = terms[t]};
            expect_plain_sums(gram, NULL);
            expect_plain_sums(gram, keep);
        }
    }
    mlb_points_clear(&points);
}

RUN_TESTS(CASE(common_and_rare_columns_give_plain_sums))
