#ifndef MLB_CORE_SORT_H
#define MLB_CORE_SORT_H

#include <stdint.h>

/* Ascending; no value may be NaN. */
void mlb_sort_reals(double *values, int64_t count);
void mlb_sort_integers(int32_t *values, int64_t count);
/* Sorts, and drops repeats. Returns how many are left. */
int32_t mlb_sort_distinct(int32_t *values, int64_t count);
/* The value that sorting would put at `place`. Reorders the values. */
double mlb_select_real(double *values, int64_t count, int64_t place);
/* How many of the ascending values are at most `limit`. */
int64_t mlb_count_at_most(const double *sorted, int64_t count, double limit);
/* The position of `value` among ascending values, or -1. */
int32_t mlb_find_sorted(const int32_t *sorted, int32_t count, int32_t value);

#endif
