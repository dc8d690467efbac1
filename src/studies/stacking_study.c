/* The experiment of Pakrashi and Mac Namee (2017): each classifier's best mean macro-F1 over its
 * grid, on unstratified folds, with 1 for a label that has no true and no predicted positives. */
#include "core/memory.h"
#include "jobs/failures.h"
#include "measures/describe.h"
#include "spec/options.h"
#include "stats/rank.h"
#include "studies/stacking_models.h"
#include "studies/study.h"

enum { AS_PUBLISHED, ABSENT_ZERO, CONVENTIONS };

typedef struct {
    mlb_report_builder *report;
    const mlb_case *datasets;
    int32_t dataset_count;
    mlb_specs pipelines;
} study;

/* NaN for a pipeline that failed. */
static double score_of(const study *self, int32_t dataset, int32_t pipeline, int convention)
{
    const mlb_experiment *experiment = &self->datasets[dataset].experiment;
    double published = mlb_experiment_mean(experiment, pipeline, MLB_MACRO_F1), sum = 0;
    if (convention == AS_PUBLISHED || isnan(published))
        return published;
    mlb_fold_metrics metrics = mlb_experiment_metrics(experiment, pipeline);
    for (int32_t f = 0; f < metrics.count; f++)
        for (int32_t l = 0; l < metrics.labels; l++)
            sum += metrics.folds[f].per_label[l].positives
                       ? metrics.folds[f].per_label[l].values[MLB_F1]
                       : 0;
    return sum / metrics.count / metrics.labels;
}

/* The first on a tie; -1 if the model was not run. */
static int32_t best_of(const study *self, int32_t dataset, mlb_stacking_model model, int convention)
{
    int32_t best = -1;
    double highest = NAN;
    for (int32_t p = 0; p < self->pipelines.count; p++) {
        if (mlb_stacking_model_of(self->pipelines.items[p]) != model)
            continue;
        double score = score_of(self, dataset, p, convention);
        if (isnan(highest) || score > highest) {
            highest = score;
            best = p;
        }
    }
    return best;
}

static void begin_row(const study *self, int32_t dataset)
{
    mlb_report_begin_row(self->report);
    mlb_report_text(self->report, "dataset", self->datasets[dataset].name);
}

static void report_table(const study *self, const char *name, int convention)
{
    mlb_report_begin_table(self->report, name);
    for (int32_t d = 0; d < self->dataset_count; d++) {
        begin_row(self, d);
        for (mlb_stacking_model model = 0; model < MLB_STACKING_MODEL_COUNT; model++) {
            int32_t best = best_of(self, d, model, convention);
            if (best >= 0)
                mlb_report_real(self->report, mlb_stacking_heading(model),
                                score_of(self, d, best, convention));
        }
    }
}

static mlb_status report_grid(const study *self)
{
    mlb_report_begin_table(self->report, "grid");
    for (int32_t d = 0; d < self->dataset_count; d++) {
        for (int32_t p = 0; p < self->pipelines.count; p++) {
            begin_row(self, d);
            mlb_report_text(self->report, "model",
                            mlb_stacking_heading(mlb_stacking_model_of(self->pipelines.items[p])));
            MLB_CHECK(mlb_report_spec(self->report, "pipeline", self->pipelines.items[p], false));
            mlb_report_real(self->report, "macro_f1", score_of(self, d, p, AS_PUBLISHED));
            mlb_report_real(self->report, "macro_f1_absent_0", score_of(self, d, p, ABSENT_ZERO));
        }
    }
    return MLB_OK;
}

static int32_t argument_of(const study *self, int32_t pipeline, const char *name)
{
    return mlb_arguments_integer(&self->pipelines.items[pipeline]->arguments, name);
}

