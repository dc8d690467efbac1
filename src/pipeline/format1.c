/* Frozen: this is the only description of format 1 in the code, and it uses no algorithm's structs
 * or functions, so that they are free to change. docs/model-files.md gives the layout. */
#include "pipeline/format1.h"

#include <math.h>

enum { FEATURE, LABEL, ROLES = 3, MOST_COLUMNS = 100000000 };

typedef struct {
    mlb_bytes *old;
    mlb_archive *out;
    int32_t features, labels;
    int32_t *value_counts; /* per feature */
    int32_t rows;          /* of the data set that was converted last */
} converter;

/* Both formats are little-endian, so values move as bytes. */
static mlb_status gather(converter *self, double count, size_t size, mlb_string *to)
{
    const uint8_t *start = self->old->at;
    MLB_CHECK(mlb_bytes_expect(self->old, count, size));
    self->old->at += (size_t)count * size;
    return mlb_string_append(to, self->old->context, (const char *)start, self->old->at - start);
}

static mlb_status copy(converter *self, const char *name, mlb_entry_type type, double count)
{
    size_t size = mlb_entry_value_size(type);
    MLB_CHECK(mlb_bytes_expect(self->old, count, size));
    MLB_CHECK(mlb_archive_open(self->out, name, type, (int64_t)count));
    return gather(self, count, size, &self->out->bytes.saved);
}

static mlb_status write_gathered(converter *self, const char *name, mlb_entry_type type,
                                 const mlb_string *values)
{
    MLB_CHECK(mlb_archive_open(self->out, name, type,
                               values->length / (int64_t)mlb_entry_value_size(type)));
    return values->length ? mlb_string_append(&self->out->bytes.saved, self->old->context,
                                              values->bytes, values->length)
                          : MLB_OK;
}

static mlb_status read_count(converter *self, int32_t *count)
{
    return mlb_bytes_integers(self->old, count, 1, INT32_MAX);
}

static mlb_status copy_count(converter *self, const char *name, int32_t *count)
{
    MLB_CHECK(read_count(self, count));
    return mlb_archive_integer(self->out, name, count, INT32_MAX);
}

static mlb_status copy_lists(converter *self, const char *name, int32_t rows, double *total)
{
    mlb_bytes sizes = *self->old;
    MLB_CHECK(mlb_archive_enter(self->out, name));
    MLB_CHECK(copy(self, "sizes", MLB_INTEGERS, rows));
    *total = 0;
    for (int32_t row = 0, size = 0; row < rows; row++) {
        MLB_CHECK(mlb_bytes_integers(&sizes, &size, 1, INT32_MAX));
        *total += size;
    }
    MLB_CHECK(copy(self, "items", MLB_INTEGERS, *total));
    mlb_archive_leave(self->out);
    return MLB_OK;
}

static mlb_status gather_text(converter *self, mlb_texts *to)
{
    char *text = NULL;
    mlb_status status = mlb_bytes_text(self->old, &text);
    if (status == MLB_OK)
        status = mlb_texts_append(to, self->old->context, text);
    free(text);
    return status;
}

/* ---- The schema ---- */

enum { ROLE, PLACE, DECLARED_TYPE, VALUE_COUNT, FIELDS };

typedef struct {
    mlb_texts names, values;
    int32_t *fields[FIELDS];
} column_table;

static mlb_status read_column(converter *self, column_table *table, int32_t index, int32_t columns)
{
    int32_t *const *fields = table->fields, nominal = 0;
    MLB_CHECK(gather_text(self, &table->names));
    MLB_CHECK(mlb_bytes_integers(self->old, &fields[ROLE][index], 1, ROLES));
    MLB_CHECK(mlb_bytes_integers(self->old, &fields[PLACE][index], 1, columns));
    MLB_CHECK(mlb_bytes_integers(self->old, &nominal, 1, 2));
    MLB_CHECK(read_count(self, &fields[DECLARED_TYPE][index]));
    if (nominal)
        MLB_CHECK(read_count(self, &fields[VALUE_COUNT][index]));
    for (int32_t v = 0; v < fields[VALUE_COUNT][index]; v++)
        MLB_CHECK(gather_text(self, &table->values));
    if (fields[ROLE][index] == FEATURE)
        self->value_counts[fields[PLACE][index]] = fields[VALUE_COUNT][index];
    self->features += fields[ROLE][index] == FEATURE;
    self->labels += fields[ROLE][index] == LABEL;
    return MLB_OK;
}

