#include "data/fill_unknown.h"

#include "core/memory.h"

mlb_status mlb_dataset_fill_unknown(const mlb_dataset *data, mlb_context *context,
                                    mlb_dataset **out)
{
    const mlb_targets *targets = &data->targets;
    int32_t labels = targets->positives.count, *items = NULL;
    mlb_status status = MLB_OK;
    double *on = NULL;
    MLB_CHECK(mlb_dataset_view(data, context, out));
    (*out)->targets.unknown = (mlb_labels){0};
    MLB_TRY(mlb_labels_begin(&(*out)->targets.positives, context, labels));
    MLB_TRY(MLB_ALLOCATE(context, items, labels));
    MLB_TRY(MLB_ALLOCATE(context, on, 2 * (int64_t)labels));
    double *known = on + labels;
    mlb_targets_weigh_labels(targets, on, known);
    for (int32_t row = 0; row < data->features.rows; row++) {
        int32_t count = 0;
        for (mlb_index_pair cell = {.a = mlb_labels_row(&targets->positives, row),
                                   .b = mlb_targets_unknown(targets, row)};
             mlb_index_pair_next(&cell);)
            if (cell.in_a || 2 * on[cell.index] > known[cell.index])
                items[count++] = cell.index;
        MLB_TRY(
            mlb_labels_append(&(*out)->targets.positives, context, (mlb_labelset){count, items}));
    }
cleanup:
    free(items);
    free(on);
    return status;
}
