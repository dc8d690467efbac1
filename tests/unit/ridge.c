/* Ridge against its definition, solved by Gaussian elimination and refitted for each row left out.
 */
#include <stdio.h>

#include "data/row_groups.h"
#include "learners/ridge/solvers.h"
#include "pipeline/registry.h"
#include "support/equations.h"
#include "support/fitting.h"

#define TOLERANCE 2e-4 /* kernel values and stored coefficients are floats */

/* Numeric columns, of which a share `density` is not 0. */
static sample random_rows(uint64_t seed, int32_t rows, int32_t columns, double density)
{
    mlb_random random = {seed};
    sample self = sample_zeros(rows, columns, 3);
    for (int32_t r = 0; r < rows; r++) {
        for (int32_t c = 0; c < columns; c++)
            if (mlb_random_uniform(&random) < density || c == r % columns)
                *value_at(self, r, c) = round(8 * mlb_random_normal(&random)) / 4;
        for (int32_t l = 0; l < self.labels; l++)
            *label_at(self, r, l) = *value_at(self, r, l) + mlb_random_normal(&random) > 0.5 * l;
    }
    return self;
}

static double weight_of(sample rows, int32_t row)
{
    return rows.weights ? rows.weights[row] : 1;
}

typedef struct {
    sample training;
    bool laplace;
    double lambda, mean; /* of the L1 distances, or of the squared lengths */
} definition;

static double measure(const definition *self, const double *a, const double *b)
{
    double sum = 0;
    for (int32_t c = 0; c < self->training.columns; c++)
        sum += self->laplace ? fabs(a[c] - b[c]) : a[c] * b[c];
    return sum;
}

static definition define(sample rows, bool laplace, double lambda)
{
    definition self = {rows, laplace, lambda, 0};
    double total = 0;
    for (int32_t i = 0; i < rows.rows; i++) {
        for (int32_t j = laplace ? 0 : i; j < (laplace ? rows.rows : i + 1); j++) {
            double weight = weight_of(rows, i) * (laplace ? weight_of(rows, j) : 1);
            self.mean += weight * measure(&self, value_at(rows, i, 0), value_at(rows, j, 0));
            total += weight;
        }
    }
    self.mean /= total;
    return self;
}

static double kernel(const definition *self, const double *a, const double *b)
{
    double value = measure(self, a, b) / self->mean;
    return 1 + (self->laplace ? exp(-2 * value) : value);
}

/* f at the query, from the rows that know the label and are not `left_out`, which may be NULL. */
static double refit(const definition *self, int32_t label, const bool *left_out,
                    const double *query)
{
    sample all = self->training;
    int32_t *rows = malloc(sizeof *rows * (size_t)all.rows);
    int64_t count = 0;
    for (int32_t r = 0; r < all.rows; r++)
        if (*label_at(all, r, label) != MLB_UNKNOWN && !(left_out && left_out[r]))
            rows[count++] = r;
    double *table = malloc(sizeof *table * (size_t)((count + 1) * (count + 2))),
           *alpha = table + count * (count + 1), f = 0;
    for (int64_t i = 0; i < count; i++) {
        for (int64_t j = 0; j < count; j++)
            table[i * (count + 1) + j] =
                kernel(self, value_at(all, rows[i], 0), value_at(all, rows[j], 0)) +
                (i == j) * self->lambda / weight_of(all, rows[i]);
        table[i * (count + 1) + count] = *label_at(all, rows[i], label);
    }
    naive_solve(table, count, alpha);
    for (int64_t i = 0; i < count; i++)
        f += alpha[i] * kernel(self, value_at(all, rows[i], 0), query);
    free(rows);
    free(table);
    return f;
}

static double value_of(double score)
{
    return (log(score / (1 - score)) + 1) / 2;
}

static const char *spec_of(bool laplace, const char *more, const char *options)
{
    enum { SIZE = 200 };
    char *spec = SCRATCH(char, SIZE);
    snprintf(spec, SIZE, "br(base=ridge(kernel=%s,calibration=none,%s),%s)",
             laplace ? "laplace" : "linear", more, options);
    return spec;
}

static void expect_definition(const definition *naive, sample scores, sample queries)
{
    for (int32_t q = 0; q < queries.rows; q++)
        for (int32_t l = 0; l < queries.labels; l++)
            NEAR(value_of(*value_at(scores, q, l)), refit(naive, l, NULL, value_at(queries, q, 0)),
                 TOLERANCE);
}

