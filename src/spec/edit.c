/* Specs that differ from another in one argument. */
#include "core/memory.h"
#include "spec/parse.h"

/* `draft` is a shallow copy of a spec. This finds one of its arguments, and marks it as given. */
static mlb_status claim(mlb_spec *draft, mlb_context *context, const char *name, mlb_argument **out)
{
    mlb_argument *present = (mlb_argument *)mlb_arguments_get(&draft->arguments, name);
    if (present)
        present->given = false;
    return mlb_spec_claim(draft, context, name, out);
}

static mlb_status check_and_copy(const mlb_spec *draft, mlb_context *context, mlb_spec **out)
{
    const mlb_descriptor *descriptor = draft->descriptor;
    mlb_status status = descriptor->check ? descriptor->check(context, &draft->arguments) : MLB_OK;
    if (status == MLB_OK)
        return mlb_spec_copy(draft, context, out);
    mlb_string text = {0};
    if (mlb_spec_format(draft, context, false, &text) == MLB_OK)
        mlb_prefix_error(context, "spec '%.200s': ", text.bytes);
    else
        status = MLB_ERROR_MEMORY;
    free(text.bytes);
    return status;
}

mlb_status mlb_spec_with(const mlb_spec *self, mlb_context *context, const mlb_registry *registry,
                         const char *name, const char *value, mlb_spec **out)
{
    mlb_spec draft = *self;
    mlb_argument *argument = NULL;
    *out = NULL;
    if (!value && !mlb_arguments_get(&self->arguments, name))
        return mlb_spec_copy(self, context, out);
    MLB_CHECK(claim(&draft, context, name, &argument));
    const mlb_parameter *parameter = argument->parameter;
    const char *text = value ? value : parameter->default_value;
    *argument = (mlb_argument){.parameter = parameter};
    if (text)
        MLB_CHECK(mlb_value_parse(context, registry, parameter, text, argument));
    argument->given = value != NULL;
    mlb_status status = check_and_copy(&draft, context, out);
    mlb_argument_clear(argument);
    return status;
}

mlb_status mlb_spec_with_spec(const mlb_spec *self, mlb_context *context, const char *name,
                              const mlb_spec *value, mlb_spec **out)
{
    mlb_spec draft = *self;
    mlb_argument *argument = NULL;
    *out = NULL;
    MLB_CHECK(claim(&draft, context, name, &argument));
    const mlb_parameter *parameter = argument->parameter;
    mlb_kind kind = mlb_nested_kind(parameter);
    if (value ? value->descriptor->kind != kind : !mlb_kind_is_step(kind))
        return MLB_FAIL(context, MLB_ERROR_USAGE, "%s cannot be '%s'; give %s", name,
                        value ? value->descriptor->name : "none",
                        mlb_parameter_allowed(parameter).text);
    argument->spec = (mlb_spec *)value;
    argument->given =
        value || !parameter->default_value || strcmp(parameter->default_value, "none") != 0;
    return check_and_copy(&draft, context, out);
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
