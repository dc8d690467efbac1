/* What a base learner provides. It gets all of a classifier's problems in one problem set, so that
 * it can share work among them, and keeps all their models in one state. */
#ifndef MLB_LEARNERS_LEARNER_H
#define MLB_LEARNERS_LEARNER_H

#include "core/cache.h"
#include "core/random.h"
#include "data/dataset.h"
#include "serialize/archive.h"
#include "simd/kernels.h"
#include "spec/spec.h"

/* A run of problems with the same inputs: an ensemble has one per member. */
typedef struct mlb_member {
    int32_t first_model, problems;
    bool *columns;  /* the features that it may use; NULL for all */
    int32_t *chain; /* NULL, or labels of which problem p gets the first p as nominal inputs */
    /* The training rows that its problems draw from, ascending, with repeats; NULL for all. */
    int32_t *sample, sample_size;
} mlb_member;

/* Either every member has a chain, or none has. */
typedef struct mlb_members {
    int32_t count, models;
    mlb_member *items;
} mlb_members;

typedef struct mlb_problem {
    int32_t count;
    int32_t *rows;    /* ascending; a row may repeat, with the same class */
    int32_t *classes; /* from 0 */
    bool vote_only;   /* only the likeliest class matters, so calibration would be wasted */
} mlb_problem;

typedef struct mlb_problem_set {
    const mlb_dataset *data;
    /* Per row, the original rows that it was made from, its seed first; NULL if all are original.
     */
    const mlb_ragged *parents;
    int32_t originals;
    const mlb_members *members; /* outlives the learner's state */
    int32_t classes;            /* of every problem */
    /* Fills `out`, whose arrays have room for the member's sample. Called from any thread. */
    void (*get_targets)(const struct mlb_problem_set *problem_set, const mlb_member *member,
                        int32_t problem, mlb_problem *out);
    const void *user;
    mlb_stream stream;
    mlb_cache *cache; /* NULL, or that of `data` */
    /* NULL, or rows x models to fill with scores from models that saw nothing of the row's parents.
     * Only rows with one parent are filled. */
    double *oof_scores;
} mlb_problem_set;

/* Scoring goes through a predictor, which serves one thread: load up to MLB_QUERY_BLOCK rows; then
 * for each member begin, and score its problems in order. In a chain, each decision is revealed. */
typedef struct mlb_learner {
    mlb_descriptor descriptor;
    int32_t most_classes;
    size_t state_size, predictor_size;
    /* A state or predictor arrives zeroed, and is cleared or closed even after a failure. */
    mlb_status (*fit)(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_problem_set *problem_set);
    /* Saves the state, or loads it as fitting would. */
    mlb_status (*serialize)(void *state, mlb_archive *archive, const mlb_arguments *arguments,
                            const mlb_schema *schema, const mlb_members *members);
    void (*clear)(void *state);
    mlb_status (*open)(void *predictor, mlb_context *context, const void *state);
    void (*load)(void *predictor, const mlb_matrix *queries, int32_t first, int32_t count);
    void (*begin)(void *predictor, int32_t member);
    /* Fills a line of MLB_QUERY_BLOCK probabilities for each class after the first. */
    void (*score)(void *predictor, int32_t problem, double *out);
    void (*reveal)(void *predictor, int32_t problem, const bool *on);
    void (*close)(void *predictor);
} mlb_learner;

#define MLB_COST_PARAMETER \
    { \
        .name = "c", .type = MLB_PARAMETER_REAL, .default_value = "1", .minimum = 1e-9, \
        .maximum = 1e9, .help = "the cost of a training error; less gives a smoother model" \
    }
#define MLB_BALANCED_PARAMETER \
    MLB_SWITCH_PARAMETER("balanced", "false", "weigh each class by the inverse of its frequency")

#define MLB_TRAINING_STAGE "Training"

static inline int32_t mlb_member_rows(const mlb_member *self, const mlb_dataset *data)
{
    return self->sample ? self->sample_size : data->features.rows;
}

static inline bool mlb_members_chained(const mlb_members *self)
{
    return self->items[0].chain != NULL;
}

#endif