/* By the bits of `variant`: the kernel, wide sparse rows, unknown cells and weights. */
static sample rows_for(int variant, int32_t rows)
{
    mlb_random random = {(uint64_t)variant};
    int32_t *repeated = NULL;
    sample self =
        random_rows((uint64_t)variant, rows, variant & 2 ? 40 : 5, variant & 2 ? 0.05 : 1);
    if (variant & 4)
        self = with_unknown_cells(self, &random);
    if (variant & 8)
        weigh(&self, &random, &repeated);
    return self;
}

TEST(scores_and_leave_one_out_scores_equal_refits)
{
    enum { ROWS = 53 };
    for (int variant = 0; variant < 16; variant++) {
        use_kernels(variant % 3 ? "" : "portable");
        sample rows = rows_for(variant, ROWS), queries = random_rows(99, 4, rows.columns, 0.3);
        definition naive = define(rows, variant & 1, 0.3);
        const char *spec = spec_of(naive.laplace, "scale=none,lambda=0.3", "");
        expect_definition(&naive, fit_and_predict(spec, rows, queries), queries);
        sample oof = oof_scores_of(spec, sample_dataset(rows, variant & 2));
        for (int32_t r = 0; r < ROWS; r++) {
            bool left_out[ROWS] = {0};
            left_out[r] = true;
            if (*label_at(rows, r, r % 3) != MLB_UNKNOWN)
                NEAR(value_of(*value_at(oof, r, r % 3)),
                     refit(&naive, r % 3, left_out, value_at(rows, r, 0)), TOLERANCE);
        }
    }
}

/* Each original row is scored without every row that has its parent. */
static void expect_blocks_left_out(const mlb_dataset *data, bool laplace, const char *options)
{
    mlb_spec *spec = NULL;
    mlb_pipeline pipeline = {0};
    OK(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER,
                      spec_of(laplace, "scale=none,lambda=0.1", options), &spec));
    OK(mlb_pipeline_fit_scores(&pipeline, context, spec, &(mlb_training){.data = data}));
    sample original = sample_of(data), rows = sample_of(pipeline.rows);
    for (int32_t cell = 0; cell < rows.rows * rows.labels; cell++)
        rows.on[cell] = MLB_MIN(rows.on[cell], MLB_UNKNOWN);
    definition naive = define(rows, laplace, 0.1);
    const mlb_ragged *parents = &pipeline.work.parents;
    bool *left_out = SCRATCH(bool, rows.rows);
    int32_t largest_block = 0;
    for (int32_t r = 0; r < original.rows; r++) {
        int32_t label = r % 3, block = 0, parent = mlb_ragged_items(parents, r)[0];
        for (int32_t other = 0; other < rows.rows; other++)
            block += left_out[other] = mlb_index_list_has(mlb_ragged_list(parents, other), parent);
        largest_block = MLB_MAX(largest_block, block);
        if (*label_at(original, r, label) != MLB_UNKNOWN_LABEL)
            NEAR(value_of(pipeline.work.oof_scores[r * 3 + label]),
                 refit(&naive, label, left_out, value_at(original, r, 0)), TOLERANCE);
    }
    assert_true(largest_block > 1);
    mlb_pipeline_clear(&pipeline);
    mlb_spec_free(spec);
}

TEST(groups_and_resampled_rows_are_left_out_whole)
{
    enum { ROWS = 45 };
    const char *names[ROWS];
    for (int32_t r = 0; r < ROWS; r++)
        names[r] = OPTIONS("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k")[r * r % 23 % 11];
    for (int variant = 0; variant < 8; variant++) {
        const mlb_dataset *data = sample_dataset(rows_for(variant, ROWS), variant & 2);
        mlb_dataset *grouped = NULL;
        OK(mlb_dataset_group_by(with_column(data, "site", MLB_COLUMN_CARRIED, names), context,
                                "site", &grouped));
        expect_blocks_left_out(owned(grouped), variant & 1, "");
        expect_blocks_left_out(data, variant & 1, "resample=mlsol(p=0.5)");
    }
    sample rare = rows_for(1, ROWS);
    for (int32_t r = 0; r < ROWS; r++)
        *label_at(rare, r, 2) = r < 3;
    expect_blocks_left_out(sample_dataset(rare, false), true, "resample=ml_ros(p=0.3)");
}

