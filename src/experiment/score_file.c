/* Metrics for predictions in a CSV file, ours or anyone's: a column per label, a row per true row.
 */
#include "experiment/score_file.h"

#include "core/memory.h"
#include "io/cell_text.h"
#include "io/csv.h"
#include "metrics/summary.h"
#include "spec/options.h"

const mlb_parameter mlb_score_options[] = {
    {.name = "scores",
     .type = MLB_PARAMETER_TEXT,
     .placeholder = "FILE",
     .help = "the scores behind 0/1 predictions, for the metrics that rank labels"},
    {.name = "threshold",
     .type = MLB_PARAMETER_REAL,
     .fallback = "0.5",
     .minimum = -1e300,
     .maximum = 1e300,
     .placeholder = "X",
     .help = "if the predictions are scores, a label is on above this"},
    {0},
};

typedef struct {
    mlb_context *context;
    const mlb_dataset *truth;
    mlb_dataset *scored; /* the truth's labels that count, and no features */
} judging;

/* Tags and label numbers are known only where they occur, so there the predictions say which count.
 */
static mlb_status choose_labels(judging *self, const mlb_csv *csv)
{
    const mlb_schema *truth = self->truth->schema;
    bool open = truth->tags.column || truth->libsvm.labels_by_name;
    mlb_status status = MLB_OK;
    mlb_schema *schema = NULL;
    mlb_name_list left_out = {0};
    int32_t *place_of = NULL;
    MLB_TRY(mlb_schema_create(self->context, &schema));
    MLB_TRY(MLB_ALLOCATE(self->context, place_of, truth->counts[MLB_LABEL]));
    for (int32_t l = 0; l < truth->counts[MLB_LABEL] + (open ? csv->names.count : 0); l++) {
        bool true_label = l < truth->counts[MLB_LABEL];
        const char *name = true_label ? mlb_schema_label_name(truth, l)
                                      : csv->names.items[l - truth->counts[MLB_LABEL]];
        bool wanted = true_label ? !open || mlb_names_find(&csv->names, name) >= 0
                                 : !mlb_schema_find(truth, name) &&
                                       strncmp(name, MLB_UNNAMED, strlen(MLB_UNNAMED)) != 0;
        mlb_column *column = NULL;
        if (true_label)
            place_of[l] = wanted ? schema->names.count : -1;
        if (true_label && !wanted)
            mlb_name_list_add(&left_out, name);
        if (wanted) {
            MLB_TRY(mlb_schema_add(schema, self->context, name, &column));
            column->role = MLB_LABEL;
        }
    }
    if (left_out.count == truth->counts[MLB_LABEL])
        MLB_TRY(MLB_SOURCE_FAIL_AT(
            csv->source, csv->first_line,
            "no column is named for a true label (%s); name a column after each", left_out.text));
    if (left_out.count > 0)
        mlb_warn(self->context, "%s: true labels that it has no column for are left out: %s",
                 csv->source->path, left_out.text);
    MLB_TRY(mlb_schema_index(schema, self->context));
    MLB_TRY(mlb_dataset_begin(self->context, schema, true, 0, &self->scored));
    for (int32_t row = 0; row < self->truth->labels.rows; row++)
        MLB_TRY(mlb_dataset_append(self->scored, self->context, (mlb_row){0},
                                   mlb_labels_row(&self->truth->labels, row)));
    mlb_labels_renumber(&self->scored->labels, place_of, schema->names.count);
cleanup:
    mlb_schema_release(schema);
    free(place_of);
    return status;
}

static mlb_status check_columns(const judging *self, const mlb_csv *csv)
{
    mlb_name_list extra = {0};
    for (int32_t l = 0; l < self->scored->labels.count; l++) {
        mlb_suggestion suggestion = {.wrong = mlb_dataset_label_name(self->scored, l)};
        if (mlb_names_find(&csv->names, suggestion.wrong) >= 0)
            continue;
        for (int32_t c = 0; c < csv->names.count; c++)
            mlb_suggestion_offer(&suggestion, csv->names.items[c]);
        return MLB_SOURCE_FAIL_AT(csv->source, csv->first_line,
                                  "there is no column for label '%.200s'; %s", suggestion.wrong,
                                  mlb_suggestion_advice(&suggestion));
    }
    for (int32_t c = 0; c < csv->names.count; c++)
        if (!mlb_schema_find(self->scored->schema, csv->names.items[c]) &&
            !mlb_schema_find(self->truth->schema, csv->names.items[c]))
            mlb_name_list_add(&extra, csv->names.items[c]);
    if (extra.count > 0)
        mlb_warn(self->context, "%s: columns that the truth lacks are left out: %s",
                 csv->source->path, extra.text);
    return MLB_OK;
}

/* Rows go by position, so a column that both files carry must agree. An index is each file's own.
 */
