#include "data/fingerprint.h"

#include <string.h>

#include "core/hash.h"

static uint64_t add_features(uint64_t hash, mlb_row row)
{
    for (int32_t e = 0; e < row.count; e++) {
        uint64_t bits = UINT64_MAX; /* for every NaN */
        if (mlb_is_omitted(row.values[e]))
            continue;
        if (!isnan(row.values[e]))
            memcpy(&bits, &row.values[e], sizeof bits);
        hash = mlb_hash_add(mlb_hash_add(hash, (uint64_t)mlb_row_column(row, e)), bits);
    }
    return hash;
}

/* Adds nothing for a fully known row of weight 1, as stored results have keys without these. */
static uint64_t add_unknown_and_weight(uint64_t hash, mlb_target_row row)
{
    for (int32_t i = 0; i < row.unknown.count; i++)
        hash = mlb_hash_add(hash, ~(uint64_t)row.unknown.items[i]);
    uint64_t bits = 0;
    memcpy(&bits, &row.weight, sizeof bits);
    return row.weight == 1 ? hash : mlb_hash_add(hash, bits);
}

uint64_t mlb_fingerprint_column(uint64_t hash, const mlb_dataset *data, const char *name)
{
    const mlb_column *column = mlb_schema_find(data->schema, name);
    hash = mlb_hash_add(hash, mlb_hash_text(name));
    for (int32_t row = 0; column && column->role == MLB_CARRIED && row < data->features.rows;
         row++) {
        const char *text = mlb_dataset_carried(data, row, column->place);
        hash = mlb_hash_add(hash, mlb_hash_text(text ? text : ""));
    }
    return hash;
}

static uint64_t add_inputs(uint64_t hash, const mlb_dataset *self)
{
    for (int32_t c = 0; c < self->schema->counts[MLB_CARRIED]; c++) {
        const mlb_column *column = mlb_schema_column(self->schema, MLB_CARRIED, c);
        if (mlb_column_is_input(column))
            hash = mlb_fingerprint_column(
                mlb_hash_add(hash, 2 * (uint64_t)column->use + column->day_first), self,
                column->name);
    }
    return hash;
}

uint64_t mlb_dataset_fingerprint(const mlb_dataset *self, const char *groups)
{
    const mlb_column *grouping = groups ? mlb_schema_find(self->schema, groups) : NULL;
    uint64_t hash =
        mlb_hash_add((uint64_t)self->features.columns, (uint64_t)self->targets.positives.count);
    hash = mlb_hash_add(hash, grouping ? mlb_hash_text(groups) : 0);
    for (int32_t f = 0; f < self->features.columns; f++)
        hash = mlb_hash_add(
            hash, (uint64_t)mlb_schema_column(self->schema, MLB_FEATURE, f)->values.count);
    for (int32_t l = 0; l < self->targets.positives.count; l++) /* a chain's order may name them */
        hash = mlb_hash_add(hash, mlb_hash_text(mlb_dataset_label_name(self, l)));
    for (int32_t row = 0; row < self->targets.positives.rows; row++) {
        mlb_labelset set = mlb_labels_row(&self->targets.positives, row);
        hash = mlb_hash_add(hash, add_features(0, mlb_matrix_row(&self->features, row)));
        hash = mlb_hash_add(hash, (uint64_t)set.count);
        for (int32_t i = 0; i < set.count; i++)
            hash = mlb_hash_add(hash, (uint64_t)set.items[i]);
        hash = add_unknown_and_weight(hash, mlb_targets_row(&self->targets, row));
        if (grouping && grouping->role == MLB_CARRIED) {
            const char *group = mlb_dataset_carried(self, row, grouping->place);
            hash = mlb_hash_add(hash, mlb_hash_text(group ? group : ""));
        }
    }
    return add_inputs(hash, self);
}