TEST(a_label_that_few_rows_know_is_fitted_on_those)
{
    sample rows = rows_for(1, 40), queries = random_rows(99, 4, rows.columns, 1);
    for (int32_t r = 12; r < rows.rows; r++)
        *label_at(rows, r, 0) = MLB_UNKNOWN;
    definition naive = define(rows, true, 1);
    expect_definition(
        &naive, fit_and_predict(spec_of(true, "scale=none,lambda=1", ""), rows, queries), queries);
}

TEST(lambda_is_the_best_by_leaving_out)
{
    static const double lambdas[] = {0.03, 0.1, 0.3, 1, 3, 10};
    enum { ROWS = 30 };
    int chosen = 0;
    for (int variant = 0; variant < 4; variant++) {
        sample rows = rows_for(variant, ROWS), queries = random_rows(99, 2, rows.columns, 1);
        double losses[MLB_COUNT(lambdas)] = {0};
        int best = 0;
        for (int at = 0; at < MLB_COUNT(lambdas); at++) {
            definition naive = define(rows, variant & 1, lambdas[at]);
            for (int32_t cell = 0; cell < ROWS * 3; cell++) {
                bool left_out[ROWS] = {0};
                left_out[cell / 3] = true;
                double share = sample_positives(rows, cell % 3) / (double)ROWS,
                       error = rows.on[cell] -
                               refit(&naive, cell % 3, left_out, value_at(rows, cell / 3, 0));
                losses[at] += error * error / (share * (1 - share) + 1.0 / ROWS);
            }
            best = losses[at] < losses[best] ? at : best;
        }
        definition naive = define(rows, variant & 1, lambdas[best]);
        expect_definition(&naive,
                          fit_and_predict(spec_of(variant & 1, "scale=none", ""), rows, queries),
                          queries);
        chosen |= 1 << best;
    }
    assert_true(chosen & (chosen - 1)); /* not always the same one */
}

static double relevance_of(sample rows, int32_t column)
{
    double largest = 0, n = rows.rows;
    for (int32_t l = 0; l < rows.labels; l++) {
        double x = 0, xx = 0, xy = 0, y = sample_positives(rows, l);
        for (int32_t r = 0; r < rows.rows; r++) {
            double value = *value_at(rows, r, column);
            x += value, xx += value * value, xy += value * *label_at(rows, r, l);
        }
        largest = fmax(largest, fabs(n * xy - x * y) / sqrt((n * xx - x * x) * (n * y - y * y)));
    }
    return largest;
}

static sample scaled(sample rows, const char *scale)
{
    sample out = sample_of(sample_dataset(rows, false));
    for (int32_t r = 0; r < rows.rows; r++) {
        double squares = 0, *row = value_at(out, r, 0);
        for (int32_t c = 0; c < rows.columns; c++) {
            double rank = 0, df = 0, value = row[c];
            for (int32_t other = 0; other < rows.rows; other++) {
                double theirs = *value_at(rows, other, c);
                rank += (theirs < value) + (theirs == value) / 2.0;
                df += theirs != 0;
            }
            row[c] = strstr(scale, "rank")        ? rank / rows.rows
                     : strstr(scale, "relevance") ? value * relevance_of(rows, c)
                                                  : copysign(log2(1 + fabs(value)), value);
            row[c] *= strstr(scale, "tfidf") ? 1 + log((1 + rows.rows) / (1 + df)) : 1;
            squares += row[c] * row[c];
        }
        for (int32_t c = 0; strstr(scale, "tfidf") && squares > 0 && c < rows.columns; c++)
            row[c] /= sqrt(squares);
    }
    return out;
}

TEST(each_scale_follows_its_definition)
{
    sample rows = random_rows(5, 24, 6, 0.4);
    for (const char *const *scale =
             OPTIONS("lambda=1,scale=rank", "lambda=1,scale=log", "lambda=1,scale=tfidf",
                     "lambda=1,scale=none,relevance=true");
         *scale; scale++) {
        definition naive = define(scaled(rows, *scale), true, 1);
        expect_definition(&naive, fit_and_predict(spec_of(true, *scale, ""), rows, rows),
                          naive.training);
    }
}

