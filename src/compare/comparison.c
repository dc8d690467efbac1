#include "compare/comparison.h"

#include "compare/effects.h"
#include "compare/leaderboard.h"
#include "compare/verdict.h"
#include "core/memory.h"
#include "jobs/failures.h"
#include "pipeline/registry.h"
#include "pipeline/stages.h"
#include "spec/options.h"

/* Tuning can cost five more fits, which a large grid should not get unasked. */
enum { MOST_ADDED_CONTROLS = 16 };

/* `*out` is NULL for a baseline, and for a classifier that refuses a tuned threshold. */
static mlb_status make_control(mlb_context *context, const mlb_spec *spec, bool tuned,
                               mlb_spec **out)
{
    mlb_spec *unresampled = NULL;
    *out = NULL;
    if (mlb_spec_is_baseline(spec))
        return MLB_OK;
    MLB_CHECK(mlb_spec_with(spec, context, &mlb_algorithms, "resample", NULL,
                            tuned ? &unresampled : out));
    mlb_status status =
        tuned ? mlb_spec_with(unresampled, context, &mlb_algorithms, "threshold", "f1", out)
              : MLB_OK;
    mlb_spec_free(unresampled);
    return status == MLB_ERROR_USAGE ? MLB_OK : status;
}

static mlb_status add_missing_controls(mlb_specs *pipelines, mlb_context *context)
{
    mlb_status status = MLB_OK;
    mlb_specs missing = {0};
    for (int32_t i = 0; i < 2 * pipelines->count && missing.count <= MOST_ADDED_CONTROLS; i++) {
        mlb_spec *control = NULL;
        if (mlb_spec_resampler(pipelines->items[i / 2]))
            MLB_TRY(make_control(context, pipelines->items[i / 2], i % 2, &control));
        if (control && mlb_specs_find(pipelines, control) < 0)
            MLB_TRY(mlb_specs_add(&missing, context, control));
        else
            mlb_spec_free(control);
    }
    for (int32_t t = 0; missing.count <= MOST_ADDED_CONTROLS && t < missing.count; t++)
        MLB_TRY(mlb_specs_add_copy(pipelines, context, missing.items[t]));
cleanup:
    mlb_specs_clear(&missing);
    return status;
}

static mlb_status find_control(const mlb_specs *pipelines, mlb_context *context, int32_t pipeline,
                               bool tuned, int32_t *out)
{
    mlb_spec *control = NULL;
    MLB_CHECK(make_control(context, pipelines->items[pipeline], tuned, &control));
    *out = control ? mlb_specs_find(pipelines, control) : -1;
    mlb_spec_free(control);
    return MLB_OK;
}

static int plainness(const mlb_spec *spec)
{
    if (!mlb_arguments_get(&spec->arguments, "threshold")->given)
        return 2;
    return mlb_arguments_integer(&spec->arguments, "threshold") == MLB_NO_CHOICE &&
           mlb_arguments_real(&spec->arguments, "threshold") == 0.5;
}

/* Of a model's untuned thresholds, the control is the default, or else 0.5, or else the first. */
static void choose_plain_controls(mlb_controls *controls, const mlb_specs *pipelines)
{
    for (int32_t p = 0; p < pipelines->count; p++) {
        if (controls[p].unresampled != p || controls[p].tuned < 0 || controls[p].tuned == p)
            continue;
        int32_t *plain = &controls[controls[p].tuned].plain;
        if (*plain < 0 || plainness(pipelines->items[p]) > plainness(pipelines->items[*plain]))
            *plain = p;
    }
}

static mlb_status add_references(mlb_comparison_state *self, mlb_context *context,
                                 mlb_specs *pipelines)
{
    pipelines->spare = MLB_BASELINE_COUNT + MOST_ADDED_CONTROLS;
    for (int32_t b = 0; b < MLB_BASELINE_COUNT; b++) {
        mlb_spec *spec = NULL;
        MLB_CHECK(
            mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, mlb_baseline_specs[b], &spec));
        int32_t place = mlb_specs_find(pipelines, spec);
        self->baselines[b] = place < 0 ? pipelines->count : place;
        MLB_CHECK(mlb_specs_add(pipelines, context, spec));
    }
    MLB_CHECK(add_missing_controls(pipelines, context));
    MLB_CHECK(MLB_ALLOCATE(context, self->controls, pipelines->count));
    for (int32_t p = 0; p < pipelines->count; p++) {
        MLB_CHECK(find_control(pipelines, context, p, false, &self->controls[p].unresampled));
        MLB_CHECK(find_control(pipelines, context, p, true, &self->controls[p].tuned));
        self->controls[p].plain = -1;
    }
    choose_plain_controls(self->controls, pipelines);
    return MLB_OK;
}

static mlb_status design(mlb_job *job, mlb_context *context, int32_t count,
                         const mlb_dataset *const *datasets, const char *const *names)
{
    mlb_comparison_state *self = job->state;
    mlb_experiment protocol = {0};
    MLB_CHECK(mlb_portfolio(context, mlb_job_options(job), count, datasets, &self->candidates));
    if (mlb_searches_greedily(&job->settings))
        MLB_CHECK(mlb_greedy_policy(&job->policy, context, &self->candidates,
                                    mlb_metric_option(&job->settings), &job->pipelines));
    else
        for (int32_t c = 0; c < self->candidates.count; c++)
            MLB_CHECK(mlb_specs_add_copy(&job->pipelines, context, self->candidates.items[c]));
    self->ranked = job->pipelines.count;
    MLB_CHECK(add_references(self, context, &job->pipelines));
    MLB_CHECK(mlb_experiment_configure(&protocol, context, &job->settings));
    return mlb_job_add_datasets(job, context, count, datasets, names, protocol);
}

static int32_t winner(const mlb_job *job, int64_t dataset)
{
    return mlb_dataset_results_of(job, dataset).winner;
}

static void report_run(const mlb_job *job, mlb_report_builder *report)
{
    const mlb_experiment *protocol = &job->cases->experiment;
    mlb_report_text(report, "metric", mlb_metric_names[mlb_metric_option(&job->settings)]);
    mlb_report_text(report, "absent_score", mlb_absent_score_names[protocol->absent]);
    mlb_experiment_report_plan(protocol, &job->settings, report);
}

static mlb_status report_comparison(const mlb_job *job, mlb_report_builder *report)
{
    const mlb_comparison_state *self = job->state;
    for (int64_t d = 0; d < job->case_count; d++)
        MLB_CHECK(mlb_case_require_any(&job->cases[d], report->context, self->ranked));
    MLB_CHECK(mlb_report_leaderboard(job, report));
    MLB_CHECK(mlb_report_effects(job, report));
    return mlb_report_verdicts(job, report);
}

static void clear(void *state)
{
    mlb_comparison_state *self = state;
    mlb_specs_clear(&self->candidates);
    free(self->controls);
}

const mlb_job_kind mlb_comparison = {
    .name = "compare",
    .options = MLB_GROUPS(mlb_compare_options, mlb_selection_options, MLB_EXPERIMENT_OPTIONS),
    .takes_data = true,
    .state_size = sizeof(mlb_comparison_state),
    .design = design,
    .report_run = report_run,
    .report = report_comparison,
    .winner = winner,
    .clear = clear,
};
