/* Grids: specs with several values for a parameter, as in mlknn(k=4..26:2, s=[0.5,1]). */
#ifndef MLB_SPEC_GRID_H
#define MLB_SPEC_GRID_H

#include "spec/values.h"

/* Specs in the order they came, MLB_MAX_GRID at most. Starts zeroed. */
typedef struct mlb_specs {
    int32_t count;
    mlb_spec **items;
    int64_t capacity;
    int32_t spare;      /* room beyond that limit */
    bool keeps_repeats; /* which may differ in what was given */
} mlb_specs;

/* Takes the spec over, after a failure too, and drops it if an equal one is there. */
mlb_status mlb_specs_add(mlb_specs *self, mlb_context *context, mlb_spec *spec);
mlb_status mlb_specs_add_copy(mlb_specs *self, mlb_context *context, const mlb_spec *spec);
/* The place of an equal spec, or -1. */
int32_t mlb_specs_find(const mlb_specs *self, const mlb_spec *wanted);
/* Adds every point of the grid, its last parameter changing fastest. A plain spec is one point. */
mlb_status mlb_specs_expand(mlb_specs *self, mlb_context *context, const mlb_registry *registry,
                            mlb_kind kind, const char *text);
/* The same for each value of an option that repeats. */
mlb_status mlb_specs_expand_option(mlb_specs *self, mlb_context *context,
                                   const mlb_registry *registry, mlb_kind kind,
                                   const char *const *options, const char *name);
void mlb_specs_clear(mlb_specs *self);

#endif
