#include "core/sort.h"

#include <stdlib.h>

#include "core/random.h"

enum { SHORT_LIST = 48 };

static int compare_reals(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static int compare_integers(const void *a, const void *b)
{
    int32_t x = *(const int32_t *)a, y = *(const int32_t *)b;
    return (x > y) - (x < y);
}

/* Most lists are a row's labels, for which qsort() costs more in calls than in comparisons. */
#define SORT(type, values, count, compare) \
    if ((count) > SHORT_LIST) \
        qsort(values, (size_t)(count), sizeof(type), compare); \
    for (int64_t next = 1; (count) <= SHORT_LIST && next < (count); next++) { \
        type value = (values)[next]; \
        int64_t at = next; \
        for (; at > 0 && (values)[at - 1] > value; at--) \
            (values)[at] = (values)[at - 1]; \
        (values)[at] = value; \
    }

void mlb_sort_reals(double *values, int64_t count)
{
    SORT(double, values, count, compare_reals)
}

void mlb_sort_integers(int32_t *values,
                       int64_t count){SORT(int32_t, values, count, compare_integers)}

int32_t mlb_sort_distinct(int32_t *values, int64_t count)
{
    int32_t kept = 0;
    mlb_sort_integers(values, count);
    for (int64_t i = 0; i < count; i++)
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

/* Hoare's selection, which splits runs of equal values evenly. */
double mlb_select_real(double *values, int64_t count, int64_t place)
{
    mlb_random random = {1}; /* only the time depends on it */
    for (int64_t first = 0, last = count - 1; first < last;) {
        double pivot =
            values[first + (int64_t)(mlb_random_bits(&random) % (uint64_t)(last - first + 1))];
        int64_t low = first, high = last;
        while (low <= high) {
            while (values[low] < pivot)
                low++;
            while (values[high] > pivot)
                high--;
            if (low <= high) {
                double swapped = values[low];
                values[low++] = values[high];
                values[high--] = swapped;
            }
        }
        first = place > high ? low : first;
        last = place < low ? high : last;
    }
    return values[place];
}

int64_t mlb_count_at_most(const double *sorted, int64_t count, double limit)
{
    int64_t first = 0;
    while (count > 1) {
        int64_t half = count / 2;
        first += sorted[first + half - 1] <= limit ? half : 0;
        count -= half;
    }
    return first + (count == 1 && sorted[first] <= limit);
}

int32_t mlb_find_sorted(const int32_t *sorted, int32_t count, int32_t value)
{
    if (count == 0)
        return -1;
    const int32_t *found = bsearch(&value, sorted, (size_t)count, sizeof value, compare_integers);
    return found ? (int32_t)(found - sorted) : -1;
}
