#include "io/infer/roles.h"

#include "core/memory.h"
#include "io/infer/label_columns.h"

static mlb_status refuse_label(const mlb_roles *self, const mlb_column *column, const char *option)
{
    if (column->role != MLB_LABEL && column->use != MLB_TAG_LIST)
        return MLB_OK;
    return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                    "%s: '%.200s' is a label, so %s cannot name it; leave it out of one of the two",
                    self->source->path, column->name, option);
}

static mlb_status make_carried(const mlb_roles *self, mlb_column *column)
{
    MLB_CHECK(refuse_label(self, column, mlb_phrase(self->context, "--ignore or --groups").text));
    if (column->open)
        return MLB_FAIL(
            self->context, MLB_ERROR_USAGE,
            "--nominal makes '%.200s' a feature, but --ignore or --groups sets it aside; keep one",
            column->name);
    column->role = MLB_CARRIED;
    column->use = MLB_SET_ASIDE;
    return MLB_OK;
}

static mlb_status give_use(const mlb_roles *self, mlb_column *column, mlb_use use,
                           const char *option)
{
    mlb_message phrase = mlb_phrase(self->context, option);
    MLB_CHECK(refuse_label(self, column, phrase.text));
    if (column->open || (column->use != MLB_UNUSED && column->use != use))
        return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                        "%s names '%.200s', to which another option gives another use; keep one",
                        phrase.text, column->name);
    column->role = MLB_CARRIED;
    column->use = use;
    return MLB_OK;
}

static mlb_status make_text(const mlb_roles *self, mlb_column *column)
{
    return give_use(self, column, MLB_TEXT_INPUT, "--text");
}

static mlb_status make_dates(const mlb_roles *self, mlb_column *column)
{
    return give_use(self, column, MLB_DATE_INPUT, "--dates");
}

static mlb_status make_weights(const mlb_roles *self, mlb_column *column)
{
    if (column->role == MLB_FEATURE && self->reader->like)
        return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                        "--weights names '%.200s', which is a feature of the training data; name "
                        "another column",
                        column->name);
    column->use = column->use == MLB_SET_ASIDE ? MLB_UNUSED : column->use;
    return give_use(self, column, MLB_ROW_WEIGHTS, "--weights");
}

/* The date in --order may be learned from too. */
static mlb_status keep_for_folds(const mlb_roles *self, mlb_column *column)
{
    if (column->use != MLB_UNUSED && column->use != MLB_TAG_LIST)
        return MLB_OK;
    return give_use(self, column, MLB_SET_ASIDE, "--order or --fold-column");
}

static mlb_status make_nominal(const mlb_roles *self, mlb_column *column)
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

static mlb_status make_feature(const mlb_roles *self, mlb_column *column)
{
    (void)self;
    if (column->role != MLB_LABEL && column->use != MLB_TAG_LIST &&
        (column->type == MLB_NUMERIC || column->type == MLB_NOMINAL))
        column->role = MLB_FEATURE;
    return MLB_OK;
}

/* Test rows need not have weights because the training rows had. */
static mlb_status find_weights(const mlb_roles *self)
{
    const char *name = mlb_roles_option(self, "weights");
    if (!name || self->reader->skips_labels)
        return MLB_OK;
    bool absent = !mlb_schema_find(self->schema, name);
    if (absent && self->reader->hints.row_weights && strcmp(name, MLB_ROW_WEIGHT_NAME) == 0) {
        mlb_column *column = NULL;
        MLB_CHECK(mlb_schema_add(self->schema, self->context, name, &column));
        column->role = MLB_CARRIED;
        self->reader->hints.weights_added = true;
    } else if (absent && self->reader->like) {
        mlb_warn(self->context, "%s: there is no column '%.200s' of weights; every row counts once",
                 self->source->path, name);
        return MLB_OK;
    }
    return mlb_roles_for_single(self, "--weights", make_weights);
}

static mlb_status copy_roles(const mlb_roles *self, const mlb_schema *like)
{
    MLB_CHECK(mlb_find_tags_like(self, like));
    bool without_labels = self->reader->skips_labels || self->reader->tag_column;
    for (int32_t c = 0; c < like->names.count; c++) {
        const mlb_column *model = &like->columns[c];
        mlb_column_action action =
            model->role == MLB_FEATURE     ? model->open ? make_nominal : make_feature
            : model->role == MLB_LABEL     ? without_labels ? NULL : mlb_make_label
            : model->use == MLB_TEXT_INPUT ? make_text
            : model->use == MLB_DATE_INPUT ? make_dates
                                           : NULL;
        if (action)
            MLB_CHECK(mlb_roles_for_name(self, "the training data", model->name, action));
    }
    return MLB_OK;
}

/* What the file says of its columns yields to the options. */
static void use_as_hinted(const mlb_roles *self, const mlb_names *names, mlb_use use)
{
    for (int32_t i = 0; i < names->count; i++) {
        mlb_column *column = mlb_schema_find(self->schema, names->items[i]);
        if (column && column->role == MLB_CARRIED && column->use == MLB_UNUSED)
            column->use = use;
    }
}

static mlb_status choose_roles(const mlb_roles *self, const mlb_label_hints *hints)
{
    MLB_CHECK(mlb_choose_labels(self, hints));
    /* KEEL's @inputs may leave columns out; an output that is not a label is no input either. */
    const mlb_names *features = hints->inputs.count ? &hints->inputs : &self->schema->names;
    for (int32_t i = 0; i < features->count; i++)
        MLB_CHECK(mlb_roles_for_name(self, "@inputs", features->items[i], make_feature));
    MLB_CHECK(mlb_roles_for_option(self, "--nominal", make_nominal));
    MLB_CHECK(mlb_roles_for_single(self, "--groups", make_carried));
    MLB_CHECK(mlb_roles_for_option(self, "--ignore", make_carried));
    MLB_CHECK(mlb_roles_for_option(self, "--text", make_text));
    MLB_CHECK(mlb_roles_for_option(self, "--dates", make_dates));
    use_as_hinted(self, &hints->texts, MLB_TEXT_INPUT);
    use_as_hinted(self, &hints->dates, MLB_DATE_INPUT);
    MLB_CHECK(mlb_roles_for_single(self, "--order", keep_for_folds));
    return mlb_roles_for_single(self, "--fold-column", keep_for_folds);
}

mlb_status mlb_roles_assign(mlb_reader *reader)
{
    mlb_schema *schema = reader->schema;
    const mlb_roles self = {&reader->source, reader->source.context, schema, reader};
    for (int32_t c = 0; c < schema->names.count; c++)
        schema->columns[c].role = MLB_CARRIED;
    MLB_CHECK(reader->like ? copy_roles(&self, reader->like) : choose_roles(&self, &reader->hints));
    MLB_CHECK(find_weights(&self));
    return mlb_schema_index_like(schema, self.context, reader->like);
}
