/* What a base learner provides. It gets all of a classifier's problems in one course, so that it
 * can share work among them, and keeps all their models in one state. */
#ifndef MLB_LEARNERS_LEARNER_H
#define MLB_LEARNERS_LEARNER_H

#include "core/random.h"
#include "data/dataset.h"
#include "serialize/archive.h"
#include "simd/kernels.h"
#include "spec/spec.h"

/* A run of problems with the same inputs: an ensemble has one per member. */
typedef struct mlb_view {
    int32_t first_model, problems;
    bool *columns;  /* the features that it may use; NULL for all */
    int32_t *chain; /* NULL, or labels of which problem p gets the first p as nominal inputs */
    /* The training rows that its problems draw from, ascending, with repeats; NULL for all. */
    int32_t *sample, sample_size;
} mlb_view;

/* Either every view has a chain, or none has. */
typedef struct mlb_views {
    int32_t count, models;
    mlb_view *items;
} mlb_views;

typedef struct mlb_problem {
    int32_t count;
    int32_t *rows;    /* ascending; a row may repeat, with the same class */
    int32_t *classes; /* from 0 */
    bool vote_only;   /* only the likeliest class matters, so calibration would be wasted */
} mlb_problem;

typedef struct mlb_course {
    const mlb_dataset *data;
    /* Per row, the original rows that it was made from, its seed first; NULL if all are original.
     */
    const mlb_groups *parents;
    int32_t originals;
    const mlb_views *views; /* outlives the learner's state */
    int32_t classes;        /* of every problem */
    /* Fills `out`, whose arrays have room for the view's sample. Called from any thread. */
    void (*pose)(const struct mlb_course *course, const mlb_view *view, int32_t problem,
                 mlb_problem *out);
    const void *user;
    mlb_stream stream;
    struct mlb_kept_kernel *kernel; /* NULL, or shared by all courses on this data */
    /* NULL, or rows x models to fill with scores from models that saw nothing of the row's parents.
     * Only rows with one parent are filled. */
    double *held_out;
} mlb_course;

/* Scoring goes through a reader, which serves one thread: load up to MLB_QUERY_BLOCK rows; then for
 * each view begin, and score its problems in order. In a chain, each decision is revealed. */
typedef struct mlb_learner {
    mlb_descriptor descriptor;
    int32_t most_classes;
    size_t state_size, reader_size;
    /* A state or reader arrives zeroed, and is cleared or closed even after a failure. */
    mlb_status (*fit)(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_course *course);
    /* Saves the state, or loads it as fitting would. */
    mlb_status (*transfer)(void *state, mlb_archive *archive, const mlb_arguments *arguments,
                           const mlb_schema *schema, const mlb_views *views);
    void (*clear)(void *state);
    mlb_status (*open)(void *reader, mlb_context *context, const void *state);
    void (*load)(void *reader, const mlb_matrix *queries, int32_t first, int32_t count);
    void (*begin)(void *reader, int32_t view);
    /* Fills a line of MLB_QUERY_BLOCK probabilities for each class after the first. */
    void (*score)(void *reader, int32_t problem, double *out);
    void (*reveal)(void *reader, int32_t problem, const bool *on);
    void (*close)(void *reader);
} mlb_learner;

#define MLB_COST_PARAMETER \
    { \
        .name = "c", .type = MLB_PARAMETER_REAL, .fallback = "1", .minimum = 1e-9, .maximum = 1e9, \
        .help = "the cost of a training error; less gives a smoother model" \
    }
#define MLB_BALANCED_PARAMETER \
    MLB_SWITCH_PARAMETER("balanced", "false", "weigh each class by the inverse of its frequency")

#define MLB_TRAINING_STAGE "Training"

static inline int32_t mlb_view_rows(const mlb_view *self, const mlb_dataset *data)
{
    return self->sample ? self->sample_size : data->labels.rows;
}

static inline bool mlb_views_chained(const mlb_views *self)
{
    return self->items[0].chain != NULL;
}

#endif
