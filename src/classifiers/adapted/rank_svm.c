/* Rank-SVM: a function f_l per label. It minimises the sum of their squared norms / 2, plus c times
 * each row's mean, over true labels a and false labels b, of max(0, 1 - f_a + f_b).
 *
 * The intercept is a constant input 1, so the dual has a variable per (row, a, b), between 0 and
 * c / the row's pairs, and no other constraint. Coordinate descent solves it a row at a time. A
 * variable adds to the row's coefficient for a and takes from that for b, and f_l(x) is the sum
 * over rows of coefficient_l (K(row, x) + 1). The score is the logistic function of f_l. */
#include "classifiers/adapted/row_threshold.h"
#include "learners/kernel_choice.h"
#include "learners/learner.h"
#include "learners/reference_points.h"
#include "learners/sigmoid.h"
#include "learners/svm/kernel_rows.h"

enum { MOST_EPOCHS = 10000, PASSES_PER_VISIT = 10 };

#define TOLERANCE 1e-3

typedef struct {
    mlb_encoder encoder;
    mlb_kernel_function function;
    mlb_reference_points support;
    double *coefficients; /* support vectors x labels */
    mlb_row_threshold threshold;
} rank_svm;

typedef struct {
    const mlb_targets *targets;
    int32_t rows, labels;
    double cost;
    mlb_points points;
    mlb_kernel_source source;
    mlb_kernel_table table;
    mlb_kernel_rows kernel;
    int32_t *all_rows, *order;
    int64_t *first_pair; /* per row, and one past the last */
    double *variables;
    double *coefficients; /* rows x labels */
    double *outputs;      /* labels x rows */
    /* For the row in hand, with its false labels first: */
    int32_t *sorted_labels;
    double *own_outputs, *changes;
    uint8_t *cells;
} solver;

static mlb_status allocate(solver *self, mlb_context *context, double *bytes)
{
    int64_t rows = self->rows, labels = self->labels;
    MLB_CHECK(MLB_ALLOCATE(context, self->first_pair, rows + 1));
    for (int32_t row = 0; row < rows; row++) {
        mlb_target_row known = mlb_targets_row(self->targets, row);
        self->first_pair[row + 1] =
            self->first_pair[row] +
            known.positives.count * (labels - known.positives.count - known.unknown.count);
    }
    *bytes = 8 * (double)self->first_pair[rows] + 24 * (double)(rows * labels) +
             6 * mlb_points_bytes(&self->points);
    MLB_CHECK(mlb_check_budget(context, *bytes, "the table of each row's pairs of labels"));
    MLB_CHECK(MLB_ALLOCATE(context, self->variables, self->first_pair[rows]));
    MLB_CHECK(MLB_ALLOCATE(context, self->coefficients, rows * labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->outputs, rows * labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->all_rows, rows));
    MLB_CHECK(MLB_ALLOCATE(context, self->order, rows));
    MLB_CHECK(MLB_ALLOCATE(context, self->sorted_labels, labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->own_outputs, labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->changes, labels));
    return MLB_ALLOCATE(context, self->cells, labels);
}

/* The whole matrix if it fits the budget, and else a cache of its rows. */
static mlb_status open_kernel(solver *self, mlb_context *context, mlb_kernel_function function,
                              double budget)
{
    mlb_kernels kernels;
    MLB_CHECK(mlb_kernels_choose(context, &kernels));
    for (int32_t row = 0; row < self->rows; row++)
        self->all_rows[row] = row;
    self->source = (mlb_kernel_source){&self->points, mlb_gram_choose(&self->points, true),
                                       function, false, kernels.learning};
    self->table =
        (mlb_kernel_table){.source = &self->source, .rows = self->all_rows, .count = self->rows};
    MLB_CHECK(mlb_kernel_table_open(&self->table, context));
    MLB_CHECK(mlb_kernel_table_fill(&self->table, context, &budget));
    self->kernel.budget = budget;
    return mlb_kernel_rows_open(&self->kernel, context, &self->table, NULL, 0);
}

typedef struct {
    int32_t off, known; /* labels */
    double *variables, bound, self_product;
} row_problem;

static row_problem load_row(solver *self, int32_t row)
{
    double pairs = (double)(self->first_pair[row + 1] - self->first_pair[row]);
    row_problem problem = {.variables = self->variables + self->first_pair[row],
                           .bound = self->cost * mlb_targets_weight(self->targets, row) / pairs,
                           .self_product = self->kernel.open.diagonal[row] + 1.0};
    mlb_targets_expand(self->targets, row, self->cells);
    for (int32_t cell = MLB_OFF; cell <= MLB_ON; cell++) {
        problem.off = problem.known;
        for (int32_t l = 0; l < self->labels; l++)
            if (self->cells[l] == cell)
                self->sorted_labels[problem.known++] = l;
    }
    for (int32_t place = 0; place < problem.known; place++)
        self->own_outputs[place] =
            self->outputs[(int64_t)self->sorted_labels[place] * self->rows + row];
    MLB_ZERO(self->changes, problem.known);
    return problem;
}

