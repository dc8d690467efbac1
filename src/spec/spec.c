#include "spec/spec.h"

#include "core/memory.h"
#include "core/number.h"

const char *mlb_kind_name(mlb_kind kind)
{
    static const char *const names[] = {"classifier", "resampler", "algorithm"};
    return names[kind];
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

static mlb_status format_value(const mlb_argument *argument, mlb_context *context,
                               bool with_defaults, mlb_string *out)
{
    switch (argument->parameter->type) {
    case MLB_PARAMETER_CHOICE:
        return mlb_string_format(out, context, "%s",
                                 argument->parameter->choices[argument->integer]);
    case MLB_PARAMETER_RESAMPLER:
        return mlb_spec_format(argument->spec, context, with_defaults, out);
    default:
        return mlb_string_format(out, context, "%s", mlb_format_real(argument->real).text);
    }
}

mlb_status mlb_spec_format(const mlb_spec *self, mlb_context *context, bool with_defaults,
                           mlb_string *out)
{
    MLB_CHECK(mlb_string_format(out, context, "%s", self ? self->descriptor->name : "none"));
    bool opened = false;
    for (int32_t i = 0; self && i < self->arguments.count; i++) {
        const mlb_argument *argument = &self->arguments.items[i];
        if (!argument->given && !(with_defaults && argument->parameter->fallback))
            continue;
        MLB_CHECK(mlb_string_format(out, context, "%c%s=", opened ? ',' : '(',
                                    argument->parameter->name));
        MLB_CHECK(format_value(argument, context, with_defaults, out));
        opened = true;
    }
    if (opened)
        MLB_CHECK(mlb_string_format(out, context, ")"));
    if (!self || !self->then)
        return MLB_OK;
    MLB_CHECK(mlb_string_format(out, context, "+"));
    return mlb_spec_format(self->then, context, with_defaults, out);
}

bool mlb_spec_equal(const mlb_spec *a, const mlb_spec *b)
{
    if (!a || !b || a->descriptor != b->descriptor)
        return a == b;
    for (int32_t i = 0; i < a->arguments.count; i++) {
        const mlb_argument *x = &a->arguments.items[i], *y = &b->arguments.items[i];
        if (x->integer != y->integer || x->real != y->real || !mlb_spec_equal(x->spec, y->spec) ||
            (!x->parameter->fallback && x->given != y->given))
            return false;
    }
    return mlb_spec_equal(a->then, b->then);
}

void mlb_spec_free(mlb_spec *self)
{
    if (!self)
        return;
    for (int32_t i = 0; i < self->arguments.count; i++)
        mlb_spec_free(self->arguments.items[i].spec);
    mlb_spec_free(self->then);
    free(self);
}
