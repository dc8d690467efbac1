/* A fitted set of support vector machines. They share one copy of their support vectors. */
#ifndef MLB_LEARNERS_SVM_SVM_H
#define MLB_LEARNERS_SVM_SVM_H

#include "learners/encoding.h"
#include "learners/learner.h"
#include "learners/sigmoid.h"
#include "learners/svm/gram.h"

/* decision(x) = bias + the sum of weights[i] K(vectors[i], x) */
typedef struct mlb_machine {
    int32_t count;
    int32_t *vectors;
    double *weights;
    double bias;
    mlb_sigmoid sigmoid;
} mlb_machine;

typedef struct mlb_machines {
    const mlb_members *members;
    mlb_encoder encoder;
    mlb_kernel_function function;
    mlb_machine *items;
    mlb_points support;
    mlb_labels support_labels; /* for chains */
    /* Worked out from those: */
    bool **columns; /* per member, as mlb_encoder_columns_of() gives them */
    mlb_gram gram;
    mlb_column_mask
        *column_masks; /* per member; members of all columns use the first such member's */
    mlb_ragged support_by_label;
} mlb_machines;

/* Fills `items`, whose vectors are then rows of `points`. */
mlb_status mlb_machines_train(mlb_machines *self, mlb_context *context,
                              const mlb_arguments *arguments, const mlb_problem_set *problem_set,
                              const mlb_points *points);

typedef struct mlb_svm_predictor {
    const mlb_machines *machines;
    mlb_kernels kernels;
    mlb_gram_workspace workspace;
    mlb_encoded_row encoded[MLB_QUERY_BLOCK];
    mlb_vector queries[MLB_QUERY_BLOCK];
    int32_t query_count;
    const mlb_member *member;
    const mlb_column_mask
        *measured; /* the column mask through which `values` was filled, if it was */
    float *strip;
    /* A line of MLB_QUERY_BLOCK per support vector: */
    float *values;
    float *label_terms, *gathered; /* for chains */
    float labels_on[MLB_QUERY_BLOCK];
} mlb_svm_predictor;

/* Packs the support vectors for the predictor. */
mlb_status mlb_machines_index(mlb_machines *self, mlb_context *context);
mlb_status mlb_svm_open(void *predictor, mlb_context *context, const void *state);
void mlb_svm_load(void *predictor, const mlb_matrix *queries, int32_t first, int32_t count);
void mlb_svm_begin(void *predictor, int32_t member);
void mlb_svm_score(void *predictor, int32_t problem, double *out);
void mlb_svm_reveal(void *predictor, int32_t problem, const bool *on);
void mlb_svm_close(void *predictor);

#endif
