#include "data/align_columns.h"

#include "core/memory.h"
#include "core/sort.h"

typedef struct {
    const mlb_dataset *source;
    const mlb_schema *training;
    int32_t *feature_place, *label_place; /* source place -> training place, or -1 */
    /* As a row of zeros: the features whose omitted value is not the one that training omits. */
    mlb_row_buffer shifted;
    bool has_codes; /* some numeric feature holds the positions of a nominal one's values */
    mlb_row_buffer row;
    double *scratch;
    int32_t *labels;
    const mlb_column **inputs; /* per carried column of training: NULL, or the source's */
} mapping;

static mlb_status match_columns(const mapping *self, mlb_context *context, mlb_role role,
                                int32_t *place_of)
{
    const char *noun = role == MLB_LABEL ? "label" : "feature";
    const mlb_schema *own = self->source->schema;
    bool by_position = own->unnamed || self->training->unnamed;
    if (by_position && own->counts[role] != self->training->counts[role])
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "the data has %d %ss, but the training data has %d; give the same columns",
                        own->counts[role], noun, self->training->counts[role]);
    for (int32_t place = 0; place < self->training->counts[role]; place++) {
        const mlb_column *wanted = mlb_schema_column(self->training, role, place);
        const mlb_column *found =
            by_position ? mlb_schema_column(own, role, place) : mlb_schema_find(own, wanted->name);
        if (!found || found->role != role)
            return MLB_FAIL(context, MLB_ERROR_DATA,
                            "the data has no %s '%.200s', which the training data has; add that "
                            "column, under the same name",
                            noun, wanted->name);
        bool holds_codes = own->unnamed && found->type == MLB_NUMERIC;
        if (role == MLB_FEATURE && found->type != wanted->type && !holds_codes)
            return MLB_FAIL(context, MLB_ERROR_DATA,
                            "feature '%.200s' is %s in the training data but not here; declare it "
                            "the same way in both",
                            wanted->name, wanted->type == MLB_NOMINAL ? "nominal" : "numeric");
        place_of[found->place] = place;
    }
    return MLB_OK;
}

/* Columns of text and dates go by name too, or else by their order. */
static mlb_status match_inputs(const mapping *self, mlb_context *context)
{
    const mlb_schema *own = self->source->schema;
    bool by_position = own->unnamed || self->training->unnamed;
    for (int32_t c = 0, next = 0; c < self->training->counts[MLB_CARRIED]; c++) {
        const mlb_column *wanted = mlb_schema_column(self->training, MLB_CARRIED, c),
                         *found = mlb_schema_find(own, wanted->name);
        if (!mlb_column_is_input(wanted))
            continue;
        while (by_position && next < own->counts[MLB_CARRIED] &&
               mlb_schema_column(own, MLB_CARRIED, next)->use != wanted->use)
            next++;
        if (by_position && next < own->counts[MLB_CARRIED])
            found = mlb_schema_column(own, MLB_CARRIED, next++);
        if (!found || (found->role != MLB_CARRIED && found->type != MLB_NOMINAL) ||
            found->role == MLB_LABEL)
            return MLB_FAIL(context, MLB_ERROR_DATA,
                            "the data has no column '%.200s' of %s, which the training data has; "
                            "add that column, under the same name",
                            wanted->name, wanted->use == MLB_TEXT_INPUT ? "text" : "dates");
        self->inputs[c] = found;
    }
    return MLB_OK;
}

static double translate(const mapping *self, int32_t feature, double value)
{
    const mlb_column *from = mlb_schema_column(self->source->schema, MLB_FEATURE, feature);
    if (from->type != MLB_NOMINAL || isnan(value))
        return value;
    const mlb_names *known =
        &mlb_schema_column(self->training, MLB_FEATURE, self->feature_place[feature])->values;
    int32_t code = mlb_names_find(known, from->values.items[(int32_t)value]);
    return code < 0 ? known->count : code;
}

