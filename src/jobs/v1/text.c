#include "jobs/v1/text.h"

#include <string.h>

#include "core/number.h"

#define COMMON "resample", "threshold", "at_least_one"
#define OWN_RULE "threshold", "resample", "at_least_one"

/* Each algorithm's name, then its parameters in their order. */
static const char *const algorithms[][10] = {
    {"mlknn", "k", "s", "scale", COMMON},
    {"stacked_mlknn", "k1", "k2", "layer2", "s", "scale", COMMON},
    {"brknn", "k", "variant", "scale", OWN_RULE},
    {"dmlknn", "k", "delta", "s", "scale", COMMON},
    {"iblr", "k", "ridge", "features", "iterations", "scale", COMMON},
    {"iblr_plus", "k", "ridge", "features", "iterations", "scale", COMMON},
    {"br", "base", COMMON},
    {"cc", "base", "order", COMMON},
    {"clr", "base", OWN_RULE},
    {"ebr", "base", "members", "rows", "features", "vote", OWN_RULE},
    {"ecc", "base", "members", "rows", "features", "vote", OWN_RULE},
    {"baseline", "rule", OWN_RULE},
    {"svm", "c", "gamma", "kernel", "degree", "coef0", "balanced", "calibration", "scale"},
    {"logistic", "c", "balanced", "scale"},
    {"linear_svm", "c", "balanced", "calibration", "scale"},
    {"lp_ros", "p", "rule"},
    {"lp_rus", "p"},
    {"ml_ros", "p", "cut"},
    {"ml_rus", "p", "cut"},
    {"mlenn", "k", "threshold", "cut", "scale"},
    {"mltl", "mode", "threshold", "cut", "scale"},
    {"remedial", "keep_empty", "cut"},
    {"mlsmote", "k", "labels", "p", "cut", "scale"},
    {"rhwrsmt", "k", "labels", "p", "cut", "scale", "keep_empty"},
    {"mlsol", "p", "k", "scale"},
    {"mlul", "p", "k", "scale"},
};

static const char *const *parameters_of(const mlb_spec *spec)
{
    for (int32_t a = 0; a < MLB_COUNT(algorithms); a++)
        if (strcmp(algorithms[a][0], spec->descriptor->name) == 0)
            return algorithms[a] + 1;
    return NULL;
}

bool mlb_v1_knows(const mlb_spec *spec)
{
    if (!spec)
        return true;
    const char *const *parameters = parameters_of(spec);
    for (int32_t i = 0; parameters && i < spec->arguments.count; i++) {
        const mlb_argument *argument = &spec->arguments.items[i];
        if (argument->given && (!mlb_name_is_among(argument->parameter->name, parameters) ||
                                !mlb_v1_knows(argument->spec)))
            return false;
    }
    return parameters && mlb_v1_knows(spec->then);
}

/* %.15g, %.16g or %.17g: the first that reads back as the same number. */
static mlb_number_text format_number(double value)
{
    double back = 0;
    int digits = 15;
    while (digits < 17 &&
           !(mlb_parse_real(mlb_format_rounded(value, digits).text, &back) && back == value))
        digits++;
    return mlb_format_rounded(value, digits);
}

static mlb_status format_value(const mlb_argument *argument, mlb_context *context, bool all,
                               mlb_string *out)
{
    if (mlb_nested_kind(argument->parameter) != MLB_KIND_COUNT)
        return mlb_v1_format(argument->spec, context, all ? (const char *[]){NULL} : NULL, out);
    if (argument->list || (argument->parameter->choices && argument->integer != MLB_NO_CHOICE))
        return mlb_argument_format(argument, context, false, out);
    return mlb_string_format(out, context, "%s", format_number(argument->real).text);
}

mlb_status mlb_v1_format(const mlb_spec *spec, mlb_context *context, const char *const *all_but,
                         mlb_string *out)
{
    if (!spec)
        return mlb_string_format(out, context, "none");
    MLB_CHECK(mlb_string_format(out, context, "%s", spec->descriptor->name));
    bool opened = false;
    for (const char *const *name = parameters_of(spec); name && *name; name++) {
        const mlb_argument *argument = mlb_arguments_get(&spec->arguments, *name);
        if (mlb_name_is_among(*name, all_but) ||
            !(argument->given || (all_but && argument->parameter->default_value)))
            continue;
        MLB_CHECK(mlb_string_format(out, context, "%c%s=", opened ? ',' : '(', *name));
        MLB_CHECK(format_value(argument, context, all_but != NULL, out));
        opened = true;
    }
    MLB_CHECK(mlb_string_format(out, context, "%s%s", opened ? ")" : "", spec->then ? "+" : ""));
    return spec->then ? mlb_v1_format(spec->then, context, all_but, out) : MLB_OK;
}
