#include "io/infer/tags.h"

#include "core/memory.h"
#include "core/number.h"
#include "io/infer/lookalikes.h"
#include "io/infer/tag_objects.h"
#include "io/infer/tag_rows.h"

typedef struct {
    mlb_reader *reader;
    mlb_context *context;
    mlb_dataset *data;
    mlb_tag_cells cells;
    mlb_tag_rows rows;
    mlb_names tags;    /* as they are to be called, each in one Unicode form */
    mlb_names forms;   /* the composed form of each of those */
    int32_t *tag_of;   /* per tag of `rows` */
    int32_t *label_of; /* per tag; -1 if training lacks it */
    mlb_string name;
} tagging;

/* In {"/m/01z4y": "Comedy"} the text is the tag. Where a key has several, as in {"food": "good"}
 * and
 * {"food": "bad"}, both are needed. */
static mlb_status keys_have_several_texts(tagging *self, bool *out)
{
    mlb_status status = MLB_OK;
    mlb_names keys = {0};
    for (int32_t t = 0; t < self->rows.tags.count && !*out; t++) {
        const char *tag = self->rows.tags.items[t], *mark = strchr(tag, MLB_TAG_PAIR);
        if (!mark)
            continue;
        self->name.length = 0;
        MLB_TRY(mlb_string_format(&self->name, self->context, "%.*s:%s", (int)(mark - tag), tag,
                                  mark + 1));
        *out = self->reader->like && mlb_schema_find(self->reader->like, self->name.bytes);
        self->name.bytes[mark - tag] = '\0';
        if (mlb_names_find(&keys, self->name.bytes) < 0)
            MLB_TRY(mlb_names_add(&keys, self->context, self->name.bytes));
        else
            *out |= !self->reader->like;
    }
cleanup:
    mlb_names_clear(&keys);
    return status;
}

/* Gives the tag's number. Its first spelling names it. */
static mlb_status add_tag(tagging *self, const char *spelling, int32_t *out)
{
    char *form = NULL;
    mlb_status status = MLB_OK;
    MLB_TRY(mlb_compose(self->context, spelling, &form));
    *out = mlb_names_find(&self->forms, form);
    if (*out < 0) {
        *out = self->forms.count;
        MLB_TRY(mlb_names_add(&self->forms, self->context, form));
        MLB_TRY(mlb_names_add(&self->tags, self->context, spelling));
    }
cleanup:
    free(form);
    return status;
}

static mlb_status name_tags(tagging *self)
{
    bool with_keys = false;
    MLB_CHECK(keys_have_several_texts(self, &with_keys));
    MLB_CHECK(MLB_ALLOCATE(self->context, self->tag_of, self->rows.tags.count));
    for (int32_t t = 0; t < self->rows.tags.count; t++) {
        self->name.length = 0;
        MLB_CHECK(mlb_string_format(&self->name, self->context, "%s", self->rows.tags.items[t]));
        char *mark = strchr(self->name.bytes, MLB_TAG_PAIR);
        if (mark)
            *mark = ':';
        MLB_CHECK(add_tag(self, mark && mark[1] && !with_keys ? mark + 1 : self->name.bytes,
                          &self->tag_of[t]));
    }
    mlb_labels_renumber(&self->rows.on, self->tag_of, self->tags.count);
    return MLB_OK;
}

static mlb_status drop_tag_columns(tagging *self)
{
    mlb_dataset *data = self->data;
    mlb_schema *schema = data->schema;
    int64_t carried = schema->counts[MLB_CARRIED], kept = 0;
    for (int64_t cell = 0; cell < data->carried.count; cell++)
        if (mlb_schema_column(schema, MLB_CARRIED, (int32_t)(cell % carried))->use != MLB_TAG_LIST)
            data->carried.offsets[kept++] = data->carried.offsets[cell];
    data->carried.count = kept;
    schema->tags.separator = self->cells.separator;
    MLB_CHECK(mlb_copy_text(self->context, self->reader->tag_column, &schema->tags.column));
    self->reader->tag_column = schema->tags.column;
    for (int32_t c = schema->names.count - 1; c >= 0; c--) {
        if (schema->columns[c].use != MLB_TAG_LIST)
            continue;
        if (strcmp(schema->columns[c].name, schema->tags.column) != 0)
            MLB_CHECK(mlb_texts_append(&schema->tags.more_columns, self->context,
                                       schema->columns[c].name));
        schema->tags.position = c;
        MLB_CHECK(mlb_schema_remove(schema, self->context, c));
    }
    return MLB_OK;
}

/* A tag that is also a column's name is told apart as COLUMN:TAG. */
static mlb_status name_label(tagging *self, const mlb_schema *schema, const char *tag)
{
    const mlb_column *taken = mlb_schema_find(schema, tag);
    bool clashes = taken && (schema != self->reader->like || taken->role != MLB_LABEL);
    self->name.length = 0;
    return mlb_string_format(&self->name, self->context, "%s%s%s",
                             clashes ? self->reader->tag_column : "", clashes ? ":" : "", tag);
}

static mlb_status add_label(tagging *self, const char *name)
{
    mlb_column *column = NULL;
    if (mlb_schema_find(self->data->schema, name))
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%s: '%.200s' is both a tag and a column; rename one",
                        self->reader->source.path, name);
    MLB_CHECK(mlb_schema_add(self->data->schema, self->context, name, &column));
    column->role = MLB_LABEL;
    return MLB_OK;
}

