/* spec     = step { "+" step }, with several steps only for a resampler or transform
 * step     = name [ "(" [ argument { "," argument } [ "," ] ] ")" ]
 * argument = name "=" ( word | spec | "[" item { "," item } "]" )
 * The parameter's type says which value to expect. Only classifiers take specs, so specs nest two
 * deep at most. */
#include <stdio.h>

#include "core/memory.h"
#include "spec/spec.h"

enum { MOST_STEPS = 8 };

#define NAME_ENDS MLB_VALUE_ENDS "+" /* a value may be 1e+3 */

typedef struct {
    mlb_context *context;
    const mlb_registry *registry;
    const char *start, *at;
    const char *grid; /* where one stopped the parser */
    bool stored;
} parser;

typedef struct {
    char text[MLB_LONGEST_WORD + 1];
} word;

static mlb_status parse_spec(parser *self, mlb_kind kind, mlb_spec **out);

static char peek(parser *self)
{
    while (mlb_is_blank(*self->at))
        self->at++;
    return *self->at;
}

static bool take(parser *self, char wanted)
{
    bool found = peek(self) == wanted;
    self->at += found;
    return found;
}

static mlb_status unexpected(parser *self, const char *expected)
{
    char found[48] = "the end";
    if (peek(self))
        snprintf(found, sizeof found, "'%.20s'", self->at);
    return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                    "expected %s at character %d, but found %s; write name(key=value, ...)",
                    expected, (int)(self->at - self->start) + 1, found);
}

static mlb_status stop_at_grid(parser *self, const char *start)
{
    self->grid = start;
    return MLB_FAIL(
        self->context, MLB_ERROR_USAGE,
        "the grid at character %d names several algorithms, but one is needed here; give one value",
        (int)(start - self->start) + 1);
}

static mlb_status parse_word(parser *self, const char *expected, const char *ends, word *out)
{
    peek(self);
    size_t length = strcspn(self->at, ends);
    if (length == 0 || length >= sizeof out->text)
        return unexpected(self, expected);
    memcpy(out->text, self->at, length);
    out->text[length] = '\0';
    self->at += length;
    return MLB_OK;
}

/* Within quotes, a quote is doubled. */
static mlb_status parse_item(parser *self, mlb_string *out)
{
    char quote = peek(self);
    out->length = 0;
    if (quote != '\'' && quote != '"') {
        int64_t length = (int64_t)strcspn(self->at, MLB_ITEM_ENDS);
        self->at += length;
        return length ? mlb_string_append(out, self->context, self->at - length, length)
                      : unexpected(self, "an item");
    }
    do {
        const char *start = self->at + 1, *end = strchr(start, quote);
        if (!end)
            return unexpected(self, "an item whose quotes are closed");
        self->at = end + 1;
        MLB_CHECK(mlb_string_append(out, self->context, start, end - start + (*self->at == quote)));
    } while (*self->at == quote);
    return MLB_OK;
}

static mlb_status parse_list(parser *self, mlb_argument *argument)
{
    mlb_status status = MLB_OK;
    mlb_string item = {0};
    argument->integer = MLB_NO_CHOICE;
    MLB_TRY(MLB_ALLOCATE(self->context, argument->list, 1));
    do {
        MLB_TRY(parse_item(self, &item));
        MLB_TRY(mlb_texts_append(argument->list, self->context, item.bytes));
    } while (take(self, ','));
    if (!take(self, ']'))
        status = unexpected(self, "',' or ']'");
cleanup:
    free(item.bytes);
    return status;
}

static mlb_status fill_default_learners(const parser *self, mlb_spec *spec)
{
    for (int32_t i = 0; i < spec->arguments.count; i++) {
        mlb_argument *argument = &spec->arguments.items[i];
        if (argument->parameter->type == MLB_PARAMETER_LEARNER && !argument->given)
            MLB_CHECK(mlb_spec_parse(self->context, self->registry, MLB_LEARNER,
                                     argument->parameter->default_value, &argument->spec));
    }
    return MLB_OK;
}

static mlb_status parse_value(parser *self, mlb_argument *argument)
{
    word value = {{0}};
    if (argument->parameter->type != MLB_PARAMETER_LIST && peek(self) == '[')
        return stop_at_grid(self, self->at);
    if (mlb_nested_kind(argument->parameter) != MLB_KIND_COUNT)
        return parse_spec(self, mlb_nested_kind(argument->parameter), &argument->spec);
    if (argument->parameter->type == MLB_PARAMETER_LIST && take(self, '['))
        return parse_list(self, argument);
    MLB_CHECK(parse_word(self, "a value", MLB_VALUE_ENDS, &value));
    if (strstr(value.text, ".."))
        return stop_at_grid(self, self->at - strlen(value.text));
    return mlb_argument_parse(argument, self->context, value.text);
}

static mlb_status parse_argument(parser *self, mlb_spec *spec)
{
    word name = {{0}};
    MLB_CHECK(parse_word(self, "a parameter's name", NAME_ENDS, &name));
    if (!take(self, '='))
        return unexpected(self, "'=' after the parameter's name");
    char noun[80];
    snprintf(noun, sizeof noun, "%s parameter", spec->descriptor->name);
    mlb_argument *argument = NULL;
    MLB_CHECK(mlb_arguments_claim(&spec->arguments, self->context, noun, name.text, &argument));
    return parse_value(self, argument);
}