/* Takes each variable that misses the conditions of the optimum by over `tolerance` to its own
 * optimum. Returns whether there was one. */
static bool improve_pairs(solver *self, row_problem row, double tolerance)
{
    double *f = self->own_outputs, *variable = row.variables;
    bool improved = false;
    for (int32_t a = row.off; a < row.known; a++) {
        for (int32_t b = 0; b < row.off; b++, variable++) {
            double shortfall = 1 - f[a] + f[b];
            if (!(shortfall > tolerance && *variable < row.bound) &&
                !(shortfall<-tolerance && * variable> 0))
                continue;
            double best = fmax(0, fmin(*variable + shortfall / (2 * row.self_product), row.bound)),
                   step = best - *variable;
            *variable = best;
            self->changes[a] += step;
            self->changes[b] -= step;
            f[a] += step * row.self_product;
            f[b] -= step * row.self_product;
            improved = true;
        }
    }
    return improved;
}

/* Returns whether it changed the row. Passes within a row are cheap beside the update of all rows'
 * outputs, so it makes several, to a finer tolerance. */
static bool visit_row(solver *self, int32_t row)
{
    if (self->first_pair[row + 1] == self->first_pair[row])
        return false;
    row_problem problem = load_row(self, row);
    if (!improve_pairs(self, problem, TOLERANCE))
        return false;
    for (int32_t pass = 1; pass < PASSES_PER_VISIT && improve_pairs(self, problem, TOLERANCE / 4);)
        pass++;
    const float *restrict products = mlb_kernel_row(&self->kernel, row);
    for (int32_t place = 0; place < problem.known; place++) {
        int64_t label = self->sorted_labels[place];
        double *restrict outputs = self->outputs + label * self->rows,
                         change = self->changes[place];
        if (change == 0)
            continue;
        self->coefficients[(int64_t)row * self->labels + label] += change;
        for (int32_t other = 0; other < self->rows; other++)
            outputs[other] += change * (products[other] + 1.0);
    }
    return true;
}

/* Shuffled rows converge much sooner. The orders are always the same, so no seed changes the model.
 */
static mlb_status solve(solver *self, mlb_context *context)
{
    mlb_random random = {0};
    bool changed = true;
    for (int32_t epoch = 0; changed && epoch < MOST_EPOCHS; epoch++) {
        changed = false;
        mlb_random_permutation(&random, self->order, self->rows);
        for (int32_t place = 0; place < self->rows; place++) {
            MLB_CHECK(mlb_check_cancelled(context));
            changed |= visit_row(self, self->order[place]);
        }
    }
    if (changed)
        mlb_warn(context, "rank_svm did not converge, so its scores are approximate; lower c, "
                          "scale the features, or use kernel=rbf");
    return MLB_OK;
}

/* Takes the solver's coefficients over, without the rows that have none. */
static mlb_status keep_support(rank_svm *self, mlb_context *context, solver *solved)
{
    mlb_points *support = &self->support.points;
    int64_t labels = solved->labels;
    self->coefficients = solved->coefficients;
    solved->coefficients = NULL;
    support->width = solved->points.width;
    for (int32_t row = 0; row < solved->rows; row++) {
        bool used = false;
        for (int64_t pair = solved->first_pair[row]; pair < solved->first_pair[row + 1]; pair++)
            used |= solved->variables[pair] > 0;
        if (!used)
            continue;
        memmove(self->coefficients + support->count * labels, self->coefficients + row * labels,
                (size_t)labels * sizeof(double));
        MLB_CHECK(mlb_points_append(support, context, mlb_points_get(&solved->points, row)));
    }
    self->support.inverted = mlb_gram_choose(support, false) == MLB_GRAM_INVERTED;
    return mlb_reference_points_index(&self->support, context,
                                      mlb_kernel_term(self->function.type));
}

static mlb_status fit_threshold(rank_svm *self, mlb_context *context, const solver *solved)
{
    int64_t rows = solved->rows, labels = solved->labels;
    double *by_row = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, by_row, rows * labels));
    for (int64_t row = 0; row < rows; row++)
        for (int64_t l = 0; l < labels; l++)
            by_row[row * labels + l] = solved->outputs[l * rows + row];
    mlb_status status = mlb_row_threshold_fit(&self->threshold, context, by_row, solved->targets);
    free(by_row);
    return status;
}

