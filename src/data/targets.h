/* All that a data set knows of its rows besides their features. */
#ifndef MLB_DATA_TARGETS_H
#define MLB_DATA_TARGETS_H

#include "data/labels.h"

typedef struct mlb_targets {
    mlb_labels positives;
    mlb_labels unknown; /* cells that are neither on nor off; zeroed if there is none */
    double *weights;    /* per row; NULL if all are 1. No fit sees one of 0. */
    int32_t *groups;    /* per row, from 0; no fold separates a group. NULL if there are none. */
    int64_t weight_capacity, group_capacity;
} mlb_targets;

enum { MLB_NO_GROUP = -1 };

/* One row of targets. Either every row of a data set has a group, or none has. */
typedef struct mlb_target_row {
    mlb_labelset positives, unknown;
    double weight;
    int32_t group;
} mlb_target_row;

/* A cell, as mlb_targets_expand() gives it. */
enum { MLB_OFF, MLB_ON, MLB_UNKNOWN };

/* The targets have begun with their positives. */
mlb_status mlb_targets_append(mlb_targets *self, mlb_context *context, mlb_target_row row);
/* Fills a cell for each label. */
void mlb_targets_expand(const mlb_targets *self, int32_t row, uint8_t *out);
/* The rows of each group, with the groups in order of first appearance. The caller clears `out`,
 * after a failure too. */
mlb_status mlb_targets_rows_by_group(const mlb_targets *self, mlb_context *context,
                                     mlb_ragged *out);
/* Fills, for each label, the weight of the rows in which it is on, and in which it is known. */
void mlb_targets_weigh_labels(const mlb_targets *self, double *on, double *known);
/* |a xor b| / |a or b| over the labels that both rows know, and 0 if none of those is on. */
double mlb_targets_distance(const mlb_targets *self, int32_t a, int32_t b);
double mlb_targets_bytes(const mlb_targets *self);
void mlb_targets_clear(mlb_targets *self);

static inline mlb_target_row mlb_plain_targets(mlb_labelset positives)
{
    return (mlb_target_row){.positives = positives, .weight = 1, .group = MLB_NO_GROUP};
}

static inline bool mlb_targets_have_unknown(const mlb_targets *self)
{
    return self->unknown.starts != NULL;
}

static inline int64_t mlb_targets_unknown_cells(const mlb_targets *self)
{
    return mlb_targets_have_unknown(self) ? self->unknown.starts[self->unknown.rows] : 0;
}

static inline double mlb_targets_weight(const mlb_targets *self, int32_t row)
{
    return self->weights ? self->weights[row] : 1;
}

static inline mlb_labelset mlb_targets_unknown(const mlb_targets *self, int32_t row)
{
    return mlb_targets_have_unknown(self) ? mlb_labels_row(&self->unknown, row) : (mlb_labelset){0};
}

static inline bool mlb_targets_know(const mlb_targets *self, int32_t row, int32_t label)
{
    return !mlb_index_list_has(mlb_targets_unknown(self, row), label);
}

static inline mlb_target_row mlb_targets_row(const mlb_targets *self, int32_t row)
{
    return (mlb_target_row){mlb_labels_row(&self->positives, row), mlb_targets_unknown(self, row),
                            mlb_targets_weight(self, row),
                            self->groups ? self->groups[row] : MLB_NO_GROUP};
}

#endif
