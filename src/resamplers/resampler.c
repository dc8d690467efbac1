#include "resamplers/resampler.h"

#include "core/memory.h"

mlb_status mlb_resampling_budget(mlb_resampling *self, int32_t *budget)
{
    double rows = self->input->features.rows;
    /* The nudge makes 100 * 0.29 come out as 29, not as 28.999... */
    double wanted = floor(rows * mlb_arguments_real(self->arguments, "p") * (1 + 0x1p-50));
    if (rows + wanted > MLB_MAX_ROWS)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%.0f rows are more than a data set holds (%d); lower p", rows + wanted,
                        MLB_MAX_ROWS);
    MLB_CHECK(mlb_check_budget(self->context, mlb_dataset_bytes(self->input) * (1 + wanted / rows),
                               "the resampled data"));
    *budget = (int32_t)wanted;
    if (*budget == 0)
        self->why_unchanged = "p times the number of rows is below 1; raise p";
    return MLB_OK;
}

mlb_status mlb_resampling_add(mlb_resampling *self, mlb_origin origin, mlb_row features,
                              mlb_labelset labels)
{
    int64_t row = self->output->features.rows;
    MLB_CHECK(MLB_RESERVE(self->context, self->origins, self->origin_capacity, row + 1));
    self->origins[row] = origin;
    return mlb_dataset_append_derived(self->output, self->context, features, labels, self->input,
                                      origin.parent);
}

mlb_status mlb_resampling_copy(mlb_resampling *self, mlb_row_kind kind, int32_t row)
{
    return mlb_resampling_add(self, (mlb_origin){kind, row, -1},
                              mlb_matrix_row(&self->input->features, row),
                              mlb_labels_row(&self->input->labels, row));
}

mlb_status mlb_resampling_keep_all(mlb_resampling *self)
{
    for (int32_t row = 0; row < self->input->features.rows; row++)
        MLB_CHECK(mlb_resampling_copy(self, MLB_KEPT, row));
    return MLB_OK;
}

mlb_status mlb_resampling_neighbors(mlb_resampling *self, int32_t k, mlb_space *space,
                                    mlb_neighbors *out)
{
    const mlb_matrix *features = &self->input->features;
    mlb_scale scale = mlb_scale_argument(self->arguments);
    MLB_CHECK(mlb_space_fit(space, self->context, features, self->input->schema, scale));
    mlb_search search = {space, features, NULL, MLB_MIN(k, features->rows - 1), MLB_PATH_AUTO};
    if (search.k > 0)
        return mlb_shared_search_run(self->searches, self->context, search, scale, out);
    self->why_unchanged = "a single row has no neighbours";
    return mlb_neighbors_allocate(self->context, features->rows, 0, out);
}