/* Dense rows are ranked in blocks, and sparse ones singly. Kernel values come in smaller blocks. */
TEST(a_row_scores_alike_alone_and_in_a_dense_batch)
{
    sample training = random_rows(6, 300, 7, 0.8), queries = random_rows(7, 531, 7, 0.8);
    for (int32_t r = 0; r < queries.rows; r++) {
        *value_at(queries, r, r % 7) *= r % 3 ? 1.1 : 100;
        if (r % 11 == 0)
            *value_at(queries, r, 2) = NAN;
    }
    const mlb_model *model = fitted(sample_dataset(training, false), "br(base=ridge)");
    sample together = predictions(model, sample_dataset(queries, false));
    for (int32_t r = 0; r < queries.rows; r++)
        expect_same_predictions(
            predictions(model, sample_dataset(sample_rows(queries, r, r + 1), true)),
            sample_rows(together, r, r + 1), 1e-12);
}

/* The second link gets the first label as one more column, of length 1 at most. */
TEST(a_chain_adds_its_labels_as_columns)
{
    sample rows = rows_for(1, 30), wide = sample_zeros(rows.rows, rows.columns + 1, rows.labels);
    for (int laplace = 0; laplace < 2; laplace++) {
        definition naive = define(rows, laplace, 1);
        const mlb_dataset *data = sample_dataset(rows, false);
        sample scores = predictions(
            fitted(data, "cc%s", spec_of(laplace, "scale=none,lambda=1", "") + 2), data);
        wide.on = rows.on;
        naive.training = wide;
        for (int32_t r = 0; r < rows.rows; r++) {
            MLB_COPY(value_at(wide, r, 0), value_at(rows, r, 0), rows.columns);
            *value_at(wide, r, rows.columns) = *label_at(rows, r, 0);
        }
        for (int32_t r = 0; r < rows.rows; r++) {
            double query[6];
            MLB_COPY(query, value_at(rows, r, 0), rows.columns);
            query[rows.columns] = *value_at(scores, r, 0) > 0.5;
            NEAR(value_of(*value_at(scores, r, 1)), refit(&naive, 1, NULL, query), TOLERANCE);
        }
    }
}

typedef mlb_status (*solver)(mlb_ridge_system *system, mlb_context *context);

static mlb_points points_of(sample rows)
{
    mlb_points points = {.width = rows.columns};
    for (int32_t r = 0; r < rows.rows; r++) {
        OK(mlb_points_append(&points, context, (mlb_vector){0}));
        for (int32_t c = 0; c < rows.columns; c++)
            OK(mlb_points_extend(&points, context, c, (float)*value_at(rows, r, c) / 4));
    }
    return points;
}

static void expect_near(mlb_dense a, mlb_dense b, double tolerance)
{
    assert_true(a.rows == b.rows && a.columns == b.columns);
    for (int32_t r = 0; r < a.rows; r++)
        for (int32_t c = 0; c < a.columns; c++)
            NEAR(*mlb_dense_at(a, r, c), *mlb_dense_at(b, r, c), tolerance);
}

/* With three parents in all, the folds are the blocks that the exact solver leaves out. */
static void expect_exact_solution(solver solve, bool laplace, bool related, int variant)
{
    enum { ROWS = 60 };
    sample rows = rows_for(variant | 8, ROWS);
    mlb_points points = points_of(rows);
    int64_t starts[ROWS + 1] = {0};
    int32_t members[2 * ROWS];
    for (int32_t r = 0; r < ROWS; r++) {
        members[starts[r]] = r % 3;
        members[starts[r] + 1] = (r + 1) % 3;
        starts[r + 1] = starts[r] + 1 + (r % 7 == 0);
    }
    mlb_ridge_system exact = {.points = &points,
                              .laplace = laplace,
                              .weights = rows.weights,
                              .parents = related ? &(mlb_ragged){ROWS, starts, members} : NULL,
                              .parent_count = 3,
                              .problems = rows.labels,
                              .cells = rows.on,
                              .means = (const double[]){0.5, 0.4, 0.3},
                              .lambda = 0.3,
                              .wants_held_out = true},
                     other = exact;
    other.landmarks = laplace ? &points : NULL;
    OK(mlb_ridge_solve_dual(&exact, context));
    OK(solve(&other, context));
    for (int32_t cell = 0; cell < ROWS * rows.labels; cell++)
        if (rows.on[cell] == MLB_UNKNOWN)
            exact.held_out.cells[cell] = other.held_out.cells[cell];
    expect_near(other.coefficients, exact.coefficients, 0.01);
    expect_near(other.held_out, exact.held_out, 0.01);
    double *arrays[] = {exact.coefficients.cells, exact.held_out.cells, other.coefficients.cells,
                        other.held_out.cells};
    for (int a = 0; a < MLB_COUNT(arrays); a++)
        free(arrays[a]);
    mlb_points_clear(&points);
}

