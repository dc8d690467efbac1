/* A fitted set of support vector machines. They share one copy of their support vectors. */
#ifndef MLB_LEARNERS_SVM_SVM_H
#define MLB_LEARNERS_SVM_SVM_H

#include "learners/encoder.h"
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
    const mlb_views *views;
    mlb_frame frame;
    mlb_kernel_function function;
    mlb_machine *items;
    mlb_points support;
    mlb_labels support_labels; /* for chains */
    /* Worked out from those: */
    bool **axes; /* per view, as mlb_frame_axes_of() gives them */
    mlb_gram gram;
    mlb_lens *lenses; /* per view; views of all columns use the first such view's */
    mlb_groups support_by_label;
} mlb_machines;

/* Fills `items`, whose vectors are then rows of `points`. */
mlb_status mlb_machines_train(mlb_machines *self, mlb_context *context,
                              const mlb_arguments *arguments, const mlb_course *course,
                              const mlb_points *points);

typedef struct mlb_svm_reader {
    const mlb_machines *machines;
    mlb_kernels kernels;
    mlb_gauge gauge;
    mlb_placement placements[MLB_QUERY_BLOCK];
    mlb_vector queries[MLB_QUERY_BLOCK];
    int32_t query_count;
    const mlb_view *view;
    const mlb_lens *measured; /* the lens through which `values` was filled, if it was */
    float *strip;
    /* A line of MLB_QUERY_BLOCK per support vector: */
    float *values;
    float *label_terms, *gathered; /* for chains */
    float labels_on[MLB_QUERY_BLOCK];
} mlb_svm_reader;

/* Packs the support vectors for the reader. */
mlb_status mlb_machines_index(mlb_machines *self, mlb_context *context);
mlb_status mlb_svm_open(void *reader, mlb_context *context, const void *state);
void mlb_svm_load(void *reader, const mlb_matrix *queries, int32_t first, int32_t count);
void mlb_svm_begin(void *reader, int32_t view);
void mlb_svm_score(void *reader, int32_t problem, double *out);
void mlb_svm_reveal(void *reader, int32_t problem, const bool *on);
void mlb_svm_close(void *reader);

#endif
