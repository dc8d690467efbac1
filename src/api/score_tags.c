#include "api/score_tags.h"

#include "core/memory.h"
#include "io/infer/tag_list.h"
#include "io/tag_writer.h"

bool mlb_names_predicted_tags(const void *truth, const char *name)
{
    return strcmp(name, mlb_tags_column_name(truth)) == 0 || strcmp(name, "tags") == 0;
}

int32_t mlb_predicted_tags_column(const mlb_schema *truth, const mlb_csv *csv)
{
    for (int32_t l = 0; l < truth->counts[MLB_LABEL]; l++)
        if (mlb_names_find(&csv->names, mlb_schema_label_name(truth, l)) >= 0)
            return -1;
    const char *names[] = {MLB_PREDICTED_TAGS, mlb_tags_column_name(truth), "tags"};
    int32_t found = -1;
    for (int32_t n = 0; n < MLB_COUNT(names) && found < 0; n++)
        found = mlb_names_find(&csv->names, names[n]);
    return found;
}

mlb_status mlb_predicted_tags_begin(mlb_predicted_tags *self, mlb_context *context,
                                    const mlb_schema *truth)
{
    for (int32_t l = 0; l < truth->counts[MLB_LABEL]; l++)
        MLB_CHECK(mlb_names_add(&self->labels, context, mlb_schema_label_name(truth, l)));
    return mlb_labels_begin(&self->rows, context, 0);
}

/* A cell that is a label is one tag. Spaces and brackets separate only where the truth's do. */
static char separator_of(const mlb_predicted_tags *self, const mlb_schema *truth, const char *cell)
{
    if (mlb_names_find(&self->labels, cell) >= 0)
        return '\n';
    for (const char *mark = "|;,"; *mark; mark++)
        if (strchr(cell, *mark))
            return *mark;
    return truth->tags.separator ? truth->tags.separator : '\n';
}

/* A tag that is also a column's name is the label COLUMN:TAG. */
static mlb_status find_label(mlb_predicted_tags *self, mlb_context *context,
                             const mlb_schema *truth, const char *tag, int32_t *out)
{
    *out = mlb_names_find(&self->labels, tag);
    if (*out >= 0 || !truth->tags.column)
        return MLB_OK;
    self->name.length = 0;
    MLB_CHECK(mlb_string_format(&self->name, context, "%s:%s", truth->tags.column, tag));
    *out = mlb_names_find(&self->labels, self->name.bytes);
    return MLB_OK;
}

mlb_status mlb_predicted_tags_add(mlb_predicted_tags *self, const mlb_schema *truth,
                                  const mlb_csv *csv, int32_t column, bool open)
{
    mlb_context *context = csv->source->context;
    const char *cell = csv->cells[column].text;
    const mlb_texts *tags = &self->found.on;
    mlb_cell_tags_rewind(&self->found);
    MLB_CHECK(mlb_split_tags(context, cell, separator_of(self, truth, cell), &self->found));
    if (self->found.broken || self->found.graded)
        return MLB_CSV_FAIL(csv, "'%.60s' is not a list of tags; write it like ['a', 'b'] or a|b",
                            cell);
    MLB_CHECK(MLB_RESERVE(context, self->numbers, self->number_capacity, tags->count));
    for (int64_t t = 0; t < tags->count; t++) {
        const char *tag = mlb_texts_get(tags, t);
        MLB_CHECK(find_label(self, context, truth, tag, &self->numbers[t]));
        if (self->numbers[t] >= 0)
            continue;
        if (!open)
            return MLB_CSV_FAIL(csv, "the tag '%.200s' is no label of the truth; correct it", tag);
        self->numbers[t] = self->labels.count;
        MLB_CHECK(mlb_names_add(&self->labels, context, tag));
    }
    return mlb_labels_append(&self->rows, context,
                             (mlb_labelset){(int32_t)tags->count, self->numbers});
}

void mlb_predicted_tags_clear(mlb_predicted_tags *self)
{
    mlb_names_clear(&self->labels);
    mlb_labels_clear(&self->rows);
    mlb_cell_tags_clear(&self->found);
    free(self->name.bytes);
    free(self->numbers);
}
