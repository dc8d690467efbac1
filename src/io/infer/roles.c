#include "io/infer/roles.h"

#include "core/memory.h"
#include "core/number.h"
#include "io/infer/cell_text.h"
#include "io/infer/mulan_xml.h"
#include "io/infer/xml_beside.h"

typedef struct {
    mlb_source *source;
    mlb_context *context;
    mlb_schema *schema;
    mlb_reader *reader;
} roles;

typedef mlb_status (*column_action)(const roles *self, mlb_column *column);

/* `origin` is whoever gave the name. */
static mlb_status apply_to_name(const roles *self, const char *origin, const char *name,
                                column_action action)
{
    mlb_column *column = mlb_schema_find(self->schema, name);
    if (column)
        return action(self, column);
    mlb_suggestion suggestion = {.wrong = name};
    for (int32_t c = 0; c < self->schema->names.count; c++)
        mlb_suggestion_offer(&suggestion, self->schema->names.items[c]);
    return MLB_FAIL(self->context, MLB_ERROR_DATA,
                    "%s: there is no column '%.200s', which %s names; %s", self->source->path, name,
                    origin, mlb_suggestion_advice(&suggestion));
}

/* The next item of a list, with as many more as it takes to name a column that has commas. */
static const char *next_name(const roles *self, char **rest)
{
    char *name = *rest + strspn(*rest, " \t");
    for (char *at = name, *end = name;; at++) {
        end = at > name && !mlb_is_blank(at[-1]) ? at : end;
        if (*at != ',' && *at != '\0')
            continue;
        char kept = *end, *next = *at ? at + 1 : NULL;
        *end = '\0';
        if (mlb_schema_find(self->schema, name)) {
            *rest = next;
            return name;
        }
        *end = kept;
        if (!next)
            return mlb_next_item(rest, ',');
    }
}

static mlb_status apply_to_list(const roles *self, const char *origin, const char *list,
                                column_action action)
{
    if (!list)
        return MLB_OK;
    if (mlb_schema_find(self->schema, list)) /* one name, perhaps with a comma in it */
        return apply_to_name(self, origin, list, action);
    mlb_status status = MLB_OK;
    char *copy = NULL;
    MLB_TRY(mlb_copy_text(self->context, list, &copy));
    for (char *rest = copy; rest;)
        MLB_TRY(apply_to_name(self, origin, next_name(self, &rest), action));
cleanup:
    free(copy);
    return status;
}

static bool holds_on_and_off(const mlb_column *column)
{
    for (int32_t v = 0; v < column->values.count; v++)
        if (mlb_label_value(column->values.items[v]) < 0)
            return false;
    return column->type == MLB_NOMINAL;
}

static mlb_status make_label(const roles *self, mlb_column *column)
{
    column->role = MLB_LABEL;
    if (column->type == MLB_NUMERIC || holds_on_and_off(column))
        return MLB_OK;
    mlb_name_list values = {0};
    for (int32_t v = 0; v < column->values.count; v++)
        mlb_name_list_add(&values, column->values.items[v]);
    return MLB_SOURCE_FAIL_AT(self->source, column->line,
                              "label '%.200s' holds %s, but a label is only on or off (0/1, "
                              "true/false, yes/no); recode it, or choose other --labels",
                              column->name, values.count ? values.text : "text");
}

static mlb_status refuse_label(const roles *self, const mlb_column *column, const char *option)
{
    if (column->role != MLB_LABEL && column->name != self->reader->tag_column)
        return MLB_OK;
    return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                    "%s: '%.200s' is a label, so %s cannot name it; leave it out of one of the two",
                    self->source->path, column->name, option);
}

static mlb_status make_carried(const roles *self, mlb_column *column)
{
    MLB_CHECK(refuse_label(self, column, mlb_phrase(self->context, "--ignore or --groups").text));
    if (column->open)
        return MLB_FAIL(
            self->context, MLB_ERROR_USAGE,
            "--nominal makes '%.200s' a feature, but --ignore or --groups sets it aside; keep one",
            column->name);
    column->role = MLB_CARRIED;
    return MLB_OK;
}