static mlb_status check_identifier(const judging *self, const mlb_csv *csv, int32_t column,
                                   int32_t row)
{
    const mlb_column *carried = mlb_schema_find(self->truth->schema, csv->names.items[column]);
    bool shared = carried && carried->role == MLB_CARRIED &&
                  strncmp(carried->name, MLB_UNNAMED, strlen(MLB_UNNAMED)) != 0;
    const char *expected = shared ? mlb_dataset_carried(self->truth, row, carried->place) : NULL;
    if (!expected || strcmp(expected, csv->cells[column].text) == 0)
        return MLB_OK;
    return MLB_CSV_FAIL(csv,
                        "'%.100s' is '%.100s', but '%.100s' in that row of the truth; put both "
                        "files' rows in one order",
                        carried->name, csv->cells[column].text, expected);
}

static mlb_status read_row(const judging *self, mlb_csv *csv, int32_t row, double *values)
{
    for (int32_t c = 0; c < csv->count; c++) {
        const mlb_column *label = mlb_schema_find(self->scored->schema, csv->names.items[c]);
        if (!label) {
            MLB_CHECK(check_identifier(self, csv, c, row));
            continue;
        }
        double *value = &values[(int64_t)row * self->scored->labels.count + label->place];
        *value = mlb_label_value(csv->cells[c].text);
        if (*value < 0)
            MLB_CHECK(mlb_csv_number(csv, c, "give 0, 1 or a score", value));
        if (isnan(*value))
            return MLB_CSV_FAIL(csv, "'%.200s' is missing; give 0, 1 or a score in every row",
                                label->name);
    }
    return MLB_OK;
}

static mlb_status read_table(judging *self, const char *path, double **values)
{
    int32_t rows = self->truth->labels.rows, found = 0;
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_source source = {0};
    mlb_csv csv = {0};
    MLB_TRY(mlb_options_parse(self->context, (const char *const[]){"header=yes", NULL},
                              MLB_GROUPS(mlb_csv_options), &settings));
    MLB_TRY(mlb_source_open(&source, self->context, path));
    MLB_TRY(mlb_csv_open(&csv, &source, &settings, NULL, NULL));
    mlb_csv_settle_decimal(&csv, NULL);
    MLB_TRY(self->scored ? MLB_OK : choose_labels(self, &csv));
    MLB_TRY(check_columns(self, &csv));
    MLB_TRY(mlb_check_budget(self->context, 18.0 * rows * self->scored->labels.count,
                             "the table of predictions"));
    MLB_TRY(MLB_ALLOCATE(self->context, *values, (int64_t)rows * self->scored->labels.count));
    for (;; found++) {
        MLB_TRY(mlb_csv_next_row(&csv));
        if (csv.count == 0 || found == rows)
            break;
        MLB_TRY(read_row(self, &csv, found, *values));
    }
    if (csv.count > 0 || found < rows)
        status = MLB_CSV_FAIL(
            &csv, "there are %s%d rows of predictions for %d true rows; give one for each",
            csv.count ? "more than " : "", found, rows);
cleanup:
    mlb_csv_clear(&csv);
    mlb_source_close(&source);
    return status;
}

mlb_status mlb_score_file(mlb_context *context, const mlb_dataset *truth, const char *path,
                          const char *const *options, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, truth && path && out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    judging self = {context, truth, NULL};
    double *values = NULL, *scores = NULL;
    uint8_t *predicted = NULL;
    bool decisions = true;
    MLB_TRY(mlb_options_parse(context, options, MLB_GROUPS(mlb_score_options, mlb_metric_options),
                              &settings));
    const char *scores_path = mlb_arguments_get(&settings, "scores")->text;
    double threshold = mlb_arguments_real(&settings, "threshold");
    MLB_TRY(read_table(&self, path, &values));
    MLB_TRY(scores_path ? read_table(&self, scores_path, &scores) : MLB_OK);
    int64_t cells = (int64_t)truth->labels.rows * self.scored->labels.count;
    MLB_TRY(MLB_ALLOCATE(context, predicted, cells));
    for (int64_t cell = 0; cell < cells; cell++) {
        predicted[cell] = values[cell] > threshold;
        decisions &= values[cell] == 0 || values[cell] == 1;
    }
    if (decisions && !scores)
        mlb_warn(context,
                 "%s has only 0 and 1, so the metrics that rank labels see many ties; add --scores "
                 "FILE for their real values",
                 path);
    else if (!decisions && !mlb_arguments_get(&settings, "threshold")->given)
        mlb_warn(context,
                 "%s has scores, which count as on above 0.5; for a model's own thresholds, give "
                 "its 0/1 predictions and --scores FILE",
                 path);
    MLB_TRY(mlb_score_labels(context, self.scored, scores ? scores : values, predicted,
                             mlb_absent_score_option(&settings), out));
cleanup:
    mlb_dataset_free(self.scored);
    free(values);
    free(scores);
    free(predicted);
    return status;
}