static void clear_solver(solver *self)
{
    mlb_kernel_rows_clear(&self->kernel);
    mlb_kernel_table_clear(&self->table);
    mlb_points_clear(&self->points);
    free(self->all_rows);
    free(self->order);
    free(self->first_pair);
    free(self->variables);
    free(self->coefficients);
    free(self->outputs);
    free(self->sorted_labels);
    free(self->own_outputs);
    free(self->changes);
    free(self->cells);
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    rank_svm *self = state;
    const mlb_dataset *data = training->data;
    int32_t kernel = mlb_arguments_integer(arguments, "kernel");
    mlb_scale scale = kernel == MLB_LINEAR ? MLB_SCALE_RANGE : MLB_SCALE_SD;
    if (mlb_arguments_get(arguments, "scale")->given)
        scale = mlb_scale_argument(arguments);
    mlb_status status = MLB_OK;
    solver dual = {&data->targets, data->features.rows, data->targets.positives.count,
                   .cost = mlb_arguments_real(arguments, "c")};
    double bytes = 0;
    mlb_cache_drop_large(training->cache);
    MLB_TRY(mlb_require_labels_to_rank(context, "rank_svm", &data->targets));
    MLB_TRY(mlb_encoder_fit(&self->encoder, context, data, scale, kernel != MLB_POLY));
    MLB_TRY(mlb_encoder_transform(&self->encoder, context, data, &dual.points));
    MLB_TRY(mlb_kernel_function_choose(&self->function, context, arguments, &dual.points,
                                       data->targets.weights, 0));
    MLB_TRY(allocate(&dual, context, &bytes));
    MLB_TRY(open_kernel(&dual, context, self->function, ((double)context->memory - bytes) * 2 / 3));
    MLB_TRY(solve(&dual, context));
    MLB_TRY(keep_support(self, context, &dual));
    MLB_TRY(fit_threshold(self, context, &dual));
cleanup:
    clear_solver(&dual);
    return status;
}

typedef struct {
    const rank_svm *model;
    const mlb_scoring *scoring;
    mlb_kernels kernels;
} prediction;

static void score_query(const void *user, int32_t query, float *values)
{
    const prediction *self = user;
    const rank_svm *model = self->model;
    int32_t vectors = model->support.points.count;
    int64_t labels = model->threshold.labels;
    double *restrict f = self->scoring->scores + query * labels;
    self->kernels.learning.apply(model->function, values, mlb_padded_length(vectors));
    MLB_ZERO(f, labels);
    for (int32_t v = 0; v < vectors; v++)
        for (int64_t l = 0; l < labels; l++)
            f[l] += (values[v] + 1.0) * model->coefficients[v * labels + l];
    mlb_row_threshold_decide(&model->threshold, f, self->scoring, query);
    for (int64_t l = 0; l < labels; l++)
        f[l] = mlb_sigmoid_apply(MLB_PLAIN_SIGMOID, f[l]);
}

static mlb_status score(const void *state, mlb_context *context, const mlb_scoring *scoring)
{
    const rank_svm *self = state;
    prediction shared = {.model = self, .scoring = scoring};
    MLB_CHECK(mlb_kernels_choose(context, &shared.kernels));
    return mlb_reference_points_measure(&self->support, context, &self->encoder, scoring->queries,
                                        (mlb_measure_listener){score_query, &shared});
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    rank_svm *self = state;
    int32_t labels = stored->schema->counts[MLB_LABEL];
    MLB_CHECK(mlb_encoder_serialize(&self->encoder, archive, stored->schema));
    MLB_CHECK(mlb_kernel_function_serialize(&self->function, archive, stored->arguments));
    MLB_CHECK(mlb_reference_points_serialize(&self->support, archive, "support",
                                             self->encoder.width,
                                             mlb_kernel_term(self->function.type)));
    MLB_CHECK(mlb_archive_reals(archive, "coefficients", &self->coefficients,
                                (int64_t)self->support.points.count * labels,
                                MLB_WITHIN(MLB_LARGEST_WEIGHT)));
    return mlb_row_threshold_serialize(&self->threshold, archive, labels);
}

static void clear(void *state)
{
    rank_svm *self = state;
    mlb_encoder_clear(&self->encoder);
    mlb_reference_points_clear(&self->support);
    free(self->coefficients);
    mlb_row_threshold_clear(&self->threshold);
}

static const mlb_parameter parameters[] = {
    MLB_COST_PARAMETER,
    MLB_SVM_KERNEL_PARAMETERS,
    {.name = "scale",
     .type = MLB_PARAMETER_CHOICE,
     .choices = mlb_scale_names,
     .help = "what numeric columns are divided by (default: range for the linear kernel, else sd)"},
    MLB_THRESHOLD_PARAMETER("own", mlb_rule_names_with_own),
    {0},
};

const mlb_classifier mlb_rank_svm = {
    .descriptor = {.name = "rank_svm",
                   .kind = MLB_CLASSIFIER,
                   .revision = 1,
                   .summary = "one SVM that ranks each row's true labels above its false ones",
                   .citation = "Elisseeff and Weston (2001), A kernel method for multi-labelled "
                               "classification",
                   .parameters = parameters},
    .state_size = sizeof(rank_svm),
    .fit = fit,
    .score = score,
    .serialize = serialize,
    .clear = clear,
    .scores_are_ranks = true,
};
