#ifndef MLB_LEARNERS_SVM_TRAIN_H
#define MLB_LEARNERS_SVM_TRAIN_H

#include "learners/svm/machines.h"

/* Fills `items`, whose vectors are then rows of `points`. */
mlb_status mlb_machines_train(mlb_machines *self, mlb_context *context,
                              const mlb_arguments *arguments, const mlb_problem_set *problem_set,
                              const mlb_points *points);

#endif
