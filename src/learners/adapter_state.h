/* The models that the adapter has fitted, and what fitting and prediction both do with one. */
#ifndef MLB_LEARNERS_ADAPTER_STATE_H
#define MLB_LEARNERS_ADAPTER_STATE_H

#include "learners/learner.h"
#include "learners/sigmoid.h"

typedef struct mlb_adapted_model {
    int32_t class_count;
    int32_t *classes; /* those that occur, ascending; the learner numbers them from 0 */
    void *model;      /* NULL with under two classes */
    mlb_sigmoid sigmoid;
} mlb_adapted_model;

typedef struct mlb_adapted {
    const mlb_learner *learner;
    const mlb_members *members;
    bool calibrated;
    mlb_inputs inputs;
    mlb_dataset *training; /* NULL once it is not needed */
    mlb_matrix chain_rows; /* its features and labels side by side, for a chain */
    mlb_adapted_model *models;
} mlb_adapted;

mlb_status mlb_adapted_begin(mlb_adapted *self, mlb_context *context, const mlb_spec *spec,
                             const mlb_members *members);
/* The number of label columns among the inputs. */
int32_t mlb_adapted_chain_length(const mlb_adapted *self);
/* Points the inputs at the rows of `training`. */
mlb_status mlb_adapted_set_rows(mlb_adapted *self, mlb_context *context);
void mlb_adapted_drop_rows(mlb_adapted *self);

/* One thread's memory for the inputs of one problem at a time. */
typedef struct mlb_input_buffers {
    double *divisors;
    mlb_row_buffer cells;
} mlb_input_buffers;

mlb_status mlb_input_buffers_init(mlb_input_buffers *self, mlb_context *context,
                                  const mlb_adapted *adapted);
void mlb_input_buffers_clear(mlb_input_buffers *self);
/* The inputs that one problem may use. */
mlb_inputs mlb_adapted_inputs(const mlb_adapted *self, const mlb_member *member, int32_t problem,
                              mlb_input_buffers *buffers);
/* Fills queries x the members' classes, before any calibration. A class that did not occur gets 0;
 * if none did, all are equally likely. */
mlb_status mlb_adapted_predict(const mlb_adapted *self, mlb_context *context,
                               const mlb_adapted_model *model, const mlb_inputs *x,
                               const mlb_matrix *queries, double *out);
void mlb_adapted_model_clear(mlb_adapted_model *self, const mlb_learner *learner);

/* Rows [first, end), with a 0/1 column appended for each of `count` labels. With NULL `labels` all
 * are 1, so that even a sparse row stores them and they can be set later. The caller clears `out`,
 * after a failure too. */
mlb_status mlb_append_label_columns(const mlb_matrix *rows, mlb_context *context, int32_t first,
                                    int32_t end, int32_t count, const mlb_labels *labels,
                                    mlb_matrix *out);

/* The decision value that calibration takes a probability for. */
static inline double mlb_logit(double probability)
{
    double p = fmax(1e-15, fmin(probability, 1 - 1e-15));
    return log(p / (1 - p));
}

#endif