/* MLkNN against k, and the greedy search: the second layer against k2, on MLkNN's best k. */
static void report_figures(const study *self)
{
    mlb_report_builder *report = self->report;
    mlb_report_begin_table(report, "figure2");
    for (int32_t d = 0; d < self->dataset_count; d++) {
        for (int32_t p = 0; p < self->pipelines.count; p++) {
            if (mlb_stacking_model_of(self->pipelines.items[p]) != MLB_MLKNN)
                continue;
            begin_row(self, d);
            mlb_report_integer(report, "k", argument_of(self, p, "k"));
            mlb_report_real(report, "macro_f1", score_of(self, d, p, AS_PUBLISHED));
        }
    }
    mlb_report_begin_table(report, "figure3");
    for (int32_t d = 0; d < self->dataset_count; d++) {
        int32_t best = best_of(self, d, MLB_MLKNN, AS_PUBLISHED);
        for (int32_t p = 0; best >= 0 && p < self->pipelines.count; p++) {
            if (mlb_stacking_model_of(self->pipelines.items[p]) != MLB_STACKED ||
                argument_of(self, p, "k1") != argument_of(self, best, "k"))
                continue;
            begin_row(self, d);
            mlb_report_integer(report, "k1", argument_of(self, p, "k1"));
            mlb_report_integer(report, "k2", argument_of(self, p, "k2"));
            mlb_report_real(report, "macro_f1", score_of(self, d, p, AS_PUBLISHED));
            mlb_report_real(report, "mlknn_macro_f1", score_of(self, d, best, AS_PUBLISHED));
        }
    }
}

static bool is_scored_everywhere(const study *self, mlb_stacking_model model)
{
    for (int32_t d = 0; d < self->dataset_count; d++) {
        int32_t best = best_of(self, d, model, AS_PUBLISHED);
        if (best < 0 || isnan(score_of(self, d, best, AS_PUBLISHED)))
            return false;
    }
    return true;
}

/* Among the paper's own models, so that the figures can be set beside its Table 3. */
static mlb_status report_ranks(const study *self)
{
    const char *headings[MLB_STACKED_LOO];
    mlb_stacking_model present[MLB_STACKED_LOO];
    mlb_rank_input input = {.datasets = self->dataset_count, .names = headings, .alpha = 0.05};
    for (mlb_stacking_model model = 0; model < MLB_STACKED_LOO; model++) {
        present[input.methods] = model;
        headings[input.methods] = mlb_stacking_heading(model);
        input.methods += is_scored_everywhere(self, model);
    }
    if (input.methods < 2 || input.datasets < 2)
        return MLB_OK;
    double *scores = NULL;
    MLB_CHECK(MLB_ALLOCATE(self->report->context, scores, (int64_t)input.datasets * input.methods));
    for (int32_t d = 0; d < input.datasets; d++)
        for (int32_t m = 0; m < input.methods; m++)
            scores[d * input.methods + m] =
                score_of(self, d, best_of(self, d, present[m], AS_PUBLISHED), AS_PUBLISHED);
    input.scores = scores;
    mlb_status status = mlb_report_rank_tests(self->report, input);
    free(scores);
    return status;
}

static mlb_status report_study(const mlb_job *job, mlb_report_builder *report)
{
    study self = {report, job->cases, (int32_t)job->case_count, job->pipelines};
    mlb_report_begin_table(report, "datasets");
    for (int32_t d = 0; d < self.dataset_count; d++) {
        MLB_CHECK(mlb_case_require_any(&job->cases[d], report->context, job->pipelines.count));
        begin_row(&self, d);
        MLB_CHECK(mlb_report_measures(report, job->cases[d].experiment.data));
    }
    report_table(&self, "table", AS_PUBLISHED);
    report_table(&self, "table_absent_0", ABSENT_ZERO);
    report_figures(&self);
    MLB_CHECK(report_grid(&self));
    return report_ranks(&self);
}

static void report_run(const mlb_job *job, mlb_report_builder *report)
{
    mlb_experiment_report_plan(&job->cases->experiment, &job->settings, report);
}

static mlb_status design(mlb_job *job, mlb_context *context, int32_t count,
                         const mlb_dataset *const *datasets, const char *const *names)
{
    mlb_experiment protocol = {.absent = MLB_ABSENT_ONE,
                               .skip_ranking = true,
                               .stream = mlb_options_stream(&job->settings)};
    MLB_CHECK(mlb_experiment_read_folds(&protocol, context, &job->settings));
    MLB_CHECK(mlb_stacking_pipelines(context, mlb_job_options(job), &job->pipelines));
    return mlb_job_add_datasets(job, context, count, datasets, names, protocol);
}

const mlb_job_kind mlb_stacking_study = {
    .name = "stacking",
    .options = MLB_GROUPS(mlb_study_options, mlb_fold_options, mlb_seed_options),
    .takes_data = true,
    .design = design,
    .report_run = report_run,
    .report = report_study,
};
