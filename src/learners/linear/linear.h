/* A fitted set of linear models, which the learners logistic and linear_svm both are. */
#ifndef MLB_LEARNERS_LINEAR_LINEAR_H
#define MLB_LEARNERS_LINEAR_LINEAR_H

#include "learners/encoding.h"
#include "learners/learner.h"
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

/* Needs the members and the encoder. */
mlb_status mlb_linear_allocate(mlb_linear *self, mlb_context *context);
mlb_status mlb_linear_predict_many(const void *state, mlb_context *context,
                                   const mlb_matrix *queries, mlb_listener listener);
mlb_status mlb_linear_serialize(void *state, mlb_archive *archive, const mlb_spec *spec,
                                mlb_schema *schema, const mlb_members *members);
void mlb_linear_clear(void *state);

/* All of a linear learner but its descriptor. */
#define MLB_LINEAR_LEARNER(fit_many) \
    .multiclass = MLB_ONE_VS_REST, .takes_weights = true, .batched = &(const mlb_batch_learner) \
    { \
        sizeof(mlb_linear), fit_many, mlb_linear_predict_many, mlb_linear_serialize, \
            mlb_linear_clear \
    }

#endif