TEST(the_solvers_for_many_rows_equal_the_exact_one)
{
    for (int variant = 0; variant < 4; variant++) {
        expect_exact_solution(mlb_ridge_solve_primal, variant & 1, variant & 2, 0);
        expect_exact_solution(mlb_ridge_solve_iteratively, false, true, 2 * variant);
    }
}

static double accuracy(sample scores, sample truth)
{
    double right = 0;
    for (int32_t cell = 0; cell < truth.rows * truth.labels; cell++)
        right += (scores.values[cell] > 0.5) == truth.on[cell];
    return right / (truth.rows * truth.labels);
}

/* Each label has a word of its own, among thousands that mean nothing. */
static mlb_dataset *many_wide_rows(sample *truth)
{
    enum { ROWS = 8300, COLUMNS = 4300 };
    mlb_random random = {4};
    mlb_schema *schema = NULL;
    mlb_dataset *data = NULL;
    *truth = sample_zeros(ROWS, 1, 2);
    OK(mlb_schema_create_numbered(context, COLUMNS, 2, &schema));
    OK(mlb_dataset_begin(context, schema, true, ROWS, &data));
    mlb_schema_release(schema);
    for (int32_t r = 0; r < ROWS; r++) {
        int32_t word = mlb_random_below(&random, 3), columns[] = {word, 3 + r % (COLUMNS - 3)};
        if (word < 2)
            *label_at(*truth, r, word) = 1;
        OK(mlb_dataset_append(data, context, (mlb_row){2, columns, (const double[]){1, 1}},
                              (mlb_labelset){word < 2, &word}));
    }
    return owned(data);
}

TEST(many_rows_get_a_solver_that_fits_a_small_budget)
{
    sample truth;
    const mlb_dataset *data = many_wide_rows(&truth);
    mlb_context_set_memory(context, 40 << 20);
    for (const char *const *more = OPTIONS("kernel=linear", "landmarks=50"); *more; more++) {
        char spec[80];
        snprintf(spec, sizeof spec, "br(base=ridge(scale=log,%s))", *more);
        assert_true(accuracy(oof_scores_of(spec, data), truth) == 1);
        assert_true(accuracy(predictions(fitted(data, "%s", spec), data), truth) == 1);
    }
    mlb_model *model = NULL;
    FAILS(mlb_model_fit(context, "br(base=ridge)", data, NULL, &model), MLB_ERROR_MEMORY, "ridge");
    FAILS(mlb_model_fit(context, "br(base=ridge(kernel=linear,landmarks=5))", data, NULL, &model),
          MLB_ERROR_USAGE, "only the Laplace kernel");
}

TEST(any_allocation_of_any_case_may_fail)
{
    const mlb_dataset *data = sample_dataset(rows_for(4, 12), false);
    mlb_context_set_threads(context, 1);
    for (const char *const *spec =
             OPTIONS("br(base=ridge(landmarks=4,relevance=true),resample=mlsol(k=2))",
                     "br(base=ridge(kernel=linear,lambda=1,scale=tfidf),resample=mlsol(k=2))");
         *spec; spec++) {
        mlb_model *model = NULL;
        UNDER_FAILING_ALLOCATIONS(mlb_model_fit(context, *spec, data, NULL, &model));
        mlb_model_free(model);
    }
}

RUN_TESTS(CASE(scores_and_leave_one_out_scores_equal_refits),
          CASE(groups_and_resampled_rows_are_left_out_whole),
          CASE(a_label_that_few_rows_know_is_fitted_on_those),
          CASE(lambda_is_the_best_by_leaving_out), CASE(each_scale_follows_its_definition),
          CASE(a_row_scores_alike_alone_and_in_a_dense_batch),
          CASE(a_chain_adds_its_labels_as_columns),
          CASE(the_solvers_for_many_rows_equal_the_exact_one),
          CASE(many_rows_get_a_solver_that_fits_a_small_budget),
          CASE(any_allocation_of_any_case_may_fail))
