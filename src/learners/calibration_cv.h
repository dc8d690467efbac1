/* One two-class problem as a learner works it: a round for each calibration fold, then the final
 * round on all of its rows. */
#ifndef MLB_LEARNERS_CALIBRATION_CV_H
#define MLB_LEARNERS_CALIBRATION_CV_H

#include "learners/learner.h"
#include "learners/sigmoid.h"

enum { MLB_FOLDS = 5, MLB_FINAL_ROUND = MLB_FOLDS };

typedef enum mlb_calibration { MLB_GROUPED, MLB_UNGROUPED, MLB_UNCALIBRATED } mlb_calibration;

extern const char *const mlb_calibration_names[];

#define MLB_CALIBRATION_PARAMETER \
    { \
        .name = "calibration", .type = MLB_PARAMETER_CHOICE, .fallback = "grouped", \
        .choices = mlb_calibration_names, \
        .help = "Platt scaling on five folds that keep related rows together, or ignore them" \
    }

typedef struct mlb_exercise {
    const mlb_course *course;
    double cost;
    bool balanced;
    mlb_calibration calibration;
    /* Of the problem that was posed last: */
    mlb_problem problem;
    int32_t model;
    int32_t first_round;
    double class_costs[2];
    int32_t counts[MLB_FINAL_ROUND + 1][2]; /* of each round's training rows, by class */
    /* Per entry of the problem: */
    uint8_t *withheld; /* a bit for each round that may not train on it */
    double *decisions; /* held out, for the learner to fill */
    /* Per original row, or per entry if ungrouped: */
    int32_t *order;
    uint8_t *folds;
} mlb_exercise;

/* Reads c, balanced and, if the learner has it, calibration. */
mlb_status mlb_exercise_init(mlb_exercise *self, mlb_context *context, const mlb_course *course,
                             const mlb_arguments *arguments, const mlb_view *view);
void mlb_exercise_pose(mlb_exercise *self, const mlb_view *view, int32_t problem);
/* Whether the round has under two classes to learn from, and if so its decision value. */
bool mlb_exercise_is_trivial(const mlb_exercise *self, int32_t round, double *decision);
/* After the folds: fits the sigmoid, and fills the course's held-out scores. */
mlb_sigmoid mlb_exercise_finish(const mlb_exercise *self);
void mlb_exercise_clear(mlb_exercise *self);

/* The entry's cost in a round, with its class's sign; 0 if the round may not train on it. */
static inline double mlb_exercise_signed_cost(const mlb_exercise *self, int32_t entry,
                                              int32_t round)
{
    return self->class_costs[self->problem.classes[entry]] * !(self->withheld[entry] >> round & 1);
}

/* Only a round that saw nothing of any of its parents can score an entry. */
static inline bool mlb_exercise_scores(const mlb_exercise *self, int32_t entry, int32_t round)
{
    return self->withheld[entry] == 1 << round;
}

/* Whether a learner with these arguments can fill a course's held-out scores. */
bool mlb_can_hold_out(const mlb_arguments *arguments, const mlb_course *course);

#endif
