#include "classifiers/reduction/base_models.h"

#include "core/memory.h"
#include "core/parallel.h"

enum { BLOCK = MLB_QUERY_BLOCK, POLL_GRAIN = 16 * BLOCK, MOST_MODELS = 100000000 };

mlb_status mlb_committee_begin(mlb_committee *self, mlb_context *context,
                               const mlb_arguments *arguments, int32_t labels, int32_t views,
                               int64_t problems_each)
{
    const double bytes_per_model = 100;
    double models = (double)views * (double)problems_each;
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
    MLB_CHECK(MLB_ALLOCATE(context, self->views.items, views));
    self->views.count = views;
    self->views.models = (int32_t)models;
    for (int32_t v = 0; v < views; v++)
        self->views.items[v] = (mlb_view){.first_model = v * (int32_t)problems_each,
                                          .problems = (int32_t)problems_each};
    self->models = mlb_allocate(context, 1, self->learner->state_size);
    return self->models ? MLB_OK : MLB_ERROR_MEMORY;
}

static int32_t label_of(const mlb_view *view, int32_t problem)
{
    return view->chain ? view->chain[problem] : problem;
}

static void pose_label(const mlb_course *course, const mlb_view *view, int32_t problem,
                       mlb_problem *out)
{
    int32_t label = label_of(view, problem);
    out->count = mlb_view_rows(view, course->data);
    out->vote_only = false;
    for (int32_t e = 0; e < out->count; e++) {
        out->rows[e] = view->sample ? view->sample[e] : e;
        out->classes[e] =
            mlb_labelset_has(mlb_labels_row(&course->data->labels, out->rows[e]), label);
    }
}

mlb_course mlb_committee_course(const mlb_committee *self, const mlb_training *training)
{
    return (mlb_course){.data = training->data,
                        .parents = training->parents,
                        .originals = mlb_training_original(training)->labels.rows,
                        .views = &self->views,
                        .classes = 2,
                        .pose = pose_label,
                        .kernel = training->kernel,
                        .stream = mlb_stream_child(training->stream, "learner", 0)};
}

mlb_status mlb_committee_fit(mlb_committee *self, mlb_context *context,
                             const mlb_arguments *arguments, const mlb_course *course)
{
    if (course->classes > self->learner->most_classes)
        return MLB_FAIL(context, MLB_ERROR_USAGE, "%s cannot learn %d classes; choose another base",
                        self->learner->descriptor.name, course->classes);
    return self->learner->fit(self->models, context,
                              &mlb_arguments_get(arguments, "base")->spec->arguments, course);
}

static mlb_status transfer_chain(mlb_view *view, mlb_archive *archive)
{
    bool *listed = NULL, repeats = false;
    MLB_CHECK(MLB_ARCHIVE_ROOM(archive, view->chain, view->problems));
    MLB_CHECK(mlb_archive_integers(archive, view->chain, view->problems, view->problems));
    MLB_CHECK(MLB_ALLOCATE(archive->context, listed, view->problems));
    for (int32_t place = 0; place < view->problems; place++) {
        repeats |= listed[view->chain[place]];
        listed[view->chain[place]] = true;
    }
    free(listed);
    return mlb_archive_require(archive, !repeats, "a chain repeats a label");
}

/* The samples served only for training, and are not kept. */
mlb_status mlb_committee_transfer(mlb_committee *self, mlb_archive *archive,
                                  const mlb_stored *stored, mlb_committee_shape shape)
{
    int32_t features = stored->schema->counts[MLB_FEATURE];
    if (archive->loading) {
        MLB_CHECK(mlb_archive_expect(archive, (double)shape.views * (double)shape.problems_each,
                                     sizeof(double)));
        MLB_CHECK(mlb_committee_begin(self, archive->context, stored->arguments,
                                      stored->schema->counts[MLB_LABEL], shape.views,
                                      shape.problems_each));
    }
    for (mlb_view *view = self->views.items; view < self->views.items + shape.views; view++) {
        bool narrowed = view->columns != NULL;
        MLB_CHECK(mlb_archive_flags(archive, &narrowed, 1));
        if (narrowed) {
            MLB_CHECK(MLB_ARCHIVE_ROOM(archive, view->columns, features));
            MLB_CHECK(mlb_archive_flags(archive, view->columns, features));
        }
        if (shape.chained)
            MLB_CHECK(transfer_chain(view, archive));
    }
    return self->learner->transfer(self->models, archive,
                                   &mlb_arguments_get(stored->arguments, "base")->spec->arguments,
                                   stored->schema, &self->views);
}

