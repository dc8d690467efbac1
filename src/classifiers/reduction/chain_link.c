#include "classifiers/reduction/chain_link.h"

#include "classifiers/reduction/label_inputs.h"
#include "classifiers/reduction/row_copies.h"
#include "core/memory.h"
#include "transforms/transform.h"

#define ONE_MODEL mlb_model_per_label(1, 1, false)

mlb_status mlb_link_schema(mlb_context *context, const mlb_schema *features, mlb_schema **out)
{
    return mlb_label_inputs_schema((mlb_label_inputs){.with_features = true}, context, features,
                                   out);
}

static uint8_t *decisions_of(const mlb_link_inputs *self, int32_t row)
{
    return self->decisions + (int64_t)(row - self->first_row) * self->schema->counts[MLB_LABEL];
}

/* Zeros too: balanced links say yes so often that a test of each would mostly be mispredicted. */
static void push_decisions(mlb_row_buffer *cells, int32_t first_column,
                           const uint8_t *restrict decisions, int32_t labels)
{
    int32_t *columns = cells->columns + cells->count;
    double *values = cells->values + cells->count;
    for (int32_t l = 0; l < labels; l++) {
        columns[l] = first_column + l;
        values[l] = decisions[l];
    }
    cells->count += labels;
}

/* The caller frees `*out`, after a failure too. */
static mlb_status join_decisions(const mlb_link_inputs *self, mlb_context *context,
                                 mlb_index_list rows, mlb_dataset **out)
{
    const mlb_dataset *data = self->data;
    mlb_status status = MLB_OK;
    mlb_row_buffer cells = {0};
    MLB_TRY(mlb_row_buffer_init(&cells, context, self->schema->counts[MLB_FEATURE]));
    MLB_TRY(mlb_dataset_begin(context, self->schema, mlb_dataset_is_sparse(data), rows.count, out));
    for (const int32_t *row = rows.items; row < rows.items + rows.count; row++) {
        mlb_row_buffer_copy(&cells, mlb_matrix_row(&data->features, *row));
        push_decisions(&cells, data->features.columns, decisions_of(self, *row),
                       self->schema->counts[MLB_LABEL]);
        MLB_TRY(mlb_transform_append(*out, context, &cells, data, *row));
    }
cleanup:
    mlb_row_buffer_clear(&cells);
    return status;
}

/* Entry e of the problem is copy e. */
static void get_targets(const mlb_problem_set *problem_set, const mlb_member *member,
                        int32_t problem, mlb_problem *out)
{
    (void)member, (void)problem;
    const mlb_problem *own = problem_set->user;
    out->count = own->count;
    out->vote_only = false;
    MLB_COPY(out->classes, own->classes, own->count);
    for (int32_t e = 0; e < own->count; e++)
        out->rows[e] = e;
}

mlb_status mlb_link_fit(mlb_base_models *self, mlb_context *context, const mlb_arguments *arguments,
                        const mlb_training *training, const mlb_link_inputs *inputs,
                        const mlb_problem *problem)
{
    int32_t features = inputs->data->features.columns;
    mlb_status status = MLB_OK;
    mlb_row_copies copies = {0};
    mlb_training sample = {0};
    /* Scaling needs a row, even if the problem has none. */
    mlb_index_list rows = {1, (const int32_t[]){0}};
    if (problem->count > 0)
        rows = (mlb_index_list){problem->count, problem->rows};
    MLB_TRY(mlb_base_models_begin(self, context, arguments, 1, ONE_MODEL));
    mlb_member *member = self->members.items;
    MLB_TRY(MLB_ALLOCATE(context, member->columns, inputs->schema->counts[MLB_FEATURE]));
    memset(member->columns, true, (size_t)features);
    for (int32_t place = 0; place < inputs->place; place++)
        member->columns[features + inputs->chain[place]] = true;
    MLB_TRY(join_decisions(inputs, context, rows, &copies.data));
    MLB_TRY(mlb_row_copies_training(&copies, context, training, rows, &sample));
    mlb_problem_set problem_set = mlb_base_models_problem_set(self, &sample);
    problem_set.get_targets = get_targets;
    problem_set.user = problem;
    MLB_TRY(mlb_base_models_fit(self, context, arguments, &problem_set));
cleanup:
    mlb_row_copies_clear(&copies);
    return status;
}

static void keep_score(const void *user, mlb_member_scores given)
{
    (*(double *const *)user)[given.query] = given.probabilities[0];
}

mlb_status mlb_link_predict(const mlb_base_models *self, mlb_context *context,
                            const mlb_link_inputs *inputs, mlb_index_list rows, double *scores)
{
    mlb_status status = MLB_OK;
    mlb_dataset *queries = NULL;
    MLB_TRY(join_decisions(inputs, context, rows, &queries));
    MLB_TRY(mlb_base_models_predict_each(self, context, queries,
                                         (mlb_listener){keep_score, .user = (void *)&scores}));
    for (int32_t r = 0; r < rows.count; r++)
        decisions_of(inputs, rows.items[r])[inputs->chain[inputs->place]] = scores[r] > 0.5;
cleanup:
    mlb_dataset_free(queries);
    return status;
}

mlb_status mlb_link_serialize(mlb_base_models *self, mlb_archive *archive, const mlb_stored *stored)
{
    return mlb_base_models_serialize(self, archive, stored, ONE_MODEL);
}
