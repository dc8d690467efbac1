#include "resamplers/powerset.h"

#include "core/memory.h"

mlb_status mlb_powerset_group(mlb_powerset *self, const mlb_resampling *run)
{
    *self = (mlb_powerset){0};
    MLB_CHECK(
        mlb_labels_rows_by_labelset(&run->input->targets.positives, run->context, &self->groups));
    return MLB_ALLOCATE(run->context, self->changes, self->groups.count);
}

mlb_status mlb_powerset_share_budget(mlb_powerset *self, mlb_resampling *run, bool grow)
{
    int32_t rows = run->input->features.rows, count = self->groups.count, waiting = 0,
            most_room = 0;
    int32_t limit = (int32_t)(((int64_t)rows + (grow ? 0 : count - 1)) / count); /* M, rounded */
    mlb_status status = MLB_OK;
    mlb_ragged by_room = {0};
    int32_t *order = NULL, *room = NULL;
    MLB_TRY(MLB_ALLOCATE(run->context, order, count));
    MLB_TRY(MLB_ALLOCATE(run->context, room, count));
    /* Equal groups come in random order, or those late in the file would get every remainder. */
    mlb_random random = mlb_stream_open(run->stream, "order", 0);
    mlb_random_permutation(&random, order, count);
    for (int32_t i = 0; i < count; i++) {
        int32_t below = limit - mlb_ragged_size(&self->groups, order[i]);
        room[i] = MLB_MAX(0, grow ? below : -below);
        waiting += room[i] > 0;
        most_room = MLB_MAX(most_room, room[i]);
    }
    MLB_TRY(mlb_ragged_invert(run->context, count, NULL, room, most_room + 1, &by_room));
    for (int64_t left = mlb_resampling_budget(run); waiting > 0; waiting--) {
        int32_t i = by_room.members[count - waiting];
        self->changes[order[i]] = (int32_t)MLB_MIN(left / waiting, room[i]);
        left -= self->changes[order[i]];
    }
cleanup:
    mlb_ragged_clear(&by_room);
    free(order);
    free(room);
    return status;
}

void mlb_powerset_clear(mlb_powerset *self)
{
    mlb_ragged_clear(&self->groups);
    free(self->changes);
}
