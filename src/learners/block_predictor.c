#include "learners/block_predictor.h"

#include "core/memory.h"
#include "core/parallel.h"

enum { BLOCK = MLB_QUERY_BLOCK, GRAIN = 16 * BLOCK };

typedef struct {
    const mlb_block_predictor *methods;
    const void *state;
    const mlb_members *members;
    const mlb_matrix *queries;
    mlb_listener listener;
} prediction;

/* Fills queries x problems. A chain goes by its own decisions at 0.5, whatever the threshold. */
static void predict_member(const prediction *self, void *predictor, int32_t index, int32_t queries,
                           double *out)
{
    const mlb_member *member = &self->members->items[index];
    self->methods->set_member(predictor, index);
    for (int32_t problem = 0; problem < member->problems; problem++) {
        double line[BLOCK];
        bool on[BLOCK];
        self->methods->score(predictor, problem, line);
        for (int64_t q = 0; q < queries; q++) {
            out[q * member->problems + mlb_member_label(member, problem)] = line[q];
            on[q] = line[q] > 0.5;
        }
        if (member->chain)
            self->methods->add_decisions(predictor, problem, on);
    }
}

static mlb_status predict_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const prediction *self = shared;
    int64_t problems = self->members->items[0].problems;
    mlb_status status = MLB_OK;
    double *probabilities = NULL;
    void *predictor = mlb_allocate(context, 1, self->methods->size);
    if (!predictor)
        return MLB_ERROR_MEMORY;
    MLB_TRY(self->methods->open(predictor, context, self->state));
    MLB_TRY(MLB_ALLOCATE(context, probabilities, BLOCK * problems + self->listener.scratch_size));
    for (int32_t count = 0; first < end; first += count) {
        count = MLB_MIN(BLOCK, end - first);
        self->methods->set_queries(predictor, self->queries, first, count);
        for (int32_t member = 0; member < self->members->count; member++) {
            MLB_TRY(mlb_check_cancelled(context));
            predict_member(self, predictor, member, count, probabilities);
            for (int32_t q = 0; q < count; q++)
                self->listener.on_scores(self->listener.user,
                                         (mlb_member_scores){first + q, member,
                                                             probabilities + q * problems,
                                                             probabilities + BLOCK * problems});
        }
    }
cleanup:
    self->methods->close(predictor);
    free(predictor);
    free(probabilities);
    return status;
}

mlb_status mlb_predict_in_blocks(const mlb_block_predictor *methods, mlb_context *context,
                                 const void *state, const mlb_members *members,
                                 const mlb_matrix *queries, mlb_listener listener)
{
    return mlb_parallel_ranges(context, "Predicting", queries->rows, GRAIN, predict_range,
                               &(prediction){methods, state, members, queries, listener});
}
