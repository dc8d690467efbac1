#include "io/infer/tags.h"

#include "core/memory.h"
#include "core/number.h"
#include "io/infer/cell_text.h"
#include "io/infer/lookalikes.h"
#include "io/infer/tag_list.h"

typedef struct {
    mlb_reader *reader;
    mlb_context *context;
    mlb_dataset *data;
    int32_t place; /* of the tag column among the carried ones */
    char separator;
    mlb_names tags;    /* in order of appearance */
    mlb_labels by_tag; /* each row's, in no order and with repeats */
    int32_t *label_of; /* per tag; -1 if training lacks it */
    mlb_string name;
} tagging;

static const char *cell_at(const tagging *self, int32_t row)
{
    const char *text = mlb_dataset_carried(self->data, row, self->place);
    return text ? text : "";
}

static int32_t count_rows_with(const tagging *self, char mark)
{
    const mlb_schema *like = self->reader->like;
    int32_t count = 0;
    for (int32_t l = 0; like && l < like->counts[MLB_LABEL]; l++)
        if (strchr(mlb_schema_label_name(like, l), mark))
            return 0; /* it is part of a tag */
    for (int32_t row = 0; row < self->data->targets.positives.rows; row++)
        count += strchr(cell_at(self, row), mark) && !mlb_is_bracketed_list(cell_at(self, row));
    return count;
}

/* The first of | ; and , that occurs, since a tag may hold the later ones. If none does, the
 * training data's separator, or else spaces. */
static mlb_status choose_separator(tagging *self)
{
    const char *option = mlb_arguments_get(&self->reader->settings, "tag-separator")->text;
    const mlb_schema *like = self->reader->like;
    if (option && (!option[0] || option[1]))
        return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                        "--tag-separator cannot be '%.40s'; give one character", option);
    self->separator = option                         ? option[0]
                      : like && like->tags.separator ? like->tags.separator
                                                     : ' ';
    int32_t rows = 0;
    for (const char *candidate = "|;,"; !option && *candidate; candidate++) {
        int32_t count = count_rows_with(self, *candidate);
        if (rows == 0 && count > 0) {
            rows = count;
            self->separator = *candidate;
        } else if (count > rows) {
            mlb_warn(self->context,
                     "%s: tags are split at '%c', though '%c' is in more rows; if that is wrong, "
                     "give --tag-separator",
                     self->reader->source.path, self->separator, *candidate);
        }
    }
    return MLB_OK;
}

/* Lists of one length, of nothing but 0 and 1, have a place per label; they are not tags. */
static mlb_status refuse_indicators(const tagging *self)
{
    int32_t length = mlb_labels_row(&self->by_tag, 0).count;
    bool indicators = length >= 2 && self->tags.count == 2 &&
                      mlb_names_find(&self->tags, "0") >= 0 &&
                      mlb_names_find(&self->tags, "1") >= 0;
    for (int32_t row = 1; indicators && row < self->by_tag.rows; row++)
        indicators = mlb_labels_row(&self->by_tag, row).count == length;
    if (!indicators)
        return MLB_OK;
    return MLB_SOURCE_FAIL_AT(&self->reader->source, self->reader->lines.items[0],
                              "'%.200s' holds a 0 or 1 for each of %d labels, not their names; "
                              "write a column per label, and name those with --labels",
                              self->reader->tag_column, length);
}

static mlb_status gather_row(tagging *self, int32_t row, mlb_texts *found, int32_t **numbers,
                             int64_t *capacity)
{
    const char *text = cell_at(self, row);
    int64_t line = self->reader->lines.items[row];
    if (*text && mlb_means_missing(text))
        return MLB_SOURCE_FAIL_AT(&self->reader->source, line,
                                  "'%.200s' is '%s', so the row's labels are unknown; leave the "
                                  "cell empty for no labels, or remove the row",
                                  self->reader->tag_column, text);
    bool sound = true;
    mlb_texts_rewind(found);
    MLB_CHECK(mlb_split_tags(self->context, text, self->separator, found, &sound));
    if (!sound)
        return MLB_SOURCE_FAIL_AT(&self->reader->source, line,
                                  "'%.200s' is '%.60s', which is not a whole list of tags; write "
                                  "it like ['a', 'b'] or a|b",
                                  self->reader->tag_column, text);
    MLB_CHECK(MLB_RESERVE(self->context, *numbers, *capacity, found->count));
    for (int64_t t = 0; t < found->count; t++) {
        int32_t known = mlb_names_find(&self->tags, mlb_texts_get(found, t));
        (*numbers)[t] = known < 0 ? self->tags.count : known;
        if (known < 0 && self->tags.count == MLB_MAX_FILE_COLUMNS)
            return MLB_SOURCE_FAIL_AT(
                &self->reader->source, line,
                "there are more than %d different tags, which is the limit; check --label-list",
                MLB_MAX_FILE_COLUMNS);
        if (known < 0)
            MLB_CHECK(mlb_names_add(&self->tags, self->context, mlb_texts_get(found, t)));
    }
    return mlb_labels_append(&self->by_tag, self->context,
                             (mlb_labelset){(int32_t)found->count, *numbers});
}

