/* Imbalance ratios and concurrence (Charte, Rivera, del Jesus and Herrera 2015, 2019). */
#ifndef MLB_MEASURES_IMBALANCE_H
#define MLB_MEASURES_IMBALANCE_H

#include "data/labels.h"

typedef struct mlb_imbalance {
    int32_t *positives;
    int32_t most_positives;
    double *ratio;                   /* IR = most positives / positives; NaN without positives */
    double mean_ratio, median_ratio; /* over the labels that occur; NaN if none does */
} mlb_imbalance;

/* The caller clears `self`, after a failure too. */
mlb_status mlb_imbalance_measure(mlb_imbalance *self, mlb_context *context,
                                 const mlb_labels *labels);
void mlb_imbalance_clear(mlb_imbalance *self);
/* SCUMBLE of one row: 1 - geometric mean / arithmetic mean of its labels' IR; 0 without labels. */
double mlb_imbalance_scumble(const mlb_imbalance *self, mlb_labelset set);
double mlb_imbalance_mean_scumble(const mlb_imbalance *self, const mlb_labels *labels);

/* a > b by more than rounding, for comparing a value with a mean that it may equal exactly. */
static inline bool mlb_clearly_above(double a, double b)
{
    return a > b * (1 + 1e-12);
}

#endif
