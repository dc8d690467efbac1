#include "support/libsvm.h"

#include <libsvm/svm.h>

oracle oracle_for(sample training, mlb_scale scale)
{
    oracle self = {
        .training = training, .scaler = fitted_scaler(training, scale), .c = 1, .degree = 3};
    double sum = 0;
    for (int32_t a = 0; a < training.rows; a++)
        for (int32_t b = 0; b < a; b++)
            sum += naive_distance(&self.scaler, training.levels, value_at(training, a, 0),
                                  value_at(training, b, 0));
    self.gamma = 2 / (sum / (training.rows * (training.rows - 1) / 2.0));
    return self;
}

double oracle_kernel(const oracle *self, int32_t a, sample others, int32_t b)
{
    double distance = 0, product = 0;
    for (int32_t c = 0; c < others.columns; c++) {
        if (isinf(self->scaler.divisor[c]) || (self->columns && !self->columns[c]))
            continue;
        double x = mlb_scaler_filled(&self->scaler, c, *value_at(self->training, a, c)) /
                   self->scaler.divisor[c];
        double y =
            mlb_scaler_filled(&self->scaler, c, *value_at(others, b, c)) / self->scaler.divisor[c];
        distance += others.levels[c] ? x != y : (x - y) * (x - y);
        product += others.levels[c] > 2 ? (x == y) / 2.0 : x * y;
    }
    for (int32_t place = 0; place < self->known; place++) {
        int x = *label_at(self->training, a, self->chain[place]),
            y = *label_at(others, b, self->chain[place]);
        distance += x != y;
        product += x && y;
    }
    if (self->kernel == MLB_RBF)
        return exp(-self->gamma * distance);
    return self->kernel == MLB_LINEAR ? product
                                      : pow(self->gamma * product + self->coef0, self->degree);
}

static void stay_quiet(const char *message)
{
    (void)message;
}

static struct svm_problem precomputed(const oracle *self, const int32_t *rows, int32_t count,
                                      int32_t label, struct svm_node *nodes)
{
    struct svm_problem problem = {count, SCRATCH(double, count), SCRATCH(struct svm_node *, count)};
    for (int32_t a = 0; a < count; a++) {
        problem.y[a] = *label_at(self->training, rows[a], label) ? 1 : -1;
        problem.x[a] = nodes + (int64_t)a * (count + 2);
        problem.x[a][0] = (struct svm_node){0, a + 1};
        for (int32_t b = 0; b < count; b++)
            problem.x[a][b + 1] =
                (struct svm_node){b + 1, oracle_kernel(self, rows[a], self->training, rows[b])};
        problem.x[a][count + 1] = (struct svm_node){-1, 0};
    }
    return problem;
}

static void read_answer(const oracle *self, const struct svm_model *model, const int32_t *rows,
                        sample queries, oracle_answer *out)
{
    const double *weights = model->sv_coef[0];
    for (int a = 0; a < model->l; a++) {
        int32_t row = rows[model->sv_indices[a] - 1];
        out->objective -= fabs(weights[a]);
        for (int b = 0; b < model->l; b++)
            out->objective +=
                weights[a] * weights[b] * model->SV[a][model->sv_indices[b]].value / 2;
        for (int32_t q = 0; q < queries.rows; q++)
            out->decisions[q] += weights[a] * oracle_kernel(self, row, queries, q);
    }
    for (int32_t q = 0; q < queries.rows; q++)
        out->decisions[q] = model->label[0] * (out->decisions[q] - model->rho[0]);
}

oracle_answer oracle_solve(const oracle *self, const int32_t *rows, int32_t count, int32_t label,
                           sample queries)
{
    oracle_answer answer = {0, SCRATCH(double, queries.rows)};
    int32_t *listed = SCRATCH(int32_t, count), positives = 0;
    for (int32_t e = 0; e < count; e++) {
        listed[e] = rows ? rows[e] : e;
        positives += *label_at(self->training, listed[e], label);
    }
    if (positives == 0 || positives == count) {
        for (int32_t q = 0; q < queries.rows && count > 0; q++)
            answer.decisions[q] = positives ? 1000 : -1000;
        return answer;
    }
    struct svm_node *nodes = calloc((size_t)count * ((size_t)count + 2), sizeof *nodes);
    EXPECT(nodes, "out of memory");
    struct svm_problem problem = precomputed(self, listed, count, label, nodes);
    int classes[] = {1, -1};
    double weights[] = {count / (2.0 * positives), count / (2.0 * (count - positives))};
    struct svm_parameter settings = {.svm_type = C_SVC,
                                     .kernel_type = PRECOMPUTED,
                                     .cache_size = 10,
                                     .eps = 1e-5,
                                     .C = self->c,
                                     .nr_weight = self->balanced ? 2 : 0,
                                     .weight_label = classes,
                                     .weight = weights,
                                     .shrinking = 1};
    svm_set_print_string_function(stay_quiet);
    struct svm_model *model = svm_train(&problem, &settings);
    read_answer(self, model, listed, queries, &answer);
    svm_free_and_destroy_model(&model);
    free(nodes);
    return answer;
}
