/* A fitted set of linear models, which the learners logistic and linear_svm both are. */
#ifndef MLB_LEARNERS_LINEAR_LINEAR_H
#define MLB_LEARNERS_LINEAR_LINEAR_H

#include "learners/encoding.h"
#include "learners/learner.h"
#include "learners/linear/newton.h"
#include "learners/sigmoid.h"

typedef struct mlb_linear {
    const mlb_members *members;
    mlb_encoder encoder;
    int32_t inputs; /* the encoder's columns, then one per place in a chain */
    float *weights; /* inputs x models */
    struct mlb_linear_model {
        double intercept;
        mlb_sigmoid sigmoid;
    } * models;
} mlb_linear;

typedef struct mlb_linear_kind {
    mlb_loss loss;
    bool free_intercept; /* else it is penalised like any weight */
} mlb_linear_kind;

typedef struct mlb_linear_predictor {
    const mlb_linear *linear;
    const mlb_member *member;
    mlb_encoded_row encoded;
    int32_t query_count;
    double *margins; /* queries x models */
} mlb_linear_predictor;

/* Needs the members and the encoder. */
mlb_status mlb_linear_allocate(mlb_linear *self, mlb_context *context);
mlb_status mlb_linear_fit(mlb_linear *self, mlb_context *context, const mlb_arguments *arguments,
                          const mlb_problem_set *problem_set, mlb_linear_kind kind);
mlb_status mlb_linear_serialize(void *state, mlb_archive *archive, const mlb_arguments *arguments,
                                const mlb_schema *schema, const mlb_members *members);
void mlb_linear_clear(void *state);
mlb_status mlb_linear_open(void *predictor, mlb_context *context, const void *state);
void mlb_linear_load(void *predictor, const mlb_matrix *queries, int32_t first, int32_t count);
void mlb_linear_begin(void *predictor, int32_t member);
void mlb_linear_score(void *predictor, int32_t problem, double *out);
void mlb_linear_reveal(void *predictor, int32_t problem, const bool *on);
void mlb_linear_close(void *predictor);

/* All of a linear learner but its descriptor and its fit. */
#define MLB_LINEAR_LEARNER \
    .most_classes = 2, .state_size = sizeof(mlb_linear), \
    .predictor_size = sizeof(mlb_linear_predictor), .serialize = mlb_linear_serialize, \
    .clear = mlb_linear_clear, .open = mlb_linear_open, .load = mlb_linear_load, \
    .begin = mlb_linear_begin, .score = mlb_linear_score, .reveal = mlb_linear_reveal, \
    .close = mlb_linear_close

#endif
