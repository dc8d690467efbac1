#include "spec/canonical.h"

#include <string.h>

/* The argument whose name follows `after` in the alphabet; NULL past the last. */
static const mlb_argument *next_by_name(const mlb_arguments *arguments, const char *after)
{
    const mlb_argument *next = NULL;
    for (int32_t i = 0; i < arguments->count; i++) {
        const char *name = arguments->items[i].parameter->name;
        if (strcmp(name, after) > 0 && (!next || strcmp(name, next->parameter->name) < 0))
            next = &arguments->items[i];
    }
    return next;
}

/* A list or a nested spec never counts, since the text must show the spec's revision. */
static bool has_absent_value(const mlb_argument *argument, mlb_context *context)
{
    const mlb_parameter *parameter = argument->parameter;
    mlb_argument absent = {.parameter = parameter, .given = argument->given};
    if (!parameter->absent_value || argument->list || argument->spec)
        return false;
    if (mlb_nested_kind(parameter) != MLB_KIND_COUNT)
        return strcmp(parameter->absent_value, "none") == 0;
    return mlb_argument_parse(&absent, context, parameter->absent_value) == MLB_OK &&
           mlb_argument_equal(argument, &absent);
}

static mlb_status add_argument(const mlb_argument *argument, mlb_context *context, bool first,
                               mlb_string *out)
{
    MLB_CHECK(
        mlb_string_format(out, context, "%s%s=", first ? "" : ",", argument->parameter->name));
    return argument->spec ? mlb_spec_canonical(argument->spec, context, NULL, out)
                          : mlb_argument_format(argument, context, true, out);
}

mlb_status mlb_spec_canonical(const mlb_spec *self, mlb_context *context,
                              const char *const *omitted, mlb_string *out)
{
    if (!self)
        return mlb_string_format(out, context, "none");
    const mlb_descriptor *descriptor = self->descriptor;
    MLB_CHECK(mlb_string_format(out, context, "%s@%d(", descriptor->name, descriptor->revision));
    int64_t opened = out->length;
    for (const mlb_argument *argument = next_by_name(&self->arguments, ""); argument;
         argument = next_by_name(&self->arguments, argument->parameter->name))
        if ((argument->given || argument->parameter->default_value) &&
            !mlb_name_is_among(argument->parameter->name, omitted) &&
            !has_absent_value(argument, context))
            MLB_CHECK(add_argument(argument, context, out->length == opened, out));
    MLB_CHECK(mlb_string_format(out, context, self->then ? ")+" : ")"));
    return self->then ? mlb_spec_canonical(self->then, context, NULL, out) : MLB_OK;
}
