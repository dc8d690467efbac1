/* The two-class models of a transformation classifier, in one base learner. */
#ifndef MLB_CLASSIFIERS_REDUCTION_BASE_MODELS_H
#define MLB_CLASSIFIERS_REDUCTION_BASE_MODELS_H

#include "classifiers/classifier.h"
#include "learners/learner.h"

#define MLB_BASE_PARAMETER \
    { \
        .name = "base", .type = MLB_PARAMETER_LEARNER, .default_value = "svm", \
        .help = "the learner for each two-class problem" \
    }

typedef struct mlb_base_models {
    const mlb_learner *learner;
    int32_t labels;
    mlb_members members;
    void *models;
} mlb_base_models;

/* Makes plain members, to which the caller may give columns, a chain and a sample. It owns those.
 */
mlb_status mlb_base_models_begin(mlb_base_models *self, mlb_context *context,
                                 const mlb_arguments *arguments, int32_t labels, int32_t members,
                                 int64_t problems_each);
/* A problem set with a problem per label: in a member's chain order, if it has one. */
mlb_problem_set mlb_base_models_problem_set(const mlb_base_models *self,
                                            const mlb_training *training);
mlb_status mlb_base_models_fit(mlb_base_models *self, mlb_context *context,
                               const mlb_arguments *arguments, const mlb_problem_set *problem_set);

/* The classifier says what members it has, as it would to begin. */
typedef struct mlb_base_models_shape {
    int32_t members;
    int64_t problems_each;
    bool chained;
} mlb_base_models_shape;

mlb_status mlb_base_models_serialize(mlb_base_models *self, mlb_archive *archive,
                                     const mlb_stored *stored, mlb_base_models_shape shape);

/* Hears one member's probabilities for one query: per label, or per problem if there are more. The
 * members come in order. */
typedef void (*mlb_listener)(const void *user, int32_t query, int32_t member,
                             const double *probabilities);

mlb_status mlb_base_models_predict_each(const mlb_base_models *self, mlb_context *context,
                                        const mlb_matrix *queries, mlb_listener listener,
                                        const void *user);
/* These two serve as a classifier's own, if its state is a set of base models. Scoring takes one
 * member. */
mlb_status mlb_base_models_score(const void *state, mlb_context *context,
                                 const mlb_scoring *scoring);
void mlb_base_models_clear(void *state);

#endif
