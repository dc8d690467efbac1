/* The two-class models of a transformation classifier, in one base learner. */
#ifndef MLB_CLASSIFIERS_REDUCTION_BASE_MODELS_H
#define MLB_CLASSIFIERS_REDUCTION_BASE_MODELS_H

#include "classifiers/classifier.h"
#include "learners/learner.h"

#define MLB_BASE_PARAMETER \
    { \
        .name = "base", .type = MLB_PARAMETER_LEARNER, .fallback = "svm", \
        .help = "the learner for each two-class problem" \
    }

typedef struct mlb_committee {
    const mlb_learner *learner;
    int32_t labels;
    mlb_views views;
    void *models;
} mlb_committee;

/* Makes plain views, to which the caller may give columns, a chain and a sample. It owns those. */
mlb_status mlb_committee_begin(mlb_committee *self, mlb_context *context,
                               const mlb_arguments *arguments, int32_t labels, int32_t views,
                               int64_t problems_each);
/* A course with a problem per label: in a view's chain order, if it has one. */
mlb_course mlb_committee_course(const mlb_committee *self, const mlb_training *training);
mlb_status mlb_committee_fit(mlb_committee *self, mlb_context *context,
                             const mlb_arguments *arguments, const mlb_course *course);

/* The classifier says what views it has, as it would to begin. */
typedef struct mlb_committee_shape {
    int32_t views;
    int64_t problems_each;
    bool chained;
} mlb_committee_shape;

mlb_status mlb_committee_transfer(mlb_committee *self, mlb_archive *archive,
                                  const mlb_stored *stored, mlb_committee_shape shape);

/* Hears one view's probabilities for one query: per label, or per problem if there are more. The
 * views come in order. */
typedef void (*mlb_listener)(const void *user, int32_t query, int32_t view,
                             const double *probabilities);

mlb_status mlb_committee_poll(const mlb_committee *self, mlb_context *context,
                              const mlb_matrix *queries, mlb_listener listener, const void *user);
/* These two serve as a classifier's own, if its state is a committee. Scoring takes one view. */
mlb_status mlb_committee_score(const void *state, mlb_context *context, const mlb_scoring *scoring);
void mlb_committee_clear(void *state);

#endif
