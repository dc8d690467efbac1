#include "io/arff/write.h"

#include <stdio.h>

#include "core/memory.h"
#include "core/number.h"
#include "core/sort.h"
#include "io/arff/arff.h"
#include "io/infer/identifiers.h"

typedef struct {
    mlb_output *output;
    const mlb_dataset *data;
    const mlb_schema *schema;
    mlb_arff_style style;
    int32_t *column_at, *position_of; /* between positions in the file and the schema's columns */
    int32_t *positions;               /* of one row's cells */
} writer;

static bool needs_quotes(const char *text)
{
    bool looks_missing = !*text || strcmp(text, "?") == 0;
    for (; *text; text++)
        if ((unsigned char)*text <= ' ' || strchr(",{}%'\"\\", *text))
            return true;
    return looks_missing;
}

static void write_word(mlb_output *output, const char *text)
{
    static const char special[] = "\\'\n\r\t", escaped[] = "\\'nrt";
    if (!needs_quotes(text)) {
        mlb_output_text(output, text);
        return;
    }
    mlb_output_char(output, '\'');
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            mlb_output_char(output, '\\');
        mlb_output_char(output, *(found ? &escaped[found - special] : text));
    }
    mlb_output_char(output, '\'');
}

/* MEKA's options describe the file that they came from, so they are dropped. */
static mlb_status write_relation(const writer *self, bool meka)
{
    const char *name = self->schema->relation ? self->schema->relation : "data";
    int64_t ignored = 0;
    const char *option = mlb_meka_option(name, &ignored);
    int length = (int)(option ? (size_t)(option - name) : strlen(name));
    while (option && length > 0 && (mlb_is_blank(name[length - 1]) || name[length - 1] == ':'))
        length--;
    mlb_status status = MLB_OK;
    mlb_string relation = {0};
    MLB_TRY(mlb_string_format(&relation, self->output->context, "%.*s", length, name));
    if (meka)
        MLB_TRY(mlb_string_format(&relation, self->output->context, ": -C %d",
                                  self->data->targets.positives.count));
    mlb_output_text(self->output, "@relation ");
    write_word(self->output, relation.bytes);
    mlb_output_text(self->output, "\n\n");
cleanup:
    free(relation.bytes);
    return status;
}

static void write_keel_range(const writer *self, const mlb_column *column)
{
    double low = NAN, high = NAN;
    for (int32_t row = 0; row < self->data->features.rows; row++) {
        double value = mlb_row_value(mlb_matrix_row(&self->data->features, row), column->place);
        low = fmin(low, value);
        high = fmax(high, value);
    }
    char text[96];
    snprintf(text, sizeof text, "real [%s, %s]", mlb_format_real(isnan(low) ? 0 : low).text,
             mlb_format_real(isnan(high) ? 0 : high).text);
    mlb_output_text(self->output, text);
}

static mlb_status write_type(const writer *self, const mlb_column *column)
{
    mlb_output *output = self->output;
    /* A carried column becomes a string if its own type would be read back as a feature. */
    bool keeps_type = column->role != MLB_CARRIED || column->type == MLB_DATE;
    if (column->identifier)
        MLB_CHECK(mlb_identifiers_recognisable(output->context, self->data, column, &keeps_type));
    if (column->role == MLB_LABEL) {
        mlb_output_text(output, "{0,1}");
    } else if (!keeps_type) {
        mlb_output_text(output, "string");
    } else if (column->type == MLB_NUMERIC && self->style.labels == MLB_LABELS_BY_OUTPUTS &&
               !self->style.header_only) {
        write_keel_range(self, column);
    } else if (column->type == MLB_NUMERIC) {
        mlb_output_text(output, "numeric");
    } else if (column->type == MLB_DATE) {
        mlb_output_text(output, column->date_format ? "date " : "date");
        if (column->date_format)
            write_word(output, column->date_format);
    } else {
        for (int32_t v = 0; v < column->values.count; v++) {
            mlb_output_char(output, v == 0 ? '{' : ',');
            write_word(output, column->values.items[v]);
        }
        mlb_output_char(output, '}');
    }
    return MLB_OK;
}

/* An identifier is among the inputs, so that it is found to be one again. */
static void write_names(const writer *self, const char *keyword, bool labels)
{
    const char *before = keyword;
    for (const mlb_column *column = self->schema->columns;
         column < self->schema->columns + self->schema->names.count; column++) {
        if (labels ? column->role == MLB_LABEL
                   : column->role == MLB_FEATURE || column->identifier) {
            mlb_output_text(self->output, before);
            write_word(self->output, column->name);
            before = ", ";
        }
    }
    mlb_output_char(self->output, '\n');
}

/* Only a schema file says which columns are learned from as text or dates. */
static void write_inputs(const writer *self)
{
    for (int32_t c = 0; c < self->schema->counts[MLB_CARRIED]; c++) {
        const mlb_column *column = mlb_schema_column(self->schema, MLB_CARRIED, c);
        if (!mlb_column_is_input(column))
            continue;
        mlb_output_text(self->output, column->use == MLB_TEXT_INPUT ? "@text " : "@dates ");
        write_word(self->output, column->name);
        mlb_output_char(self->output, '\n');
    }
}

