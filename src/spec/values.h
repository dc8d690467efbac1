/* The values that one place in a spec takes: several in a grid, and one otherwise. */
#ifndef MLB_SPEC_VALUES_H
#define MLB_SPEC_VALUES_H

#include "spec/spec.h"

enum { MLB_MAX_GRID = 10000 };

/* MLB_MAX_GRID at most. Starts zeroed, and is the caller's to clear, after a failure too. */
typedef struct mlb_values {
    mlb_argument *items;
    int64_t count, capacity;
} mlb_values;

/* Takes the value's list or spec over, after a failure too. */
mlb_status mlb_values_add(mlb_values *self, mlb_context *context, mlb_argument value);
mlb_status mlb_values_add_word(mlb_values *self, mlb_context *context,
                               const mlb_parameter *parameter, const char *word);
/* The range is first..last or first..last:step. */
mlb_status mlb_values_add_range(mlb_values *self, mlb_context *context,
                                const mlb_parameter *parameter, const char *range);
/* Moves all of `from` to the end. */
mlb_status mlb_values_add_all(mlb_values *self, mlb_context *context, mlb_values *from);
/* Hands a value's list or spec over to the caller. */
mlb_argument mlb_values_take(mlb_values *self, int64_t index);

/* Changes a spec by a value, of which it copies what it keeps. */
typedef mlb_status (*mlb_spec_change)(mlb_spec **spec, mlb_context *context,
                                      const mlb_argument *value);
/* The Cartesian product: replaces each spec with a changed copy for each of `values`. */
mlb_status mlb_values_multiply(mlb_values *specs, mlb_context *context, const mlb_values *values,
                               mlb_spec_change change);
void mlb_values_clear(mlb_values *self);

#endif
