/* Naive Bayes. Within a class, a numeric column is normal, with 1e-9 of the largest column variance
 * added to its own. A nominal or 0/1 column has (count + s) / (class rows + s values).
 *
 * A class's log likelihood is a bias, plus a z + b z^2 for each number z and a weight for each
 * category but the first. A row of zeros has only the bias, so sparse rows cost only their cells.
 */
#include "learners/learner.h"
#include "learners/sigmoid.h"

#define LEAST_VARIANCE 1e-13 /* a scaled column with less is constant but for rounding */

typedef struct {
    int32_t classes;
    double *biases;
    /* Slots x classes: a and b, or each category from the second on. They begin as sums. */
    double *weights;
} naive_bayes;

static double *slots_of(const naive_bayes *self, const mlb_inputs *x, int32_t column)
{
    return self->weights + x->first_slot[column] * self->classes;
}

/* Over all classes. The sums of squares are `apart` from the sums. */
static double variance_of(const naive_bayes *self, const double *rows, double *sums, int64_t apart)
{
    double all = 0, sum = 0, squares = 0;
    for (int32_t k = 0; k < self->classes; k++) {
        all += rows[k];
        sum += sums[k];
        squares += sums[k + apart];
    }
    return squares / all - (sum / all) * (sum / all);
}

static void fit_normal(naive_bayes *self, const double *rows, double added_variance, double *sums)
{
    double *squares = sums + self->classes;
    bool varies = variance_of(self, rows, sums, self->classes) > LEAST_VARIANCE;
    for (int32_t k = 0; k < self->classes; k++) {
        double mean = sums[k] / rows[k];
        double variance = fmax(0, squares[k] / rows[k] - mean * mean) + added_variance;
        sums[k] = varies ? mean / variance : 0;
        squares[k] = varies ? -0.5 / variance : 0;
        self->biases[k] -= varies ? (mean * mean / variance + log(variance)) / 2 : 0;
    }
}

static void fit_counts(naive_bayes *self, const double *rows, int values, double s, double *counts)
{
    double *end = counts + (int64_t)values * self->classes;
    bool varies = false;
    for (double *line = counts; line < end; line += self->classes)
        varies |= variance_of(self, rows, line, 0) > LEAST_VARIANCE;
    for (int32_t k = 0; k < self->classes; k++) {
        double first = rows[k];
        for (double *line = counts; line < end; line += self->classes)
            first -= line[k];
        first = fmax(0, first) + s;
        self->biases[k] += varies ? log(first / (rows[k] + s * values)) : 0;
        for (double *line = counts; line < end; line += self->classes)
            line[k] = varies ? log((line[k] + s) / first) : 0;
    }
}

static mlb_status fit(void *model, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_inputs *x, const mlb_examples *examples)
{
    naive_bayes *self = model;
    const double *rows = examples->class_weights;
    int64_t classes = self->classes = examples->classes, size = mlb_inputs_slots(x) * classes;
    MLB_CHECK(mlb_examples_check_size(examples, context, 8 * (double)size));
    MLB_CHECK(MLB_ALLOCATE(context, self->biases, classes));
    MLB_CHECK(MLB_ALLOCATE(context, self->weights, size));
    for (int32_t e = 0; e < examples->count; e++) {
        mlb_row row = mlb_inputs_row(x, mlb_matrix_row(x->rows, examples->rows[e]));
        for (int32_t i = 0; i < row.count; i++) {
            double *sums = slots_of(self, x, row.columns[i]) + examples->y[e], z = row.values[i];
            if (x->categories[row.columns[i]]) {
                sums[((int64_t)z - 1) * classes] += examples->weights[e];
            } else {
                sums[0] += examples->weights[e] * z;
                sums[classes] += examples->weights[e] * z * z;
            }
        }
    }
    double largest = 0, s = mlb_arguments_real(arguments, "s");
    for (int32_t c = 0; c < x->scaler.columns; c++)
        if (x->categories[c] == 0)
            largest = fmax(largest, variance_of(self, rows, slots_of(self, x, c), classes));
    for (int32_t k = 0; k < classes; k++)
        self->biases[k] = log(rows[k]);
    for (int32_t c = 0; c < x->scaler.columns; c++) {
        if (x->categories[c] == 0)
            fit_normal(self, rows, 1e-9 * largest, slots_of(self, x, c));
        else
            fit_counts(self, rows, x->categories[c], s, slots_of(self, x, c));
    }
    return MLB_OK;
}

static mlb_status predict_proba(const void *model, mlb_context *context, const mlb_inputs *x,
                                const mlb_matrix *queries, double *out)
{
    const naive_bayes *self = model;
    int64_t classes = self->classes;
    for (int32_t q = 0; q < queries->rows; q++, out += classes) {
        mlb_row row = mlb_inputs_row(x, mlb_matrix_row(queries, q));
        MLB_COPY(out, self->biases, classes);
        for (int32_t i = 0; i < row.count; i++) {
            const double *w = slots_of(self, x, row.columns[i]), z = row.values[i];
            bool category = x->categories[row.columns[i]];
            for (int64_t k = 0; k < classes; k++)
                out[k] +=
                    category ? w[((int64_t)z - 1) * classes + k] : z * (w[k] + z * w[classes + k]);
        }
        mlb_softmax(out, self->classes);
    }
    return mlb_check_cancelled(context);
}

static mlb_status serialize(void *model, mlb_archive *archive, const mlb_arguments *arguments,
                            const mlb_inputs *x, int32_t classes)
{
    (void)arguments;
    naive_bayes *self = model;
    mlb_bounds sound = MLB_WITHIN(MLB_LARGEST_WEIGHT);
    if (archive->loading)
        self->classes = classes;
    MLB_CHECK(mlb_archive_reals(archive, "biases", &self->biases, classes, sound));
    return mlb_archive_reals(archive, "weights", &self->weights, mlb_inputs_slots(x) * classes,
                             sound);
}

static void clear(void *model)
{
    naive_bayes *self = model;
    free(self->biases);
    free(self->weights);
}

static const mlb_parameter parameters[] = {MLB_SMOOTHING_PARAMETER, MLB_BALANCED_PARAMETER, {0}};

const mlb_learner mlb_naive_bayes = {
    .descriptor =
        {.name = "naive_bayes",
         .kind = MLB_LEARNER,
         .revision = 1,
         .summary = "naive Bayes: normal for numbers, smoothed counts for categories",
         .citation =
             "John and Langley (1995), Estimating continuous distributions in Bayesian classifiers",
         .parameters = parameters},
    .multiclass = MLB_NATIVE,
    .takes_weights = true,
    .model_size = sizeof(naive_bayes),
    .fit = fit,
    .predict_proba = predict_proba,
    .serialize = serialize,
    .clear = clear,
};
