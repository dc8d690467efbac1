/* Comparisons and studies, by name. */
#include <string.h>

#include "compare/comparison.h"
#include "jobs/plan.h"
#include "studies/study.h"

mlb_status mlb_job_create(mlb_context *context, const char *kind, int32_t count,
                          const mlb_dataset *const *datasets, const char *const *names,
                          const char *const *options, mlb_job **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, kind && out && (count <= 0 || (datasets && names)));
    const mlb_job_kind *const kinds[] = {&mlb_comparison, &mlb_resampling_study,
                                         &mlb_stacking_study};
    for (int32_t k = 0; k < MLB_COUNT(kinds); k++)
        if (strcmp(kinds[k]->name, kind) == 0)
            return mlb_job_create_of_kind(context, kinds[k], count, datasets, names, options, out);
    return MLB_FAIL(context, MLB_ERROR_USAGE,
                    "there is no study '%.100s'; use resampling or stacking", kind);
}

mlb_status mlb_study(mlb_context *context, const char *name, int32_t count,
                     const mlb_dataset *const *datasets, const char *const *names,
                     const char *const *options, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, name && out && (count <= 0 || (datasets && names)));
    mlb_job *job = NULL;
    MLB_CHECK(mlb_job_create(context, name, count, datasets, names, options, &job));
    mlb_status status = mlb_job_finish(job, context, out);
    mlb_job_free(job);
    return status;
}

mlb_status mlb_compare(mlb_context *context, int32_t count, const mlb_dataset *const *datasets,
                       const char *const *names, const char *const *options, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, datasets && names && out);
    return mlb_study(context, mlb_comparison.name, count, datasets, names, options, out);
}