static mlb_status plan_mapping(mapping *self, mlb_context *context, bool with_labels)
{
    int32_t features = self->source->features.columns;
    int32_t labels = self->source->targets.positives.count;
    MLB_CHECK(MLB_ALLOCATE(context, self->feature_place, features));
    MLB_CHECK(MLB_ALLOCATE(context, self->label_place, labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->labels, labels));
    MLB_CHECK(MLB_ALLOCATE(context, self->scratch, features));
    MLB_CHECK(mlb_row_buffer_init(&self->shifted, context, features));
    MLB_CHECK(mlb_row_buffer_init(&self->row, context, features));
    for (int32_t f = 0; f < features; f++)
        self->feature_place[f] = -1;
    for (int32_t l = 0; l < labels; l++)
        self->label_place[l] = -1;
    MLB_CHECK(match_columns(self, context, MLB_FEATURE, self->feature_place));
    MLB_CHECK(MLB_ALLOCATE(context, self->inputs, self->training->counts[MLB_CARRIED]));
    MLB_CHECK(match_inputs(self, context));
    if (with_labels)
        MLB_CHECK(match_columns(self, context, MLB_LABEL, self->label_place));
    for (int32_t f = 0; f < features; f++) {
        if (self->feature_place[f] < 0)
            continue;
        self->has_codes |=
            mlb_schema_column(self->source->schema, MLB_FEATURE, f)->type !=
            mlb_schema_column(self->training, MLB_FEATURE, self->feature_place[f])->type;
        if (translate(self, f, 0) != 0)
            mlb_row_buffer_push(&self->shifted, f, 0);
    }
    return MLB_OK;
}

static mlb_labelset map_labels(const mapping *self, mlb_labelset from, int32_t *out)
{
    int32_t count = 0;
    for (int32_t i = 0; i < from.count; i++)
        if (self->label_place[from.items[i]] >= 0)
            out[count++] = self->label_place[from.items[i]];
    mlb_sort_integers(out, count);
    return (mlb_labelset){count, out};
}

static mlb_status append_mapped(mapping *self, mlb_context *context, int32_t row, mlb_dataset *to)
{
    mlb_row_pair cell = {.a = mlb_matrix_row(&self->source->features, row),
                         .b = mlb_row_buffer_view(&self->shifted)};
    self->row.count = 0;
    while (mlb_row_pair_next(&cell)) {
        int32_t place = self->feature_place[cell.column];
        if (place < 0)
            continue;
        if (self->has_codes &&
            mlb_schema_column(self->source->schema, MLB_FEATURE, cell.column)->type == MLB_NUMERIC)
            MLB_CHECK(mlb_column_check_code(mlb_schema_column(self->training, MLB_FEATURE, place),
                                            context, cell.in_a));
        mlb_row_buffer_push(&self->row, place, translate(self, cell.column, cell.in_a));
    }
    mlb_row_buffer_sort(&self->row, self->scratch);

    mlb_target_row targets = mlb_targets_row(&self->source->targets, row);
    targets.positives = map_labels(self, targets.positives, self->labels);
    targets.unknown = map_labels(self, targets.unknown, self->labels + targets.positives.count);
    MLB_CHECK(mlb_dataset_append_targets(to, context, mlb_row_buffer_view(&self->row), targets));
    for (int32_t c = 0; c < self->training->counts[MLB_CARRIED]; c++)
        MLB_CHECK(mlb_dataset_append_carried(
            to, context,
            self->inputs[c] ? mlb_dataset_text(self->source, row, self->inputs[c]) : NULL));
    return MLB_OK;
}

mlb_status mlb_dataset_align_columns(const mlb_dataset *self, mlb_context *context,
                                     mlb_schema *training, bool with_labels, mlb_dataset **out)
{
    if (with_labels)
        MLB_CHECK(mlb_schema_require_labels(self->schema, context));
    if (self->schema == training) {
        *out = mlb_dataset_retain(self);
        return MLB_OK;
    }
    mlb_status status = MLB_OK;
    mlb_dataset *result = NULL;
    mapping map = {.source = self, .training = training};
    MLB_TRY(plan_mapping(&map, context, with_labels));
    MLB_TRY(mlb_dataset_begin(context, training, mlb_dataset_is_sparse(self), self->features.rows,
                              &result));
    for (int32_t row = 0; row < self->features.rows; row++)
        MLB_TRY(append_mapped(&map, context, row, result));
cleanup:
    free(map.feature_place);
    free(map.label_place);
    free(map.labels);
    free(map.inputs);
    free(map.scratch);
    mlb_row_buffer_clear(&map.shifted);
    mlb_row_buffer_clear(&map.row);
    return mlb_dataset_finish(result, status, out);
}
