#include "learners/chain.h"

#include "core/memory.h"
#include "core/sort.h"

mlb_status mlb_chain_points(mlb_context *context, const mlb_member *member,
                            const mlb_labels *labels, mlb_points *out)
{
    mlb_status status = MLB_OK;
    int32_t *place_of = NULL, *places = NULL;
    float *ones = NULL;
    *out = (mlb_points){.width = labels->count};
    MLB_TRY(MLB_ALLOCATE(context, place_of, labels->count));
    MLB_TRY(MLB_ALLOCATE(context, places, labels->count));
    MLB_TRY(MLB_ALLOCATE(context, ones, labels->count));
    for (int32_t place = 0; place < labels->count; place++) {
        place_of[member->chain[place]] = place;
        ones[place] = 1;
    }
    for (int32_t row = 0; row < labels->rows; row++) {
        mlb_labelset set = mlb_labels_row(labels, row);
        for (int32_t i = 0; i < set.count; i++)
            places[i] = place_of[set.items[i]];
        mlb_sort_integers(places, set.count);
        MLB_TRY(mlb_points_append(out, context, (mlb_vector){set.count, places, ones}));
    }
cleanup:
    free(place_of);
    free(places);
    free(ones);
    return status;
}