/* Whole numbers go first, by value. */
static int compare_tags(const void *a, const void *b)
{
    const char *x = *(const char *const *)a, *y = *(const char *const *)b;
    int64_t m = 0, n = 0;
    bool x_whole = mlb_parse_integer(x, &m), y_whole = mlb_parse_integer(y, &n);
    if (x_whole != y_whole)
        return y_whole - x_whole;
    return x_whole && m != n ? (m > n) - (m < n) : strcmp(x, y);
}

static mlb_status label_every_tag(tagging *self)
{
    mlb_status status = MLB_OK;
    char **sorted = NULL;
    if (self->tags.count == 0)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%s: '%.200s' has no tags in any row; name another column in --label-list",
                        self->reader->source.path, self->reader->tag_column);
    MLB_TRY(MLB_ALLOCATE(self->context, sorted, self->tags.count));
    MLB_COPY(sorted, self->tags.items, self->tags.count);
    if (!self->rows.from_vectors)
        qsort(sorted, (size_t)self->tags.count, sizeof *sorted, compare_tags);
    for (int32_t l = 0; l < self->tags.count; l++) {
        self->label_of[mlb_names_find(&self->tags, sorted[l])] = l;
        MLB_TRY(name_label(self, self->data->schema, sorted[l]));
        MLB_TRY(add_label(self, self->name.bytes));
    }
cleanup:
    free(sorted);
    return status;
}

/* Training's labels are matched by their exact names, and else by their composed forms. */
static mlb_status label_as_training(tagging *self, const mlb_schema *like)
{
    mlb_name_list unseen = {0};
    for (int32_t t = 0; t < self->tags.count; t++) {
        MLB_CHECK(name_label(self, like, self->tags.items[t]));
        const mlb_column *known = mlb_schema_find(like, self->name.bytes);
        self->label_of[t] = known && known->role == MLB_LABEL ? known->place : -1;
    }
    for (int32_t l = 0; l < like->counts[MLB_LABEL]; l++) {
        char *form = NULL;
        MLB_CHECK(add_label(self, mlb_schema_label_name(like, l)));
        MLB_CHECK(mlb_compose(self->context, mlb_schema_label_name(like, l), &form));
        int32_t tag = mlb_names_find(&self->forms, form);
        if (tag >= 0 && self->label_of[tag] < 0)
            self->label_of[tag] = l;
        free(form);
    }
    for (int32_t t = 0; t < self->tags.count; t++)
        if (self->label_of[t] < 0)
            mlb_name_list_add(&unseen, self->tags.items[t]);
    if (unseen.count > 0)
        mlb_warn(self->context, "%s: tags that the training data lacks are left out: %s",
                 self->reader->source.path, unseen.text);
    return MLB_OK;
}

static mlb_status set_targets(tagging *self)
{
    int32_t labels = self->data->schema->counts[MLB_LABEL], *all = NULL;
    mlb_targets *targets = &self->data->targets;
    mlb_status status = MLB_OK;
    mlb_labels_renumber(&self->rows.on, self->label_of, labels);
    mlb_targets_clear(targets);
    *targets = (mlb_targets){0};
    MLB_TRY(mlb_labels_begin(&targets->positives, self->context, labels));
    MLB_TRY(MLB_ALLOCATE(self->context, all, labels));
    for (int32_t l = 0; l < labels; l++)
        all[l] = l;
    for (int32_t row = 0; row < self->rows.on.rows; row++) {
        mlb_target_row cells = mlb_plain_targets(mlb_labels_row(&self->rows.on, row));
        if (self->rows.unknown[row] && cells.positives.count == 0)
            cells.unknown = (mlb_labelset){labels, all};
        else if (self->rows.from_vectors)
            cells.unknown = mlb_labels_row(&self->rows.unknown_places, row);
        MLB_TRY(mlb_targets_append(targets, self->context, cells));
        MLB_TRY(mlb_check_budget(self->context, mlb_targets_bytes(targets), "the labels"));
    }
cleanup:
    free(all);
    return status;
}

mlb_status mlb_tags_to_labels(mlb_reader *reader, mlb_dataset *data)
{
    mlb_context *context = reader->source.context;
    mlb_status status = MLB_OK;
    int32_t *places = NULL, count = 0;
    MLB_CHECK(MLB_ALLOCATE(context, places, data->schema->counts[MLB_CARRIED]));
    for (int32_t c = 0; c < data->schema->counts[MLB_CARRIED]; c++)
        if (mlb_schema_column(data->schema, MLB_CARRIED, c)->use == MLB_TAG_LIST)
            places[count++] = c;
    tagging self = {reader, context, data, .cells = {reader, data, .places = {count, places}}};
    MLB_TRY(mlb_choose_tag_separator(&self.cells));
    MLB_TRY(mlb_tag_rows_gather(&self.rows, &self.cells, &reader->label_values));
    MLB_TRY(name_tags(&self));
    MLB_TRY(mlb_warn_of_lookalikes(&reader->source, reader->tag_column, &self.tags));
    if (!self.rows.from_vectors)
        MLB_TRY(mlb_warn_of_doubtful_tags(&self.cells, &self.tags, &self.rows.on));
    MLB_TRY(drop_tag_columns(&self));
    MLB_TRY(MLB_ALLOCATE(context, self.label_of, self.tags.count));
    MLB_TRY(reader->like ? label_as_training(&self, reader->like) : label_every_tag(&self));
    MLB_TRY(mlb_schema_index_like(data->schema, context, reader->like));
    MLB_TRY(set_targets(&self));
cleanup:
    mlb_tag_rows_clear(&self.rows);
    mlb_names_clear(&self.tags);
    mlb_names_clear(&self.forms);
    free(places);
    free(self.tag_of);
    free(self.label_of);
    free(self.name.bytes);
    return status;
}
