/* Asks every model about a batch of queries at a time. */
#include "learners/adapter_predict.h"

#include "core/parallel.h"
#include "learners/adapter_state.h"

/* A batch is large, since a learner may prepare a search for each, but its answers are bounded. */
enum { MOST_BATCH_ROWS = 4096, MOST_BATCH_CELLS = 1 << 21 };

typedef struct {
    const mlb_adapted *adapted;
    const mlb_matrix *queries;
    mlb_listener listener;
    int64_t width; /* of a member's answers for one query */
} prediction;

typedef struct {
    mlb_matrix queries;
    mlb_input_buffers buffers;
    double *probabilities; /* of one problem: queries x classes */
    double *answers;       /* of one member: queries x width, then the listener's scratch */
} batch;

/* A chain's labels are the last cells of each row. */
static void set_label(mlb_matrix *queries, int64_t row, int32_t labels, int32_t label, bool on)
{
    int64_t end = queries->starts ? queries->starts[row + 1] : (row + 1) * queries->columns;
    queries->values[end - labels + label] = on;
}

/* A chain goes by its own decisions at 0.5, whatever the threshold. */
static mlb_status predict_problem(const prediction *self, mlb_context *context,
                                  const mlb_member *member, int32_t problem, batch *work)
{
    const mlb_adapted *adapted = self->adapted;
    const mlb_adapted_model *model = &adapted->models[member->first_model + problem];
    int64_t classes = adapted->members->classes;
    int32_t label = mlb_member_label(member, problem);
    mlb_inputs x = mlb_adapted_inputs(adapted, member, problem, &work->buffers);
    MLB_CHECK(mlb_check_cancelled(context));
    MLB_CHECK(
        mlb_adapted_predict(adapted, context, model, &x, &work->queries, work->probabilities));
    for (int64_t q = 0; q < work->queries.rows; q++) {
        double *answers = work->answers + q * self->width;
        if (classes > 2) {
            MLB_COPY(answers + problem * classes, work->probabilities + q * classes, classes);
            continue;
        }
        answers[label] = work->probabilities[2 * q + 1];
        if (adapted->calibrated && model->model)
            answers[label] = mlb_sigmoid_apply(model->sigmoid, mlb_logit(answers[label]));
        if (member->chain)
            set_label(&work->queries, q, member->problems, label, answers[label] > 0.5);
    }
    return MLB_OK;
}

static mlb_status predict_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const prediction *self = shared;
    const mlb_adapted *adapted = self->adapted;
    const mlb_members *members = adapted->members;
    int64_t rows = end - first;
    mlb_status status = MLB_OK;
    int32_t links = mlb_adapted_chain_length(adapted);
    batch work = {.queries = mlb_matrix_range(self->queries, first, end)};
    mlb_matrix with_labels = {0};
    if (links > 0) { /* only a chain writes to its queries */
        MLB_TRY(mlb_append_label_columns(self->queries, context, first, end, links, NULL,
                                         &with_labels));
        work.queries = with_labels;
    }
    MLB_TRY(mlb_input_buffers_init(&work.buffers, context, adapted));
    MLB_TRY(MLB_ALLOCATE(context, work.probabilities, rows * members->classes));
    MLB_TRY(MLB_ALLOCATE(context, work.answers, rows * self->width + self->listener.scratch_size));
    for (int32_t m = 0; m < members->count; m++) {
        for (int32_t problem = 0; problem < members->items[m].problems; problem++)
            MLB_TRY(predict_problem(self, context, &members->items[m], problem, &work));
        for (int32_t q = 0; q < rows; q++)
            self->listener.on_scores(self->listener.user,
                                     (mlb_member_scores){first + q, m,
                                                         work.answers + q * self->width,
                                                         work.answers + rows * self->width});
    }
cleanup:
    mlb_matrix_clear(&with_labels);
    mlb_input_buffers_clear(&work.buffers);
    free(work.probabilities);
    free(work.answers);
    return status;
}

mlb_status mlb_adapter_predict_many(const void *state, mlb_context *context,
                                    const mlb_matrix *queries, mlb_listener listener)
{
    const mlb_members *members = ((const mlb_adapted *)state)->members;
    int64_t width =
        (int64_t)members->items[0].problems * (members->classes > 2 ? members->classes : 1);
    int64_t rows = MLB_MIN(mlb_divide_up(queries->rows, context->threads),
                           MLB_MIN(MOST_BATCH_ROWS, MOST_BATCH_CELLS / width));
    return mlb_parallel_ranges(context, "Predicting", queries->rows, (int32_t)MLB_MAX(1, rows),
                               predict_range, &(prediction){state, queries, listener, width});
}
