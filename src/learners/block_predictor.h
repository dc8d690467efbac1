/* Prediction for batched learners with two classes, MLB_QUERY_BLOCK queries at a time. */
#ifndef MLB_LEARNERS_BLOCK_PREDICTOR_H
#define MLB_LEARNERS_BLOCK_PREDICTOR_H

#include "learners/problems.h"
#include "simd/kernels.h"

/* A predictor serves one thread. It is given a block of queries, and then each member in turn,
 * whose problems it scores in order. In a chain it is told each decision before the next problem.
 */
typedef struct mlb_block_predictor {
    size_t size;
    /* `predictor` arrives zeroed, and is closed even after a failure. */
    mlb_status (*open)(void *predictor, mlb_context *context, const void *state);
    void (*set_queries)(void *predictor, const mlb_matrix *queries, int32_t first, int32_t count);
    void (*set_member)(void *predictor, int32_t member);
    /* Fills MLB_QUERY_BLOCK probabilities of class 1. */
    void (*score)(void *predictor, int32_t problem, double *out);
    void (*add_decisions)(void *predictor, int32_t problem, const bool *on);
    void (*close)(void *predictor);
} mlb_block_predictor;

mlb_status mlb_predict_in_blocks(const mlb_block_predictor *methods, mlb_context *context,
                                 const void *state, const mlb_members *members,
                                 const mlb_matrix *queries, mlb_listener listener);

#endif
