/* Models crossed with resamplers, cross-validated on the same folds and ranked. */
#include "core/memory.h"
#include "experiment/experiment.h"
#include "pipeline/registry.h"
#include "spec/options.h"

static const char *const default_models[] = {"model=mlknn", "model=stacked_mlknn", NULL};
static const char *const default_resamplers[] = {"resample=ml_ros", "resample=mlsol", NULL};

const mlb_parameter mlb_compare_options[] = {
    {.name = "model",
     .type = MLB_PARAMETER_TEXT,
     .repeats = true,
     .placeholder = "SPEC",
     .help = "a classifier to try (default: mlknn and stacked_mlknn)"},
    {.name = "resample",
     .type = MLB_PARAMETER_TEXT,
     .repeats = true,
     .placeholder = "SPEC",
     .help = "a resampler to try beside none (default: ml_ros and mlsol)"},
    {.name = "metric",
     .type = MLB_PARAMETER_CHOICE,
     .fallback = "macro_f1",
     .choices = mlb_metric_names,
     .placeholder = "NAME",
     .help = "the metric to rank by"},
    {0},
};

/* A model that has its own resample argument stays as it is. `resampler` may be NULL. */
static mlb_status add_pipeline(mlb_pipelines *pipelines, mlb_context *context, const char *model,
                               const char *resampler)
{
    mlb_status status = MLB_OK;
    mlb_spec *spec = NULL, *nested = NULL;
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, model, &spec));
    if (resampler)
        MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_RESAMPLER, resampler, &nested));
    if (nested && !mlb_arguments_get(&spec->arguments, "resample")->given) {
        mlb_argument *argument = NULL;
        MLB_TRY(mlb_arguments_claim(&spec->arguments, context, "parameter", "resample", &argument));
        argument->spec = nested;
        nested = NULL;
    }
    status = mlb_pipelines_add(pipelines, context, spec);
    spec = NULL;
cleanup:
    mlb_spec_free(spec);
    mlb_spec_free(nested);
    return status;
}

static mlb_status cross_pipelines(mlb_pipelines *pipelines, mlb_context *context,
                                  const char *const *options)
{
    const char *const *models =
        mlb_options_repeated(options, "model", 0) ? options : default_models;
    const char *const *resamplers =
        mlb_options_repeated(options, "resample", 0) ? options : default_resamplers;
    const char *model = NULL, *resampler = NULL;
    for (int32_t m = 0; (model = mlb_options_repeated(models, "model", m)); m++) {
        MLB_CHECK(add_pipeline(pipelines, context, model, NULL));
        for (int32_t r = 0; (resampler = mlb_options_repeated(resamplers, "resample", r)); r++)
            MLB_CHECK(add_pipeline(pipelines, context, model, resampler));
    }
    return MLB_OK;
}

static mlb_status begin_pipeline_row(const mlb_experiment *experiment, int32_t dataset,
                                     int32_t pipeline, mlb_report_builder *report)
{
    mlb_report_begin_row(report);
    mlb_report_text(report, "dataset", experiment->names[dataset]);
    return mlb_report_spec(report, "pipeline", experiment->pipelines.specs[pipeline], false);
}

static mlb_status report_folds(const mlb_experiment *experiment, int32_t dataset,
                               mlb_report_builder *report)
{
    for (int32_t p = 0; p < experiment->pipelines.count; p++) {
        mlb_fold_metrics all = mlb_experiment_metrics(experiment, dataset, p);
        for (int32_t f = 0; f < all.count; f++) {
            mlb_fold_metrics one = {all.folds + f, 1, 1, all.labels};
            MLB_CHECK(begin_pipeline_row(experiment, dataset, p, report));
            mlb_report_integer(report, "repeat", f / experiment->plan.parts + 1);
            mlb_report_integer(report, "fold", f % experiment->plan.parts + 1);
            mlb_report_metric_means(report, one);
            mlb_report_integer(report, "absent_labels", mlb_fold_metrics_absent_labels(one));
        }
    }
    return MLB_OK;
}

typedef struct {
    double loss;
    int32_t pipeline;
} standing;

static int compare_standings(const void *a, const void *b)
{
    const standing *x = a, *y = b;
    return x->loss != y->loss ? (x->loss > y->loss) - (x->loss < y->loss)
                              : x->pipeline - y->pipeline;
}

