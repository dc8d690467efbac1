#include "spec/spec.h"

#include "core/memory.h"
#include "core/number.h"

const char *mlb_kind_name(mlb_kind kind)
{
    static const char *const names[] = {"classifier", "resampler", "learner", "transform",
                                        "algorithm"};
    return names[kind];
}

mlb_kind mlb_nested_kind(const mlb_parameter *parameter)
{
    switch (parameter->type) {
    case MLB_PARAMETER_RESAMPLER:
        return MLB_RESAMPLER;
    case MLB_PARAMETER_LEARNER:
        return MLB_LEARNER;
    case MLB_PARAMETER_TRANSFORM:
        return MLB_TRANSFORM;
    default:
        return MLB_KIND_COUNT;
    }
}

mlb_status mlb_registry_find(const mlb_registry *self, mlb_context *context, mlb_kind kind,
                             const char *name, const mlb_descriptor **out)
{
    mlb_suggestion suggestion = {.wrong = name};
    const mlb_descriptor *found = NULL;
    for (const mlb_descriptor *const *entry = self->algorithms; *entry; entry++) {
        if (strcmp((*entry)->name, name) == 0)
            found = *entry;
        if (kind == MLB_KIND_COUNT || (*entry)->kind == kind)
            mlb_suggestion_offer(&suggestion, (*entry)->name);
    }
    if (!found)
        return MLB_FAIL(context, MLB_ERROR_USAGE, "unknown %s '%.100s'; %s", mlb_kind_name(kind),
                        name, mlb_suggestion_advice(&suggestion));
    if (kind != MLB_KIND_COUNT && found->kind != kind)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "%s is a %s, but a %s is needed here; use one of %s", name,
                        mlb_kind_name(found->kind), mlb_kind_name(kind), suggestion.offered.text);
    *out = found;
    return MLB_OK;
}

mlb_status mlb_quote_item(const char *item, mlb_context *context, mlb_string *out)
{
    MLB_CHECK(mlb_string_format(out, context, "'"));
    for (; *item; item++)
        MLB_CHECK(mlb_string_format(out, context, "%c%s", *item, *item == '\'' ? "'" : ""));
    return mlb_string_format(out, context, "'");
}

mlb_status mlb_format_item(const char *item, mlb_context *context, mlb_string *out)
{
    return *item && !strpbrk(item, MLB_ITEM_ENDS "'\"")
               ? mlb_string_format(out, context, "%s", item)
               : mlb_quote_item(item, context, out);
}

mlb_status mlb_argument_format(const mlb_argument *argument, mlb_context *context,
                               bool with_defaults, mlb_string *out)
{
    const mlb_parameter *parameter = argument->parameter;
    if (parameter->choices && argument->integer != MLB_NO_CHOICE)
        return mlb_string_format(out, context, "%s", parameter->choices[argument->integer]);
    if (mlb_nested_kind(parameter) != MLB_KIND_COUNT)
        return mlb_spec_format(argument->spec, context, with_defaults, out);
    if (!argument->list)
        return mlb_string_format(out, context, "%s", mlb_format_real(argument->real).text);
    for (int64_t i = 0; i < argument->list->count; i++) {
        MLB_CHECK(mlb_string_format(out, context, i ? "," : "["));
        MLB_CHECK(mlb_format_item(mlb_texts_get(argument->list, i), context, out));
    }
    return mlb_string_format(out, context, "]");
}

mlb_status mlb_spec_format(const mlb_spec *self, mlb_context *context, bool with_defaults,
                           mlb_string *out)
{
    MLB_CHECK(mlb_string_format(out, context, "%s", self ? self->descriptor->name : "none"));
    bool opened = false;
    for (int32_t i = 0; self && i < self->arguments.count; i++) {
        const mlb_argument *argument = &self->arguments.items[i];
        if (!argument->given && !(with_defaults && argument->parameter->default_value))
            continue;
        MLB_CHECK(mlb_string_format(out, context, "%c%s=", opened ? ',' : '(',
                                    argument->parameter->name));
        MLB_CHECK(mlb_argument_format(argument, context, with_defaults, out));
        opened = true;
    }
    if (opened)
        MLB_CHECK(mlb_string_format(out, context, ")"));
    if (!self || !self->then)
        return MLB_OK;
    MLB_CHECK(mlb_string_format(out, context, "+"));
    return mlb_spec_format(self->then, context, with_defaults, out);
}

mlb_status mlb_spec_with(const mlb_spec *self, mlb_context *context, const mlb_registry *registry,
                         const char *name, const char *value, mlb_spec **out)
{
    mlb_status status = MLB_OK;
    mlb_string text = {0};
    mlb_spec without = *self;
    for (int32_t i = 0; i < without.arguments.count; i++)
        without.arguments.items[i].given &=
            strcmp(without.arguments.items[i].parameter->name, name) != 0;
    MLB_TRY(mlb_spec_format(&without, context, false, &text));
    if (value) {
        bool has_arguments = text.bytes[text.length - 1] == ')';
        text.length -= has_arguments;
        MLB_TRY(
            mlb_string_format(&text, context, "%c%s=%s)", has_arguments ? ',' : '(', name, value));
    }
    MLB_TRY(mlb_spec_parse(context, registry, self->descriptor->kind, text.bytes, out));
cleanup:
    free(text.bytes);
    return status;
}

mlb_status mlb_spec_suggest(mlb_spec *self, mlb_context *context, const char *name,
                            const char *value)
{
    const mlb_argument *present = mlb_arguments_get(&self->arguments, name);
    mlb_argument *argument = NULL;
    if (!present || present->given)
        return MLB_OK;
    MLB_CHECK(mlb_arguments_claim(&self->arguments, context, "parameter", name, &argument));
    return mlb_argument_parse(argument, context, value);
}

static bool lists_equal(const mlb_texts *a, const mlb_texts *b)
{
    if (!a || !b || a->count != b->count)
        return a == b;
    for (int64_t i = 0; i < a->count; i++)
        if (strcmp(mlb_texts_get(a, i), mlb_texts_get(b, i)) != 0)
            return false;
    return true;
}

static bool arguments_equal(const mlb_argument *a, const mlb_argument *b)
{
    return a->integer == b->integer && a->real == b->real && lists_equal(a->list, b->list) &&
           mlb_spec_equal(a->spec, b->spec) &&
           (a->parameter->default_value || a->given == b->given);
}

bool mlb_name_is_among(const char *name, const char *const *names)
{
    while (names && *names && strcmp(*names, name) != 0)
        names++;
    return names && *names;
}

bool mlb_spec_equal_but(const mlb_spec *a, const mlb_spec *b, const char *const *names)
{
    if (!a || !b || a->descriptor != b->descriptor)
        return a == b;
    for (int32_t i = 0; i < a->arguments.count; i++) {
        const mlb_argument *argument = &a->arguments.items[i];
        if (!arguments_equal(argument, &b->arguments.items[i]) &&
            !mlb_name_is_among(argument->parameter->name, names))
            return false;
    }
    return mlb_spec_equal(a->then, b->then);
}

bool mlb_spec_equal(const mlb_spec *a, const mlb_spec *b)
{
    return mlb_spec_equal_but(a, b, NULL);
}

void mlb_spec_free(mlb_spec *self)
{
    if (!self)
        return;
    for (int32_t i = 0; i < self->arguments.count; i++) {
        mlb_argument *argument = &self->arguments.items[i];
        mlb_spec_free(argument->spec);
        if (argument->list)
            mlb_texts_clear(argument->list);
        free(argument->list);
    }
    mlb_spec_free(self->then);
    free(self);
}
