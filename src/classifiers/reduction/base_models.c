#include "classifiers/reduction/base_models.h"

#include "core/memory.h"
#include "core/parallel.h"

enum { BLOCK = MLB_QUERY_BLOCK, PREDICT_GRAIN = 16 * BLOCK, MOST_MODELS = 100000000 };

mlb_status mlb_base_models_begin(mlb_base_models *self, mlb_context *context,
                                 const mlb_arguments *arguments, int32_t labels, int32_t members,
                                 int64_t problems_each)
{
    const double bytes_per_model = 100;
    double models = (double)members * (double)problems_each;
    self->learner = (const mlb_learner *)mlb_arguments_get(arguments, "base")->spec->descriptor;
    self->labels = labels;
    if (labels == 0)
        return MLB_FAIL(context, MLB_ERROR_DATA, "the data has no labels to learn; give some");
    if (models > MOST_MODELS)
        return MLB_FAIL(
            context, MLB_ERROR_DATA,
            "%.0f models would be needed, and the limit is %d; use br, or fewer labels or members",
            models, MOST_MODELS);
    MLB_CHECK(mlb_check_budget(context, bytes_per_model * models, "the list of models"));
    MLB_CHECK(MLB_ALLOCATE(context, self->members.items, members));
    self->members.count = members;
    self->members.models = (int32_t)models;
    for (int32_t v = 0; v < members; v++)
        self->members.items[v] = (mlb_member){.first_model = v * (int32_t)problems_each,
                                              .problems = (int32_t)problems_each};
    self->models = mlb_allocate(context, 1, self->learner->state_size);
    return self->models ? MLB_OK : MLB_ERROR_MEMORY;
}

static int32_t label_of(const mlb_member *member, int32_t problem)
{
    return member->chain ? member->chain[problem] : problem;
}

static void get_label_targets(const mlb_problem_set *problem_set, const mlb_member *member,
                              int32_t problem, mlb_problem *out)
{
    int32_t label = label_of(member, problem);
    out->count = mlb_member_rows(member, problem_set->data);
    out->vote_only = false;
    for (int32_t e = 0; e < out->count; e++) {
        out->rows[e] = member->sample ? member->sample[e] : e;
        out->classes[e] = mlb_index_list_has(
            mlb_labels_row(&problem_set->data->targets.positives, out->rows[e]), label);
    }
}

mlb_problem_set mlb_base_models_problem_set(const mlb_base_models *self,
                                            const mlb_training *training)
{
    return (mlb_problem_set){.data = training->data,
                             .parents = training->parents,
                             .originals = mlb_training_original(training)->features.rows,
                             .members = &self->members,
                             .classes = 2,
                             .get_targets = get_label_targets,
                             .cache = training->cache,
                             .stream = mlb_stream_child(training->stream, "learner", 0)};
}

mlb_status mlb_base_models_fit(mlb_base_models *self, mlb_context *context,
                               const mlb_arguments *arguments, const mlb_problem_set *problem_set)
{
    if (problem_set->classes > self->learner->most_classes)
        return MLB_FAIL(context, MLB_ERROR_USAGE, "%s cannot learn %d classes; choose another base",
                        self->learner->descriptor.name, problem_set->classes);
    return self->learner->fit(self->models, context,
                              &mlb_arguments_get(arguments, "base")->spec->arguments, problem_set);
}

static mlb_status serialize_chain(mlb_member *member, mlb_archive *archive)
{
    bool *listed = NULL, repeats = false;
    MLB_CHECK(
        mlb_archive_integers(archive, "chain", &member->chain, member->problems, member->problems));
    if (!archive->loading)
        return MLB_OK;
    MLB_CHECK(MLB_ALLOCATE(archive->context, listed, member->problems));
    for (int32_t place = 0; place < member->problems; place++) {
        repeats |= listed[member->chain[place]];
        listed[member->chain[place]] = true;
    }
    free(listed);
    return mlb_archive_require(archive, !repeats, "a chain repeats a label");
}

