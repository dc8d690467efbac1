#include "spec/options.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_KEY = 63 };

const mlb_parameter mlb_seed_options[] = {
    {.name = "seed",
     .type = MLB_PARAMETER_INTEGER,
     .default_value = "1",
     .maximum = 0x1p53 - 1, /* survives JSON readers that hold numbers as doubles */
     .placeholder = "N",
     .help = "fixes every random choice"},
    {0},
};

/* As mlb_arguments_claim() does, but with every name as a keyword argument. */
static mlb_status refuse_keyword(mlb_context *context, const mlb_arguments *known, char *wrong)
{
    char keywords[MLB_MAX_ARGUMENTS][LONGEST_KEY + 1];
    for (char *dash = wrong; (dash = strchr(dash, '-'));)
        *dash = '_';
    mlb_suggestion suggestion = {.wrong = wrong};
    for (int32_t i = 0; i < known->count; i++) {
        snprintf(keywords[i], sizeof keywords[i], "--%s", known->items[i].parameter->name);
        mlb_message keyword = mlb_phrase(context, keywords[i]);
        snprintf(keywords[i], sizeof keywords[i], "%.*s", LONGEST_KEY, keyword.text);
        mlb_suggestion_offer(&suggestion, keywords[i]);
    }
    return MLB_FAIL(context, MLB_ERROR_USAGE, "unknown option '%s'; %s", wrong,
                    mlb_suggestion_advice(&suggestion));
}

mlb_status mlb_options_parse(mlb_context *context, const char *const *options,
                             const mlb_parameter *const *groups, mlb_arguments *out)
{
    out->count = 0;
    for (; *groups; groups++)
        MLB_CHECK(mlb_arguments_declare(out, context, *groups));
    for (; options && *options; options++) {
        const char *equals = strchr(*options, '=');
        if (!equals)
            return MLB_FAIL(context, MLB_ERROR_USAGE,
                            "option '%.100s' has no value; write it as key=value", *options);
        char name[LONGEST_KEY + 1];
        snprintf(name, sizeof name, "%.*s", (int)MLB_MIN(equals - *options, LONGEST_KEY), *options);
        if (context->root->vocabulary.wording == MLB_WORDING_KEYWORDS &&
            !mlb_arguments_get(out, name))
            return refuse_keyword(context, out, name);
        mlb_argument *argument = NULL;
        MLB_CHECK(mlb_arguments_claim(out, context, "option", name, &argument));
        if (mlb_argument_parse(argument, context, equals + 1) != MLB_OK) {
            mlb_prefix_error(context, "--");
            return MLB_ERROR_USAGE;
        }
    }
    return MLB_OK;
}

mlb_status mlb_options_refuse_any(mlb_context *context, const char *const *options)
{
    mlb_arguments none;
    return mlb_options_parse(context, options, MLB_GROUPS(NULL), &none);
}

const char *mlb_options_repeated(const char *const *options, const char *name, int32_t occurrence)
{
    size_t length = strlen(name);
    for (; options && *options; options++)
        if (strncmp(*options, name, length) == 0 && (*options)[length] == '=' && occurrence-- == 0)
            return *options + length + 1;
    return NULL;
}

mlb_stream mlb_options_stream(const mlb_arguments *arguments)
{
    return mlb_stream_from_seed((uint64_t)mlb_arguments_get(arguments, "seed")->integer);
}
