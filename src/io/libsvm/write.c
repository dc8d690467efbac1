#include <stdio.h>

#include "core/memory.h"
#include "core/number.h"
#include "core/sort.h"
#include "io/libsvm/libsvm.h"

typedef struct {
    mlb_output *output;
    const mlb_dataset *data;
    int32_t first_index, label_end;
    int32_t *number_of[MLB_CARRIED]; /* per place */
    mlb_row_buffer row;
    double *scratch;
    int32_t *labels;
} writer;

static void write_number(mlb_output *output, const char *before, int32_t number, const char *after)
{
    char text[24];
    snprintf(text, sizeof text, "%s%d%s", before, number, after);
    mlb_output_text(output, text);
}

static void write_row(writer *self, int32_t row)
{
    mlb_labelset set = mlb_labels_row(&self->data->targets.positives, row);
    mlb_row features = mlb_matrix_row(&self->data->features, row);
    for (int32_t i = 0; i < set.count; i++)
        self->labels[i] = self->number_of[MLB_LABEL][set.items[i]];
    mlb_sort_integers(self->labels, set.count);
    for (int32_t i = 0; i < set.count; i++)
        write_number(self->output, i ? "," : "", self->labels[i], "");
    self->row.count = 0;
    for (int32_t e = 0; e < features.count; e++)
        if (!mlb_is_omitted(features.values[e]))
            mlb_row_buffer_push(&self->row,
                                self->number_of[MLB_FEATURE][mlb_row_column(features, e)],
                                features.values[e]);
    if (self->row.count == 0 &&
        (set.count == 0 || row == 0)) /* so that the line is plainly a row */
        mlb_row_buffer_push(&self->row, 0, 0);
    mlb_row_buffer_sort(&self->row, self->scratch);
    for (int32_t e = 0; e < self->row.count; e++) {
        write_number(self->output, " ", self->first_index + self->row.columns[e], ":");
        mlb_output_text(self->output, isnan(self->row.values[e])
                                          ? "nan"
                                          : mlb_format_real(self->row.values[e]).text);
    }
    mlb_output_char(self->output, '\n');
}

static mlb_status prepare(writer *self, mlb_context *context, bool with_counts)
{
    const mlb_schema *schema = self->data->schema;
    int32_t next[MLB_ROLE_COUNT] = {0};
    mlb_name_list lost = {0};
    if (schema->counts[MLB_FEATURE] == 0 ||
        MLB_MAX(schema->counts[MLB_FEATURE], schema->counts[MLB_LABEL]) > MLB_MAX_FILE_COLUMNS)
        return MLB_FAIL(
            context, MLB_ERROR_DATA,
            "a LIBSVM file holds 1 to %d features, and as many labels; write ARFF instead",
            MLB_MAX_FILE_COLUMNS);
    if (mlb_targets_unknown_cells(&self->data->targets) > 0)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "a LIBSVM file cannot hold unknown label cells; write ARFF or CSV instead, "
                        "or give them a meaning in --label-values");
    for (int role = MLB_FEATURE; role < MLB_CARRIED; role++)
        MLB_CHECK(MLB_ALLOCATE(context, self->number_of[role], schema->counts[role]));
    for (const mlb_column *column = schema->columns; column < schema->columns + schema->names.count;
         column++) {
        if (column->role == MLB_CARRIED)
            mlb_name_list_add(&lost, column->name);
        else
            self->number_of[column->role][column->place] = next[column->role]++;
    }
    bool by_name = mlb_libsvm_labels_by_name(schema);
    for (int32_t l = 0; l < schema->counts[MLB_LABEL]; l++) {
        int32_t *number = &self->number_of[MLB_LABEL][l];
        *number = by_name ? (int32_t)strtol(mlb_schema_label_name(schema, l), NULL, 10) : *number;
        self->label_end = MLB_MAX(self->label_end, *number + 1);
    }
    if (with_counts && self->label_end > MLB_MAX_FILE_COLUMNS)
        return MLB_FAIL(
            context, MLB_ERROR_DATA,
            "label %d is past the limit of %d for a file with a line of counts; write .svm instead",
            self->label_end - 1, MLB_MAX_FILE_COLUMNS);
    if (lost.count > 0)
        mlb_warn(context,
                 "%s: a LIBSVM file holds only features and labels, so these columns are lost: %s",
                 self->output->path, lost.text);
    MLB_CHECK(MLB_ALLOCATE(context, self->scratch, schema->counts[MLB_FEATURE]));
    MLB_CHECK(MLB_ALLOCATE(context, self->labels, schema->counts[MLB_LABEL]));
    return mlb_row_buffer_init(&self->row, context, schema->counts[MLB_FEATURE]);
}

mlb_status mlb_libsvm_write(mlb_output *output, const mlb_dataset *data, int32_t first_index,
                            bool with_counts)
{
    mlb_status status = MLB_OK;
    writer self = {.output = output, .data = data, .first_index = first_index};
    mlb_progress progress = {0};
    MLB_TRY(prepare(&self, output->context, with_counts));
    if (with_counts) {
        write_number(output, "", data->features.rows, " ");
        write_number(output, "", data->features.columns, " ");
        write_number(output, "", self.label_end, "\n");
    }
    mlb_progress_begin(&progress, output->context, "Writing", data->features.rows);
    for (int32_t row = 0; row < data->features.rows; row++) {
        write_row(&self, row);
        MLB_TRY(mlb_output_check(output));
        mlb_progress_advance(&progress, 1);
    }
cleanup:
    mlb_progress_end(&progress);
    free(self.number_of[MLB_FEATURE]);
    free(self.number_of[MLB_LABEL]);
    free(self.scratch);
    free(self.labels);
    mlb_row_buffer_clear(&self.row);
    return status;
}