static mlb_status make_nominal(const roles *self, mlb_column *column)
{
    MLB_CHECK(refuse_label(self, column, mlb_phrase(self->context, "--nominal").text));
    column->role = MLB_FEATURE;
    if (!column->open)
        column->declared = column->type;
    column->open = true;
    if (column->type == MLB_NOMINAL)
        return MLB_OK;

    column->type = MLB_NOMINAL;
    /* The first value is the one that a sparse row omits. */
    return mlb_names_add(&column->values, self->context,
                         column->declared == MLB_NUMERIC ? "0" : "");
}

/* The first `count` columns, or the last -count. */
static mlb_status label_by_position(const roles *self, int64_t count, const char *origin)
{
    int32_t columns = self->schema->names.count;
    if (llabs(count) > columns)
        return MLB_FAIL(
            self->context, MLB_ERROR_DATA,
            "%s: %s asks for %lld labels, but there are only %d columns; give the right "
            "number with --labels",
            self->source->path, origin, llabs(count), columns);
    for (int64_t c = count > 0 ? 0 : columns + count; c < (count > 0 ? count : columns); c++)
        MLB_CHECK(make_label(self, &self->schema->columns[c]));
    return MLB_OK;
}

static mlb_status label_by_names(const roles *self, const mlb_names *names, const char *origin)
{
    for (int32_t i = 0; i < names->count; i++)
        MLB_CHECK(apply_to_name(self, origin, names->items[i], make_label));
    return MLB_OK;
}

static mlb_status label_by_xml(const roles *self, const char *path)
{
    mlb_names names = {0};
    mlb_status status = mlb_mulan_xml_read(self->context, path, &names);
    if (status == MLB_OK)
        status = label_by_names(self, &names, path);
    mlb_names_clear(&names);
    return status;
}

static mlb_status label_by_option(const roles *self, const char *option)
{
    bool first = strncmp(option, "first:", 6) == 0, last = strncmp(option, "last:", 5) == 0;
    if (first || last) {
        int64_t count = 0;
        if (!mlb_parse_integer(strchr(option, ':') + 1, &count) || count < 1)
            return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                            "--labels cannot be '%.100s'; give a count of 1 or more, as in last:6",
                            option);
        return label_by_position(self, first ? count : -count,
                                 mlb_phrase(self->context, "--labels").text);
    }
    if (mlb_ends_with(option, ".xml"))
        return label_by_xml(self, option);
    return apply_to_list(self, mlb_phrase(self->context, "--labels").text, option, make_label);
}

static bool agrees_with_meka(const mlb_schema *schema, int64_t count)
{
    for (int32_t c = 0; c < schema->names.count; c++) {
        bool meka_label = count > 0 ? c < count : c >= schema->names.count + count;
        if (meka_label != (schema->columns[c].role == MLB_LABEL))
            return false;
    }
    return true;
}

static bool could_be_label(const roles *self, int32_t column)
{
    const bool *two_valued = self->reader->hints.two_valued;
    return two_valued ? two_valued[column] : holds_on_and_off(&self->schema->columns[column]);
}

static mlb_status suggest_labels(const roles *self)
{
    const mlb_schema *schema = self->schema;
    int32_t columns = schema->names.count, leading = 0, trailing = 0;
    while (leading < columns && could_be_label(self, leading))
        leading++;
    while (trailing < columns && could_be_label(self, columns - 1 - trailing))
        trailing++;
    int32_t likely = MLB_MAX(leading, trailing);
    const char *end = leading > trailing ? "first" : "last";
    if (likely > 0 && likely < columns)
        mlb_set_error(self->context, "the %s %d columns look like labels, so try --labels %s:%d",
                      end, likely, end, likely);
    else if (self->reader->hints.likely_tags)
        mlb_set_error(
            self->context,
            "'%.200s' may list them, so try --label-list with it, or name them with --labels",
            self->reader->hints.likely_tags);
    else
        mlb_set_error(
            self->context,
            "name them with --labels a,b,c or first:N or last:N, or with --label-list COLUMN");
    const char *declaration = self->reader->format->label_declaration;
    mlb_prefix_error(
        self->context, "%s: nothing says which columns are labels (no Mulan .xml beside it%s%s); ",
        self->source->path, declaration ? ", no " : "", declaration ? declaration : "");
    return MLB_ERROR_DATA;
}