static mlb_status gather(tagging *self)
{
    mlb_status status = MLB_OK;
    mlb_texts found = {0};
    int32_t *numbers = NULL;
    int64_t capacity = 0;
    MLB_TRY(mlb_labels_begin(&self->by_tag, self->context, 0));
    for (int32_t row = 0; row < self->data->targets.positives.rows; row++) {
        MLB_TRY(mlb_check_cancelled(self->context));
        MLB_TRY(gather_row(self, row, &found, &numbers, &capacity));
    }
cleanup:
    mlb_texts_clear(&found);
    free(numbers);
    return status;
}

static mlb_status drop_tag_column(tagging *self)
{
    mlb_dataset *data = self->data;
    int64_t carried = data->schema->counts[MLB_CARRIED], kept = 0;
    for (int64_t cell = 0; cell < data->carried.count; cell++)
        if (cell % carried != self->place)
            data->carried.offsets[kept++] = data->carried.offsets[cell];
    data->carried.count = kept;
    data->schema->tags.separator = self->separator;
    data->schema->tags.position = data->schema->by_role[MLB_CARRIED][self->place];
    MLB_CHECK(mlb_copy_text(self->context, self->reader->tag_column, &data->schema->tags.column));
    self->reader->tag_column = data->schema->tags.column;
    return mlb_schema_remove(data->schema, self->context, data->schema->tags.position);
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

static mlb_status label_as_training(tagging *self, const mlb_schema *like)
{
    mlb_name_list unseen = {0};
    for (int32_t l = 0; l < like->counts[MLB_LABEL]; l++)
        MLB_CHECK(add_label(self, mlb_schema_label_name(like, l)));
    for (int32_t t = 0; t < self->tags.count; t++) {
        MLB_CHECK(name_label(self, like, self->tags.items[t]));
        const mlb_column *known = mlb_schema_find(like, self->name.bytes);
        self->label_of[t] = known && known->role == MLB_LABEL ? known->place : -1;
        if (self->label_of[t] < 0)
            mlb_name_list_add(&unseen, self->tags.items[t]);
    }
    if (unseen.count > 0)
        mlb_warn(self->context, "%s: tags that the training data lacks are left out: %s",
                 self->reader->source.path, unseen.text);
    return MLB_OK;
}

mlb_status mlb_tags_to_labels(mlb_reader *reader, mlb_dataset *data)
{
    mlb_context *context = reader->source.context;
    mlb_status status = MLB_OK;
    tagging self = {reader, context, data,
                    .place = mlb_schema_find(data->schema, reader->tag_column)->place};
    MLB_TRY(choose_separator(&self));
    MLB_TRY(gather(&self));
    MLB_TRY(mlb_warn_of_lookalikes(&reader->source, reader->tag_column, &self.tags));
    MLB_TRY(refuse_indicators(&self));
    MLB_TRY(drop_tag_column(&self));
    MLB_TRY(MLB_ALLOCATE(context, self.label_of, self.tags.count));
    MLB_TRY(reader->like ? label_as_training(&self, reader->like) : label_every_tag(&self));
    MLB_TRY(mlb_schema_index_like(data->schema, context, reader->like));
    mlb_labels_renumber(&self.by_tag, self.label_of, data->schema->counts[MLB_LABEL]);
    mlb_labels_clear(&data->targets.positives);
    data->targets.positives = self.by_tag;
    self.by_tag = (mlb_labels){0};
cleanup:
    mlb_names_clear(&self.tags);
    mlb_labels_clear(&self.by_tag);
    free(self.label_of);
    free(self.name.bytes);
    return status;
}