/* The samples served only for training, and are not kept. */
mlb_status mlb_base_models_serialize(mlb_base_models *self, mlb_archive *archive,
                                     const mlb_stored *stored, mlb_base_models_shape shape)
{
    const mlb_spec *base = mlb_arguments_get(stored->arguments, "base")->spec;
    if (archive->loading) {
        MLB_CHECK(
            mlb_archive_expect(archive, 4 * (double)shape.members * (double)shape.problems_each));
        MLB_CHECK(mlb_base_models_begin(self, archive->context, stored->arguments,
                                        stored->schema->counts[MLB_LABEL], shape.members,
                                        shape.problems_each));
    }
    for (int32_t m = 0; m < shape.members; m++) {
        mlb_member *member = &self->members.items[m];
        MLB_CHECK(mlb_archive_enter_nth(archive, "member", m));
        if (mlb_archive_has(archive, "features", member->columns != NULL))
            MLB_CHECK(mlb_archive_flags(archive, "features", &member->columns,
                                        stored->schema->counts[MLB_FEATURE]));
        if (shape.chained)
            MLB_CHECK(serialize_chain(member, archive));
        mlb_archive_leave(archive);
    }
    MLB_CHECK(mlb_archive_enter(archive, "learner"));
    MLB_CHECK(mlb_archive_algorithm(archive, base->descriptor->name, base->descriptor->revision));
    MLB_CHECK(self->learner->serialize(self->models, archive, &base->arguments, stored->schema,
                                       &self->members));
    mlb_archive_leave(archive);
    return MLB_OK;
}

typedef struct {
    const mlb_base_models *base_models;
    const mlb_matrix *queries;
    mlb_listener listener;
    const void *user;
} prediction;

/* Fills queries x problems. A chain goes by its own decisions at 0.5, whatever the threshold. */
static void predict_member(const mlb_base_models *self, void *predictor, int32_t index,
                           int32_t queries, double *out)
{
    const mlb_member *member = &self->members.items[index];
    self->learner->begin(predictor, index);
    for (int32_t problem = 0; problem < member->problems; problem++) {
        double line[BLOCK];
        bool on[BLOCK];
        self->learner->score(predictor, problem, line);
        for (int64_t q = 0; q < queries; q++) {
            out[q * member->problems + label_of(member, problem)] = line[q];
            on[q] = line[q] > 0.5;
        }
        if (member->chain)
            self->learner->reveal(predictor, problem, on);
    }
}

static mlb_status predict_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const prediction *self = shared;
    const mlb_base_models *base_models = self->base_models;
    int64_t problems = base_models->members.items[0].problems;
    mlb_status status = MLB_OK;
    double *probabilities = NULL;
    void *predictor = mlb_allocate(context, 1, base_models->learner->predictor_size);
    if (!predictor)
        return MLB_ERROR_MEMORY;
    MLB_TRY(base_models->learner->open(predictor, context, base_models->models));
    MLB_TRY(MLB_ALLOCATE(context, probabilities, BLOCK * problems));
    for (int32_t count = 0; first < end; first += count) {
        count = MLB_MIN(BLOCK, end - first);
        base_models->learner->load(predictor, self->queries, first, count);
        for (int32_t member = 0; member < base_models->members.count; member++) {
            MLB_TRY(mlb_check_cancelled(context));
            predict_member(base_models, predictor, member, count, probabilities);
            for (int32_t q = 0; q < count; q++)
                self->listener(self->user, first + q, member, probabilities + q * problems);
        }
    }
cleanup:
    base_models->learner->close(predictor);
    free(predictor);
    free(probabilities);
    return status;
}

mlb_status mlb_base_models_predict_each(const mlb_base_models *self, mlb_context *context,
                                        const mlb_matrix *queries, mlb_listener listener,
                                        const void *user)
{
    prediction job = {self, queries, listener, user};
    return mlb_parallel_ranges(context, "Predicting", queries->rows, PREDICT_GRAIN, predict_range,
                               &job);
}

typedef struct {
    double *scores;
    int32_t labels;
} score_table;

static void copy_scores(const void *user, int32_t query, int32_t member,
                        const double *probabilities)
{
    (void)member;
    const score_table *table = user;
    MLB_COPY(table->scores + (int64_t)query * table->labels, probabilities, table->labels);
}

mlb_status mlb_base_models_score(const void *state, mlb_context *context,
                                 const mlb_scoring *scoring)
{
    const mlb_base_models *self = state;
    return mlb_base_models_predict_each(self, context, scoring->queries, copy_scores,
                                        &(score_table){scoring->scores, self->labels});
}

void mlb_base_models_clear(void *state)
{
    mlb_base_models *self = state;
    if (self->models)
        self->learner->clear(self->models);
    free(self->models);
    for (int32_t v = 0; v < self->members.count; v++) {
        free(self->members.items[v].columns);
        free(self->members.items[v].chain);
        free(self->members.items[v].sample);
    }
    free(self->members.items);
}
