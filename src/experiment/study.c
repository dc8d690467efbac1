#include "experiment/study.h"

#include <string.h>

const mlb_parameter mlb_study_options[] = {
    {.name = "model",
     .type = MLB_PARAMETER_TEXT,
     .repeats = true,
     .placeholder = "SPEC",
     .help = "run only this classifier; arguments that it gives replace the study's"},
    {0},
};

mlb_status mlb_study(mlb_context *context, const char *name, int32_t count,
                     const mlb_dataset *const *datasets, const char *const *names,
                     const char *const *options, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, name && out && (count == 0 || (datasets && names)));
    if (strcmp(name, "stacking") != 0)
        return MLB_FAIL(context, MLB_ERROR_USAGE, "there is no study '%.100s'; use stacking", name);
    mlb_report_builder report = mlb_report_begin(context);
    return mlb_report_finish(&report, mlb_study_stacking(&report, count, datasets, names, options),
                             out);
}