static mlb_status write_header(const writer *self, bool meka)
{
    MLB_CHECK(write_relation(self, meka));
    for (int32_t position = 0; position < self->schema->names.count; position++) {
        const mlb_column *column = &self->schema->columns[self->column_at[position]];
        if (column->role == MLB_CARRIED && self->style.without_carried)
            continue;
        mlb_output_text(self->output, "@attribute ");
        write_word(self->output, column->name);
        mlb_output_char(self->output, ' ');
        MLB_CHECK(write_type(self, column));
        mlb_output_char(self->output, '\n');
    }
    if (self->style.labels == MLB_LABELS_BY_OUTPUTS && !self->style.header_only)
        write_names(self, "@inputs ", false);
    if (self->style.labels == MLB_LABELS_BY_OUTPUTS)
        write_names(self, "@outputs ", true);
    if (self->style.header_only && !self->style.without_carried)
        write_inputs(self);
    mlb_output_text(self->output, "\n@data\n");
    return MLB_OK;
}

static void write_cell(const writer *self, int32_t row, int32_t position)
{
    const mlb_column *column = &self->schema->columns[self->column_at[position]];
    if (column->role == MLB_LABEL) {
        mlb_labelset set = mlb_labels_row(&self->data->targets.positives, row);
        mlb_output_text(self->output, mlb_index_list_has(set, column->place) ? "1"
                                      : mlb_targets_know(&self->data->targets, row, column->place)
                                          ? "0"
                                          : "?");
        return;
    }
    const char *text = NULL;
    mlb_number_text number;
    if (column->role == MLB_CARRIED) {
        text = mlb_dataset_carried(self->data, row, column->place);
    } else {
        double value = mlb_row_value(mlb_matrix_row(&self->data->features, row), column->place);
        if (!isnan(value) && column->type == MLB_NOMINAL) {
            text = column->values.items[(int32_t)value];
        } else if (!isnan(value)) {
            number = mlb_format_real(value);
            text = number.text;
        }
    }
    if (text)
        write_word(self->output, text);
    else
        mlb_output_char(self->output, '?');
}

static void write_dense_row(const writer *self, int32_t row)
{
    for (int32_t position = 0; position < self->schema->names.count; position++) {
        write_cell(self, row, position);
        mlb_output_char(self->output, position + 1 < self->schema->names.count ? ',' : '\n');
    }
}

static void write_sparse_row(const writer *self, int32_t row)
{
    int32_t *const *by_role = self->schema->by_role;
    mlb_row features = mlb_matrix_row(&self->data->features, row);
    mlb_labelset labels = mlb_labels_row(&self->data->targets.positives, row);
    int32_t count = 0;
    for (int32_t e = 0; e < features.count; e++)
        if (!mlb_is_omitted(features.values[e]))
            self->positions[count++] =
                self->position_of[by_role[MLB_FEATURE][mlb_row_column(features, e)]];
    for (int32_t i = 0; i < labels.count; i++)
        self->positions[count++] = self->position_of[by_role[MLB_LABEL][labels.items[i]]];
    mlb_labelset unknown = mlb_targets_unknown(&self->data->targets, row);
    for (int32_t i = 0; i < unknown.count; i++)
        self->positions[count++] = self->position_of[by_role[MLB_LABEL][unknown.items[i]]];
    for (int32_t c = 0; c < self->schema->counts[MLB_CARRIED]; c++)
        self->positions[count++] = self->position_of[by_role[MLB_CARRIED][c]];
    mlb_sort_integers(self->positions, count);
    mlb_output_char(self->output, '{');
    for (int32_t i = 0; i < count; i++) {
        char index[16];
        snprintf(index, sizeof index, "%s%d ", i ? "," : "", self->positions[i]);
        mlb_output_text(self->output, index);
        write_cell(self, row, self->positions[i]);
    }
    mlb_output_text(self->output, "}\n");
}

mlb_status mlb_arff_write(mlb_output *output, const mlb_dataset *data, mlb_arff_style style)
{
    bool meka = style.labels == MLB_LABELS_BY_MEKA;
    mlb_status status = MLB_OK;
    writer self = {.output = output, .data = data, .schema = data->schema, .style = style};
    mlb_progress progress = {0};
    int32_t columns = self.schema->names.count;
    MLB_TRY(MLB_ALLOCATE(output->context, self.column_at, columns));
    MLB_TRY(MLB_ALLOCATE(output->context, self.position_of, columns));
    MLB_TRY(MLB_ALLOCATE(output->context, self.positions, columns));
    for (int32_t c = 0, next = meka ? data->targets.positives.count : 0; c < columns; c++) {
        const mlb_column *column = &self.schema->columns[c];
        self.position_of[c] = meka && column->role == MLB_LABEL ? column->place : next++;
        self.column_at[self.position_of[c]] = c;
    }
    MLB_TRY(write_header(&self, meka));
    if (style.header_only)
        goto cleanup;
    mlb_progress_begin(&progress, output->context, "Writing", data->features.rows);
    for (int32_t row = 0; row < data->features.rows; row++) {
        (style.sparse ? write_sparse_row : write_dense_row)(&self, row);
        MLB_TRY(mlb_output_check(output));
        mlb_progress_advance(&progress, 1);
    }
cleanup:
    mlb_progress_end(&progress);
    free(self.column_at);
    free(self.position_of);
    free(self.positions);
    return status;
}