static mlb_status fill_absent_values(const parser *self, mlb_spec *spec)
{
    for (int32_t i = 0; self->stored && i < spec->arguments.count; i++) {
        mlb_argument *argument = &spec->arguments.items[i];
        const char *text = argument->parameter->absent_value;
        if (argument->given || !text)
            continue;
        argument->given = true;
        MLB_CHECK(parse_value(&(parser){self->context, self->registry, text, text, NULL, true},
                              argument));
    }
    return MLB_OK;
}

/* Whether specs of the kind are steps, which "+" joins and "none" leaves out. */
static bool is_step(mlb_kind kind)
{
    return kind == MLB_RESAMPLER || kind == MLB_TRANSFORM;
}

static mlb_status parse_step(parser *self, mlb_kind kind, mlb_spec **out)
{
    word name = {{0}};
    if (peek(self) == '[')
        return stop_at_grid(self, self->at);
    MLB_CHECK(parse_word(self, "a name", NAME_ENDS, &name));
    if (is_step(kind) && strcmp(name.text, "none") == 0)
        return MLB_OK;
    const mlb_descriptor *descriptor = NULL;
    MLB_CHECK(mlb_registry_find(self->registry, self->context, kind, name.text, &descriptor));
    MLB_CHECK(MLB_ALLOCATE(self->context, *out, 1));
    mlb_spec *spec = *out;
    spec->descriptor = descriptor;
    MLB_CHECK(mlb_arguments_declare(&spec->arguments, self->context, descriptor->parameters));
    MLB_CHECK(mlb_arguments_declare(&spec->arguments, self->context, self->registry->common[kind]));
    bool opened = take(self, '(');
    while (opened && !take(self, ')')) {
        MLB_CHECK(parse_argument(self, spec));
        if (!take(self, ',') && peek(self) != ')')
            return unexpected(self, "',' or ')'");
    }
    MLB_CHECK(fill_absent_values(self, spec));
    MLB_CHECK(fill_default_learners(self, spec));
    return descriptor->check ? descriptor->check(self->context, &spec->arguments) : MLB_OK;
}

/* On failure `*out` may hold a partial spec, which the outermost caller frees. */
static mlb_status parse_spec(parser *self, mlb_kind kind, mlb_spec **out)
{
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        MLB_CHECK(parse_step(self, kind, out));
        if (!take(self, '+'))
            return MLB_OK;
        if (!is_step(kind))
            return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                            "'+' joins only resamplers; write classifier(resample=a+b)");
        if (*out) /* else the step was none */
            out = &(*out)->then;
    }
    return MLB_FAIL(self->context, MLB_ERROR_USAGE, "more than %d %ss are joined; use fewer",
                    MOST_STEPS, mlb_kind_name(kind));
}

mlb_status mlb_spec_parse(mlb_context *context, const mlb_registry *registry, mlb_kind kind,
                          const char *text, mlb_spec **out)
{
    const char *grid = NULL;
    return mlb_spec_parse_to_grid(context, registry, kind, text, out, &grid);
}

mlb_status mlb_spec_copy(const mlb_spec *self, mlb_context *context, const mlb_registry *registry,
                         mlb_spec **out)
{
    mlb_string text = {0};
    mlb_status status = mlb_spec_format(self, context, false, &text);
    if (status == MLB_OK)
        status = mlb_spec_parse(context, registry, self ? self->descriptor->kind : MLB_RESAMPLER,
                                text.bytes, out);
    free(text.bytes);
    return status;
}

/* The kind of the first algorithm; MLB_KIND_COUNT if there is no such name. */
static mlb_kind leading_kind(parser *self)
{
    peek(self);
    size_t length = strcspn(self->at, NAME_ENDS);
    for (const mlb_descriptor *const *entry = self->registry->algorithms; *entry; entry++)
        if (strlen((*entry)->name) == length && strncmp((*entry)->name, self->at, length) == 0)
            return (*entry)->kind;
    return length == 4 && strncmp(self->at, "none", 4) == 0 ? MLB_RESAMPLER : MLB_KIND_COUNT;
}

static mlb_status parse_whole(parser *self, mlb_kind kind, mlb_spec **out)
{
    *out = NULL;
    kind = kind == MLB_KIND_COUNT ? leading_kind(self) : kind;
    if (strnlen(self->start, MLB_LONGEST_SPEC + 1) > MLB_LONGEST_SPEC)
        return MLB_FAIL(self->context, MLB_ERROR_USAGE,
                        "a spec is longer than %d characters; shorten it", MLB_LONGEST_SPEC);
    mlb_status status = parse_spec(self, kind, out);
    if (status == MLB_OK && peek(self))
        status = unexpected(self, "the end of the spec");
    if (status != MLB_OK) {
        mlb_prefix_error(self->context, "spec '%.200s': ", self->start);
        mlb_spec_free(*out);
        *out = NULL;
    }
    return status;
}

mlb_status mlb_spec_parse_to_grid(mlb_context *context, const mlb_registry *registry, mlb_kind kind,
                                  const char *text, mlb_spec **out, const char **grid)
{
    parser self = {context, registry, text, text, NULL, false};
    mlb_status status = parse_whole(&self, kind, out);
    *grid = self.grid;
    return status;
}

mlb_status mlb_spec_parse_stored(mlb_context *context, const mlb_registry *registry, mlb_kind kind,
                                 const char *text, mlb_spec **out)
{
    return parse_whole(&(parser){context, registry, text, text, NULL, true}, kind, out);
}