static mlb_status convert_columns(converter *self)
{
    static const char *const names[FIELDS] = {"roles", "places", "declared_types", "value_counts"};
    mlb_status status = MLB_OK;
    column_table table = {0};
    int32_t columns = 0;
    MLB_TRY(mlb_bytes_integers(self->old, &columns, 1, MOST_COLUMNS + 1));
    MLB_TRY(MLB_BYTES_ROOM(self->old, self->value_counts, columns));
    for (int field = 0; field < FIELDS; field++)
        MLB_TRY(MLB_BYTES_ROOM(self->old, table.fields[field], columns));
    for (int32_t c = 0; c < columns; c++)
        MLB_TRY(read_column(self, &table, c, columns));
    MLB_TRY(mlb_archive_texts(self->out, "names", &table.names));
    for (int field = 0; field < FIELDS; field++)
        MLB_TRY(mlb_archive_integers(self->out, names[field], &table.fields[field], columns,
                                     INT32_MAX));
    MLB_TRY(mlb_archive_texts(self->out, "values", &table.values));
cleanup:
    mlb_texts_clear(&table.names);
    mlb_texts_clear(&table.values);
    for (int field = 0; field < FIELDS; field++)
        free(table.fields[field]);
    return status;
}

static mlb_status convert_tags(converter *self)
{
    mlb_status status = MLB_OK;
    char *column = NULL;
    MLB_TRY(mlb_archive_enter(self->out, "tags"));
    MLB_TRY(mlb_bytes_text(self->old, &column));
    MLB_TRY(mlb_archive_text(self->out, "column", &column));
    MLB_TRY(copy(self, "position", MLB_INTEGERS, 1));
    MLB_TRY(copy(self, "separator", MLB_INTEGERS, 1));
    mlb_archive_leave(self->out);
cleanup:
    free(column);
    return status;
}

static mlb_status convert_schema(converter *self)
{
    bool tagged = false;
    MLB_CHECK(mlb_archive_enter(self->out, "schema"));
    MLB_CHECK(copy(self, "by_position", MLB_FLAGS, 1));
    MLB_CHECK(copy(self, "from_libsvm", MLB_FLAGS, 1));
    MLB_CHECK(copy(self, "first_index", MLB_INTEGERS, 1));
    MLB_CHECK(mlb_bytes_flags(self->old, &tagged, 1));
    if (tagged)
        MLB_CHECK(convert_tags(self));
    MLB_CHECK(convert_columns(self));
    mlb_archive_leave(self->out);
    return MLB_OK;
}

/* ---- Parts that several algorithms have ---- */

static mlb_status convert_dataset(converter *self)
{
    bool sparse = false;
    double cells = 0;
    MLB_CHECK(mlb_archive_enter(self->out, "rows"));
    MLB_CHECK(copy_count(self, "count", &self->rows));
    MLB_CHECK(copy_lists(self, "labels", self->rows, &cells));
    MLB_CHECK(mlb_bytes_flags(self->old, &sparse, 1));
    cells = (double)self->rows * self->features;
    if (sparse)
        MLB_CHECK(copy_lists(self, "columns", self->rows, &cells));
    MLB_CHECK(copy(self, "values", MLB_REALS, cells));
    mlb_archive_leave(self->out);
    return MLB_OK;
}

static mlb_status convert_scaler(converter *self, int32_t columns)
{
    MLB_CHECK(mlb_archive_enter(self->out, "scaler"));
    MLB_CHECK(copy(self, "divisors", MLB_REALS, columns));
    MLB_CHECK(copy(self, "fills", MLB_REALS, columns));
    mlb_archive_leave(self->out);
    return MLB_OK;
}