/* Best first. Equal pipelines share a rank, and one without a value comes last. */
static mlb_status report_ranking(const mlb_experiment *experiment, int32_t dataset,
                                 mlb_metric metric, mlb_report_builder *report)
{
    int32_t count = experiment->pipelines.count;
    mlb_status status = MLB_OK;
    standing *standings = NULL;
    MLB_TRY(MLB_ALLOCATE(report->context, standings, count));
    for (int32_t p = 0; p < count; p++) {
        double mean = mlb_fold_metrics_mean(mlb_experiment_metrics(experiment, dataset, p), metric);
        double loss = mlb_metric_is_loss(metric) ? mean : -mean;
        standings[p] = (standing){isnan(loss) ? INFINITY : loss, p};
    }
    qsort(standings, (size_t)count, sizeof *standings, compare_standings);
    for (int32_t place = 0, rank = 1; place < count; place++) {
        int32_t p = standings[place].pipeline;
        mlb_fold_metrics metrics = mlb_experiment_metrics(experiment, dataset, p);
        if (place > 0 && standings[place].loss != standings[place - 1].loss)
            rank = place + 1;
        MLB_TRY(begin_pipeline_row(experiment, dataset, p, report));
        mlb_report_integer(report, "rank", rank);
        mlb_report_metric_means(report, metrics);
        mlb_report_real(report, "metric_sd", mlb_fold_metrics_deviation(metrics, metric));
        mlb_report_integer(report, "absent_labels", mlb_fold_metrics_absent_labels(metrics));
        MLB_TRY(mlb_report_spec(report, "spec", experiment->pipelines.specs[p], true));
    }
cleanup:
    free(standings);
    return status;
}

static mlb_status check_datasets(const mlb_experiment *experiment, mlb_context *context)
{
    if (experiment->dataset_count < 1)
        return MLB_FAIL(context, MLB_ERROR_USAGE, "there is no data set to compare on; give one");
    for (int32_t d = 0; d < experiment->dataset_count; d++) {
        if (!experiment->datasets[d] || !experiment->names[d])
            return MLB_FAIL(context, MLB_ERROR_USAGE, "data set %d or its name is NULL; give both",
                            d);
        for (int32_t earlier = 0; earlier < d; earlier++)
            if (strcmp(experiment->names[earlier], experiment->names[d]) == 0)
                return MLB_FAIL(context, MLB_ERROR_USAGE,
                                "two data sets are named '%.200s'; give each only once",
                                experiment->names[d]);
    }
    return MLB_OK;
}

mlb_status mlb_compare(mlb_context *context, int32_t count, const mlb_dataset *const *datasets,
                       const char *const *names, const char *const *options, mlb_report **out)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_REQUIRE(context, datasets && names && out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_experiment experiment = {.dataset_count = count, .datasets = datasets, .names = names};
    mlb_report_builder report = mlb_report_begin(context);
    MLB_TRY(mlb_options_parse(context, options,
                              MLB_GROUPS(mlb_compare_options, MLB_EXPERIMENT_OPTIONS), &settings));
    MLB_TRY(check_datasets(&experiment, context));
    MLB_TRY(mlb_experiment_configure(&experiment, context, &settings));
    MLB_TRY(cross_pipelines(&experiment.pipelines, context, options));
    MLB_TRY(mlb_experiment_cross_validate(&experiment, context));

    mlb_metric metric = (mlb_metric)mlb_arguments_integer(&settings, "metric");
    mlb_report_begin_table(&report, "run");
    mlb_report_begin_row(&report);
    mlb_report_text(&report, "metric", mlb_metric_names[metric]);
    mlb_report_text(&report, "absent_score", mlb_absent_score_names[experiment.absent]);
    mlb_experiment_report_plan(&experiment, &settings, &report);
    mlb_report_begin_table(&report, "results");
    for (int32_t d = 0; d < count; d++)
        MLB_TRY(report_folds(&experiment, d, &report));
    mlb_report_begin_table(&report, "summary");
    for (int32_t d = 0; d < count; d++)
        MLB_TRY(report_ranking(&experiment, d, metric, &report));
cleanup:
    mlb_experiment_clear(&experiment);
    return mlb_report_finish(&report, status, out);
}