typedef struct {
    const mlb_committee *committee;
    const mlb_matrix *queries;
    mlb_listener listener;
    const void *user;
} poll;

/* Fills queries x problems. A chain goes by its own decisions at 0.5, whatever the threshold. */
static void read_view(const mlb_committee *self, void *reader, int32_t index, int32_t queries,
                      double *out)
{
    const mlb_view *view = &self->views.items[index];
    self->learner->begin(reader, index);
    for (int32_t problem = 0; problem < view->problems; problem++) {
        double line[BLOCK];
        bool on[BLOCK];
        self->learner->score(reader, problem, line);
        for (int64_t q = 0; q < queries; q++) {
            out[q * view->problems + label_of(view, problem)] = line[q];
            on[q] = line[q] > 0.5;
        }
        if (view->chain)
            self->learner->reveal(reader, problem, on);
    }
}

static mlb_status poll_range(mlb_context *context, void *shared, int32_t first, int32_t end)
{
    const poll *self = shared;
    const mlb_committee *committee = self->committee;
    int64_t problems = committee->views.items[0].problems;
    mlb_status status = MLB_OK;
    double *probabilities = NULL;
    void *reader = mlb_allocate(context, 1, committee->learner->reader_size);
    if (!reader)
        return MLB_ERROR_MEMORY;
    MLB_TRY(committee->learner->open(reader, context, committee->models));
    MLB_TRY(MLB_ALLOCATE(context, probabilities, BLOCK * problems));
    for (int32_t count = 0; first < end; first += count) {
        count = MLB_MIN(BLOCK, end - first);
        committee->learner->load(reader, self->queries, first, count);
        for (int32_t view = 0; view < committee->views.count; view++) {
            MLB_TRY(mlb_check_cancelled(context));
            read_view(committee, reader, view, count, probabilities);
            for (int32_t q = 0; q < count; q++)
                self->listener(self->user, first + q, view, probabilities + q * problems);
        }
    }
cleanup:
    committee->learner->close(reader);
    free(reader);
    free(probabilities);
    return status;
}

mlb_status mlb_committee_poll(const mlb_committee *self, mlb_context *context,
                              const mlb_matrix *queries, mlb_listener listener, const void *user)
{
    poll job = {self, queries, listener, user};
    return mlb_parallel_ranges(context, "Predicting", queries->rows, POLL_GRAIN, poll_range, &job);
}

typedef struct {
    double *scores;
    int32_t labels;
} score_table;

static void copy_scores(const void *user, int32_t query, int32_t view, const double *probabilities)
{
    (void)view;
    const score_table *table = user;
    MLB_COPY(table->scores + (int64_t)query * table->labels, probabilities, table->labels);
}

mlb_status mlb_committee_score(const void *state, mlb_context *context, const mlb_scoring *scoring)
{
    const mlb_committee *self = state;
    return mlb_committee_poll(self, context, scoring->queries, copy_scores,
                              &(score_table){scoring->scores, self->labels});
}

void mlb_committee_clear(void *state)
{
    mlb_committee *self = state;
    if (self->models)
        self->learner->clear(self->models);
    free(self->models);
    for (int32_t v = 0; v < self->views.count; v++) {
        free(self->views.items[v].columns);
        free(self->views.items[v].chain);
        free(self->views.items[v].sample);
    }
    free(self->views.items);
}
