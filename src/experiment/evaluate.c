/* One pipeline, on a test set or by cross-validation. */
#include "experiment/experiment.h"
#include "pipeline/registry.h"
#include "spec/options.h"

static void report_seconds(const mlb_experiment *experiment, mlb_report_builder *report)
{
    struct mlb_seconds total = {0, 0};
    for (int64_t i = 0; i < experiment->outcome_count; i++) {
        total.fit += experiment->outcomes.seconds[i].fit;
        total.predict += experiment->outcomes.seconds[i].predict;
    }
    mlb_report_begin_table(report, "seconds");
    mlb_report_begin_row(report);
    mlb_report_real(report, "fit", total.fit);
    mlb_report_real(report, "predict", total.predict);
}

mlb_status mlb_evaluate(mlb_context *context, const char *spec, const mlb_dataset *data,
                        const mlb_dataset *test, const char *const *options, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, spec && data && out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_spec *parsed = NULL;
    mlb_experiment experiment = {.dataset_count = 1, .datasets = &data};
    mlb_report_builder report = mlb_report_begin(context);
    MLB_TRY(mlb_options_parse(context, options, MLB_GROUPS(MLB_EXPERIMENT_OPTIONS), &settings));
    if (test && mlb_arguments_get(&settings, "cv")->given)
        MLB_TRY(MLB_FAIL(context, MLB_ERROR_USAGE,
                         "--test and --cv are two ways to get test rows; give one of them"));
    MLB_TRY(mlb_experiment_configure(&experiment, context, &settings));
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, spec, &parsed));
    MLB_TRY(mlb_pipelines_add(&experiment.pipelines, context, parsed));
    MLB_TRY(test ? mlb_experiment_test(&experiment, context, test)
                 : mlb_experiment_cross_validate(&experiment, context));

    mlb_report_begin_table(&report, "run");
    mlb_report_begin_row(&report);
    MLB_TRY(mlb_report_spec(&report, "model", experiment.pipelines.specs[0], true));
    mlb_experiment_report_plan(&experiment, &settings, &report);
    mlb_report_metric_tables(&report, mlb_experiment_metrics(&experiment, 0, 0), data,
                             experiment.absent);
    report_seconds(&experiment, &report);
cleanup:
    mlb_experiment_clear(&experiment);
    return mlb_report_finish(&report, status, out);
}