static double real_at(const uint8_t *reals, int32_t index)
{
    uint64_t bits = mlb_read_word(reals + sizeof bits * (size_t)index);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A constant feature has no column, and a numeric one has one. A nominal one has a column for each
 * value that was seen, except that of two values the origin has none. */
static mlb_status convert_encoder(converter *self, double *width)
{
    const uint8_t *divisors = self->old->at;
    double values = 0;
    for (int32_t f = 0; f < self->features; f++)
        values += self->value_counts[f];
    MLB_CHECK(mlb_archive_enter(self->out, "encoder"));
    MLB_CHECK(convert_scaler(self, self->features));
    const uint8_t *origins = self->old->at;
    MLB_CHECK(copy(self, "origins", MLB_REALS, self->features));
    const uint8_t *seen = self->old->at;
    MLB_CHECK(copy(self, "seen", MLB_FLAGS, values));
    mlb_archive_leave(self->out);
    *width = 0;
    for (int32_t f = 0; f < self->features; seen += self->value_counts[f++]) {
        int32_t shown = 0, at_origin = 0;
        for (int32_t v = 0; v < self->value_counts[f]; v++) {
            shown += seen[v] != 0;
            at_origin += seen[v] && v == real_at(origins, f);
        }
        if (!isinf(real_at(divisors, f)))
            *width += self->value_counts[f] == 0 ? 1 : shown - (shown == 2 ? at_origin : 0);
    }
    return MLB_OK;
}

static bool is(const mlb_spec *spec, const char *name)
{
    return strcmp(spec->descriptor->name, name) == 0;
}

static mlb_status refuse_algorithm(converter *self)
{
    return mlb_bytes_require(self->old, false, "format 1 has no such algorithm");
}

/* ---- Learners ---- */

/* Each model had a bias, a slope and an offset; an SVM's then had its vectors and their weights. */
static mlb_status convert_models(converter *self, double models, bool svm)
{
    enum { SIGMOID_FIELDS = 3, COUNTS = 3, VECTORS, WEIGHTS, PARTS };
    static const char *const names[PARTS] = {"biases",        "slopes",  "offsets",
                                             "vector_counts", "vectors", "weights"};
    mlb_status status = MLB_OK;
    mlb_string parts[PARTS] = {{0}};
    MLB_TRY(mlb_bytes_expect(self->old, models, SIGMOID_FIELDS * sizeof(double)));
    for (int64_t m = 0; m < (int64_t)models; m++) {
        for (int part = 0; part < SIGMOID_FIELDS; part++)
            MLB_TRY(gather(self, 1, sizeof(double), &parts[part]));
        if (!svm)
            continue;
        int32_t count = 0;
        mlb_bytes ahead = *self->old;
        MLB_TRY(mlb_bytes_integers(&ahead, &count, 1, INT32_MAX));
        MLB_TRY(gather(self, 1, sizeof count, &parts[COUNTS]));
        MLB_TRY(gather(self, count, sizeof count, &parts[VECTORS]));
        MLB_TRY(gather(self, count, sizeof(double), &parts[WEIGHTS]));
    }
    for (int part = 0; part < (svm ? PARTS : SIGMOID_FIELDS); part++)
        MLB_TRY(write_gathered(self, names[part],
                               part == COUNTS || part == VECTORS ? MLB_INTEGERS : MLB_REALS,
                               &parts[part]));
cleanup:
    for (int part = 0; part < PARTS; part++)
        free(parts[part].bytes);
    return status;
}

static mlb_status convert_support(converter *self, bool chained)
{
    int32_t count = 0;
    double cells = 0;
    MLB_CHECK(copy(self, "gamma", MLB_FLOATS, 1));
    MLB_CHECK(mlb_archive_enter(self->out, "support"));
    MLB_CHECK(copy_count(self, "count", &count));
    MLB_CHECK(copy_lists(self, "columns", count, &cells));
    MLB_CHECK(copy(self, "values", MLB_FLOATS, cells));
    MLB_CHECK(copy_lists(self, "labels", chained ? count : 0, &cells));
    mlb_archive_leave(self->out);
    return MLB_OK;
}

static mlb_status convert_learner(converter *self, const mlb_spec *learner, double models,
                                  bool chained)
{
    bool svm = is(learner, "svm");
    double width = 0;
    if (!svm && !is(learner, "logistic") && !is(learner, "linear_svm"))
        return refuse_algorithm(self);
    MLB_CHECK(mlb_archive_enter(self->out, "learner"));
    MLB_CHECK(mlb_archive_algorithm(self->out, learner->descriptor->name, 1));
    MLB_CHECK(convert_encoder(self, &width));
    MLB_CHECK(
        svm ? convert_support(self, chained)
            : copy(self, "weights", MLB_FLOATS, (width + (chained ? self->labels : 0)) * models));
    MLB_CHECK(convert_models(self, models, svm));
    mlb_archive_leave(self->out);
    return MLB_OK;
}

/* ---- Classifiers ---- */

static mlb_status convert_reduction(converter *self, const mlb_spec *spec)
{
    bool chained = is(spec, "cc") || is(spec, "ecc");
    int32_t members =
        is(spec, "ebr") || is(spec, "ecc") ? mlb_arguments_integer(&spec->arguments, "members") : 1;
    double problems = is(spec, "clr") ? self->labels * (self->labels + 1.0) / 2 : self->labels;
    for (int32_t m = 0; m < members; m++) {
        bool narrowed = false;
        MLB_CHECK(mlb_archive_enter_nth(self->out, "member", m));
        MLB_CHECK(mlb_bytes_flags(self->old, &narrowed, 1));
        if (narrowed)
            MLB_CHECK(copy(self, "features", MLB_FLAGS, self->features));
        if (chained)
            MLB_CHECK(copy(self, "chain", MLB_INTEGERS, self->labels));
        mlb_archive_leave(self->out);
    }
    return convert_learner(self, mlb_arguments_get(&spec->arguments, "base")->spec,
                           members * problems, chained);
}

static mlb_status convert_mlknn(converter *self, int32_t columns, int32_t k)
{
    MLB_CHECK(convert_scaler(self, columns));
    return copy(self, "posteriors", MLB_REALS, (k + 1.0) * self->labels);
}

static mlb_status convert_stacked(converter *self, const mlb_arguments *arguments)
{
    MLB_CHECK(mlb_archive_enter(self->out, "layer1"));
    MLB_CHECK(convert_mlknn(self, self->features, mlb_arguments_integer(arguments, "k1")));
    mlb_archive_leave(self->out);
    MLB_CHECK(copy(self, "training_scores", MLB_REALS, (double)self->rows * self->labels));
    MLB_CHECK(mlb_archive_enter(self->out, "layer2"));
    MLB_CHECK(convert_mlknn(self, self->labels, mlb_arguments_integer(arguments, "k2")));
    mlb_archive_leave(self->out);
    return MLB_OK;
}

static mlb_status convert_lazy(converter *self, const mlb_spec *spec)
{
    const mlb_arguments *arguments = &spec->arguments;
    if (is(spec, "stacked_mlknn"))
        return convert_stacked(self, arguments);
    int32_t k = mlb_arguments_integer(arguments, "k");
    if (is(spec, "mlknn"))
        return convert_mlknn(self, self->features, k);
    MLB_CHECK(convert_scaler(self, self->features));
    if (is(spec, "brknn"))
        return MLB_OK;
    if (is(spec, "dmlknn"))
        return copy(self, "neighbors", MLB_INTEGERS, (double)self->rows * k);
    double width = 0;
    if (mlb_arguments_integer(arguments, "features"))
        MLB_CHECK(convert_encoder(self, &width));
    return copy(self, "weights", MLB_REALS, (self->labels + width + 1) * self->labels);
}

static mlb_status convert_update(converter *self)
{
    int32_t k = 0;
    MLB_CHECK(mlb_archive_enter(self->out, "update"));
    MLB_CHECK(copy(self, "random_key", MLB_WORDS, 1));
    MLB_CHECK(copy(self, "tuned_by_groups", MLB_FLAGS, 1));
    MLB_CHECK(convert_dataset(self));
    MLB_CHECK(copy(self, "scale", MLB_INTEGERS, 1));
    MLB_CHECK(copy_count(self, "k", &k));
    MLB_CHECK(copy(self, "neighbors", MLB_INTEGERS, (double)self->rows * k));
    mlb_archive_leave(self->out);
    return MLB_OK;
}

static mlb_status convert_classifier(converter *self, const mlb_spec *spec, bool lazy)
{
    static const char *const reductions[] = {"br", "cc", "clr", "ebr", "ecc", NULL};
    if (lazy)
        return convert_lazy(self, spec);
    if (mlb_name_is_among(spec->descriptor->name, reductions))
        return convert_reduction(self, spec);
    if (!is(spec, "baseline"))
        return refuse_algorithm(self);
    MLB_CHECK(copy(self, "scores", MLB_REALS, self->labels));
    return copy(self, "decisions", MLB_FLAGS, self->labels);
}

static mlb_status convert(converter *self, const mlb_spec *spec)
{
    static const char *const lazy_names[] = {"mlknn", "stacked_mlknn", "brknn", "dmlknn",
                                             "iblr",  "iblr_plus",     NULL};
    const mlb_argument *threshold = mlb_arguments_get(&spec->arguments, "threshold");
    const mlb_spec *step = mlb_arguments_get(&spec->arguments, "resample")->spec;
    bool lazy = mlb_name_is_among(spec->descriptor->name, lazy_names);
    MLB_CHECK(convert_schema(self));
    if (threshold->integer == MLB_NO_CHOICE ||
        strcmp(threshold->parameter->choices[threshold->integer], "own") != 0)
        MLB_CHECK(copy(self, "thresholds", MLB_REALS, self->labels));
    if (lazy)
        MLB_CHECK(convert_update(self));
    if (lazy && step)
        MLB_CHECK(convert_dataset(self));
    for (int32_t index = 0; step; step = step->then, index++) {
        MLB_CHECK(mlb_archive_enter_nth(self->out, "resampler", index));
        MLB_CHECK(mlb_archive_algorithm(self->out, step->descriptor->name, 1));
        mlb_archive_leave(self->out);
    }
    MLB_CHECK(mlb_archive_enter(self->out, "classifier"));
    MLB_CHECK(mlb_archive_algorithm(self->out, spec->descriptor->name, 1));
    MLB_CHECK(convert_classifier(self, spec, lazy));
    mlb_archive_leave(self->out);
    return mlb_bytes_require(self->old, self->old->at == self->old->end, "bytes are left over");
}

mlb_status mlb_convert_format1(mlb_bytes *old, const mlb_spec *spec, mlb_archive *out)
{
    converter self = {.old = old, .out = out};
    mlb_status status = convert(&self, spec);
    free(self.value_counts);
    return status;
}
