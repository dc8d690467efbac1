/* One problem's fits: one without each of five folds, if calibration or out-of-fold scores need
 * them, and the full fit. Every learner gets its folds, weights and sigmoid from here. Only
 * problems with two classes have folds. */
#ifndef MLB_LEARNERS_CALIBRATION_CV_H
#define MLB_LEARNERS_CALIBRATION_CV_H

#include "learners/learner.h"
#include "learners/sigmoid.h"

enum { MLB_FOLDS = 5, MLB_FULL_FIT = MLB_FOLDS };

typedef enum mlb_calibration { MLB_GROUPED, MLB_UNGROUPED, MLB_UNCALIBRATED } mlb_calibration;

extern const char *const mlb_calibration_names[];

#define MLB_CALIBRATION_PARAMETER \
    { \
        .name = "calibration", .type = MLB_PARAMETER_CHOICE, .default_value = "grouped", \
        .choices = mlb_calibration_names, \
        .help = "Platt scaling on five folds that keep related rows together, or ignore them" \
    }

typedef struct mlb_calibration_cv {
    const mlb_problem_set *problem_set;
    double cost; /* the learner's c, or 1 */
    bool balanced;
    mlb_calibration calibration;
    /* Of the problem that was loaded last: */
    mlb_problem problem;
    int32_t model;
    int32_t first_fold;                  /* MLB_FULL_FIT if it has no folds */
    double *class_totals;                /* of the rows' weights */
    int32_t counts[MLB_FULL_FIT + 1][2]; /* of each fit's training rows, by class */
    /* Per entry of the problem: */
    double *row_weights; /* NULL if the data has none */
    double *weights;     /* those, times the class's weight if balanced */
    uint8_t *withheld;   /* a bit for each fold that may not train on it */
    double *decisions;   /* out of fold, for the learner to fill */
    /* Per original row, or per entry if ungrouped: */
    int32_t *order;
    uint8_t *folds;
} mlb_calibration_cv;

/* Reads whichever of c, balanced and calibration the learner has. */
mlb_status mlb_calibration_cv_init(mlb_calibration_cv *self, mlb_context *context,
                                   const mlb_problem_set *problem_set,
                                   const mlb_arguments *arguments, const mlb_member *member);
void mlb_calibration_cv_load(mlb_calibration_cv *self, const mlb_member *member, int32_t problem);
/* Whether the fold has under two classes to learn from, and if so its decision value. */
bool mlb_calibration_cv_is_trivial(const mlb_calibration_cv *self, int32_t fold, double *decision);
/* After the folds: fits the sigmoid, and fills the problem set's out-of-fold scores. */
mlb_sigmoid mlb_calibration_cv_finish(const mlb_calibration_cv *self);
/* Instead: gives the problem set, which must want them, one entry's out-of-fold score. */
void mlb_calibration_cv_set_score(const mlb_calibration_cv *self, int32_t entry, double score);
void mlb_calibration_cv_clear(mlb_calibration_cv *self);

static inline bool mlb_calibration_cv_trains(const mlb_calibration_cv *self, int32_t entry,
                                             int32_t fold)
{
    return !(self->withheld[entry] >> fold & 1);
}

/* The entry's cost in a fold, with its class's sign; 0 if the fold may not train on it. */
static inline double mlb_calibration_cv_signed_cost(const mlb_calibration_cv *self, int32_t entry,
                                                    int32_t fold)
{
    return (2 * self->problem.classes[entry] - 1) * self->cost * self->weights[entry] *
           mlb_calibration_cv_trains(self, entry, fold);
}

/* Only a fold that saw nothing of any of its parents can score an entry. */
static inline bool mlb_calibration_cv_scores(const mlb_calibration_cv *self, int32_t entry,
                                             int32_t fold)
{
    return self->withheld[entry] == 1 << fold;
}

mlb_calibration mlb_calibration_of(const mlb_arguments *arguments);
/* Whether a learner with these arguments can fill a problem set's out-of-fold scores. */
bool mlb_gives_oof_scores(const mlb_arguments *arguments, const mlb_problem_set *problem_set);

#endif