static mlb_status label_by_file(const roles *self, const mlb_label_hints *hints)
{
    mlb_status status = MLB_OK;
    mlb_string xml = {0};
    if (!self->source->is_standard_input && !hints->described)
        MLB_TRY(mlb_xml_beside_find(self->context, self->source->path, NULL, &xml));
    if (xml.length > 0) {
        MLB_TRY(label_by_xml(self, xml.bytes));
        if (hints->meka_count && !agrees_with_meka(self->schema, hints->meka_count))
            mlb_warn(self->context, "%s:%lld: -C %lld disagrees with %s; the XML's labels are used",
                     self->source->path, (long long)hints->meka_line, (long long)hints->meka_count,
                     xml.bytes);
    } else if (hints->meka_count) {
        MLB_TRY(label_by_position(self, hints->meka_count, "-C in @relation"));
    } else if (hints->outputs.count) {
        MLB_TRY(label_by_names(self, &hints->outputs,
                               hints->described ? "the .schema file beside it" : "@outputs"));
    } else {
        MLB_TRY(suggest_labels(self));
    }
cleanup:
    free(xml.bytes);
    return status;
}

static mlb_status make_feature(const roles *self, mlb_column *column)
{
    if (column->role != MLB_LABEL && column->name != self->reader->tag_column &&
        (column->type == MLB_NUMERIC || column->type == MLB_NOMINAL))
        column->role = MLB_FEATURE;
    return MLB_OK;
}

static mlb_status make_tags(const roles *self, mlb_column *column)
{
    self->reader->tag_column = column->name;
    return MLB_OK;
}

static mlb_status copy_roles(const roles *self, const mlb_schema *like)
{
    const char *tags = mlb_arguments_get(&self->reader->settings, "label-list")->text;
    for (int i = 0; i < 2 && !self->reader->tag_column; i++, tags = like->tags.column) {
        const mlb_column *known = tags ? mlb_schema_find(like, tags) : NULL;
        if (tags && mlb_schema_find(self->schema, tags) && (!known || known->role != MLB_FEATURE))
            MLB_CHECK(make_tags(self, mlb_schema_find(self->schema, tags)));
    }
    for (int32_t c = 0; c < like->names.count; c++) {
        const mlb_column *model = &like->columns[c];
        column_action action = model->open ? make_nominal : make_feature;
        bool without_labels = self->reader->skips_labels || self->reader->tag_column;
        if (model->role == MLB_FEATURE || (model->role == MLB_LABEL && !without_labels))
            MLB_CHECK(apply_to_name(self, "the training data", model->name,
                                    model->role == MLB_LABEL ? make_label : action));
    }
    return MLB_OK;
}

static mlb_status choose_roles(const roles *self, const mlb_label_hints *hints,
                               const mlb_arguments *settings)
{
    const char *labels = mlb_arguments_get(settings, "labels")->text;
    const char *tags = mlb_arguments_get(settings, "label-list")->text;
    if (labels && tags)
        return MLB_FAIL(
            self->context, MLB_ERROR_USAGE,
            "--labels and --label-list are two ways to name the labels; give one of them");
    MLB_CHECK(
        tags ? apply_to_name(self, mlb_phrase(self->context, "--label-list").text, tags, make_tags)
        : labels ? label_by_option(self, labels)
                 : label_by_file(self, hints));
    /* KEEL's @inputs may leave columns out; an output that is not a label is no input either. */
    const mlb_names *features = hints->inputs.count ? &hints->inputs : &self->schema->names;
    for (int32_t i = 0; i < features->count; i++)
        MLB_CHECK(apply_to_name(self, "@inputs", features->items[i], make_feature));
    MLB_CHECK(apply_to_list(self, mlb_phrase(self->context, "--nominal").text,
                            mlb_arguments_get(settings, "nominal")->text, make_nominal));
    const char *groups = mlb_arguments_get(settings, "groups")->text;
    if (groups)
        MLB_CHECK(
            apply_to_name(self, mlb_phrase(self->context, "--groups").text, groups, make_carried));
    return apply_to_list(self, mlb_phrase(self->context, "--ignore").text,
                         mlb_arguments_get(settings, "ignore")->text, make_carried);
}

mlb_status mlb_roles_assign(mlb_reader *reader)
{
    mlb_schema *schema = reader->schema;
    const roles self = {&reader->source, reader->source.context, schema, reader};
    for (int32_t c = 0; c < schema->names.count; c++)
        schema->columns[c].role = MLB_CARRIED;
    MLB_CHECK(reader->like ? copy_roles(&self, reader->like)
                           : choose_roles(&self, &reader->hints, &reader->settings));
    return mlb_schema_index_like(schema, self.context, reader->like);
}
