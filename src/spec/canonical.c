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

static mlb_status add_argument(const mlb_argument *argument, mlb_context *context, mlb_string *out)
{
    const mlb_parameter *parameter = argument->parameter;
    int64_t before = out->length;
    MLB_CHECK(mlb_string_format(out, context, "%s=", parameter->name));
    int64_t value = out->length;
    MLB_CHECK(argument->spec ? mlb_spec_canonical(argument->spec, context, NULL, out)
                             : mlb_argument_format(argument, context, true, out));
    if (parameter->absent_value && strcmp(out->bytes + value, parameter->absent_value) == 0) {
        out->length = before;
        return MLB_OK;
    }
    return mlb_string_format(out, context, ",");
}

mlb_status mlb_spec_canonical(const mlb_spec *self, mlb_context *context,
                              const char *const *omitted, mlb_string *out)
{
    const mlb_descriptor *descriptor = self->descriptor;
    MLB_CHECK(mlb_string_format(out, context, "%s@%d(", descriptor->name, descriptor->revision));
    for (const mlb_argument *argument = next_by_name(&self->arguments, ""); argument;
         argument = next_by_name(&self->arguments, argument->parameter->name))
        if ((argument->given || argument->parameter->default_value) &&
            !mlb_name_is_among(argument->parameter->name, omitted))
            MLB_CHECK(add_argument(argument, context, out));
    out->length -= out->bytes[out->length - 1] == ',';
    MLB_CHECK(mlb_string_format(out, context, self->then ? ")+" : ")"));
    return self->then ? mlb_spec_canonical(self->then, context, NULL, out) : MLB_OK;
}
