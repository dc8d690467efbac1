/* Sandrock and Steel (2017). Label l is on if a standard normal z_l is at most the normal quantile
 * of its density; correlation comes from labels that share their normal. Relevant features are
 * c A y plus equally correlated standard normal noise; the others are independent noise. */
#include "core/memory.h"
#include "core/progress.h"
#include "core/report.h"
#include "data/dataset.h"
#include "simulate/design.h"
#include "spec/options.h"

/* Works on u = Phi(z), which is uniform: z <= quantile(p) is u <= p, and -z is 1 - u. */
static int32_t draw_labels(const mlb_design *design, mlb_random *random, int32_t *labels)
{
    double shared = mlb_random_uniform(random), previous = 0;
    double link = design->rho >= 0 ? sqrt(design->rho) : -design->rho;
    int32_t count = 0;
    for (int32_t l = 0; l < design->labels; l++) {
        bool linked = mlb_random_uniform(random) < link;
        double u = mlb_random_uniform(random);
        if (linked && design->rho >= 0)
            u = shared;
        else if (linked && l > 0)
            u = 1 - previous;
        if (u <= design->densities[l])
            labels[count++] = l;
        previous = u;
    }
    return count;
}

/* For independent e with mean m, sqrt(1 - r) (e - m) + sqrt(1 + (d - 1) r) m has variance 1 and
 * every correlation r, negative ones included. */
static void draw_features(const mlb_design *design, mlb_labelset labels, mlb_random *random,
                          double *features)
{
    double r = design->feature_correlation, mean = 0;
    for (int32_t f = 0; f < design->relevant + design->noise; f++)
        features[f] = mlb_random_normal(random);
    for (int32_t f = 0; f < design->relevant; f++)
        mean += features[f] / design->relevant;
    double common = sqrt(1 + (design->relevant - 1) * r) * mean;
    for (int64_t f = 0; f < design->relevant; f++) {
        int32_t moved_by = 0;
        for (int32_t i = 0; i < labels.count; i++)
            moved_by += design->relevance[f * design->labels + labels.items[i]];
        features[f] = design->effect * moved_by + sqrt(1 - r) * (features[f] - mean) + common;
    }
}

static mlb_status generate(mlb_context *context, const mlb_design *design, mlb_stream stream,
                           mlb_dataset **out)
{
    int32_t width = design->relevant + design->noise;
    mlb_status status = MLB_OK;
    mlb_schema *schema = NULL;
    mlb_progress progress = {0};
    double *features = NULL;
    int32_t *labels = NULL;
    MLB_TRY(MLB_ALLOCATE(context, features, width));
    MLB_TRY(MLB_ALLOCATE(context, labels, design->labels));
    MLB_TRY(mlb_schema_create_numbered(context, width, design->labels, &schema));
    MLB_TRY(mlb_copy_text(context, "simulated", &schema->relation));
    MLB_TRY(mlb_dataset_begin(context, schema, false, design->rows, out));
    mlb_progress_begin(&progress, context, "Simulating", design->rows);
    for (int32_t row = 0; row < design->rows; row++) {
        mlb_random random = mlb_stream_open(stream, "row", row);
        mlb_labelset set = {draw_labels(design, &random, labels), labels};
        draw_features(design, set, &random, features);
        MLB_TRY(mlb_dataset_append(*out, context, (mlb_row){width, NULL, features}, set));
        mlb_progress_advance(&progress, 1);
    }
cleanup:
    mlb_progress_end(&progress);
    mlb_schema_release(schema);
    free(features);
    free(labels);
    return status;
}

static mlb_status report_design(mlb_context *context, const mlb_design *design,
                                const mlb_dataset *data, mlb_report **out)
{
    int32_t *positives = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, positives, design->labels));
    mlb_labels_count(&data->labels, positives);
    mlb_report_builder report = mlb_report_begin(context);
    mlb_report_begin_table(&report, "summary");
    mlb_report_begin_row(&report);
    mlb_report_integer(&report, "rows", design->rows);
    mlb_report_integer(&report, "labels", design->labels);
    mlb_report_integer(&report, "relevant_features", design->relevant);
    mlb_report_integer(&report, "noise_features", design->noise);
    mlb_report_real(&report, "effect", design->effect);
    mlb_report_real(&report, "expected_signal", design->expected_signal);
    mlb_report_real(&report, "expected_label_correlation", design->expected_correlation);
    mlb_report_begin_table(&report, "per_label");
    for (int32_t l = 0; l < design->labels; l++) {
        int32_t moves = 0;
        for (int64_t f = 0; f < design->relevant; f++)
            moves += design->relevance[f * design->labels + l];
        mlb_report_begin_row(&report);
        mlb_report_text(&report, "name", mlb_dataset_label_name(data, l));
        mlb_report_integer(&report, "count", positives[l]);
        mlb_report_real(&report, "density", (double)positives[l] / design->rows);
        mlb_report_real(&report, "expected_density", design->densities[l]);
        mlb_report_integer(&report, "relevant_features", moves);
    }
    free(positives);
    return mlb_report_finish(&report, MLB_OK, out);
}

mlb_status mlb_dataset_simulate(mlb_context *context, const char *const *options, mlb_dataset **out,
                                mlb_report **design)
{
    MLB_CLEAR_OUTPUT(out);
    MLB_CLEAR_OUTPUT(design);
    MLB_REQUIRE(context, out);
    mlb_status status = MLB_OK;
    mlb_arguments settings;
    mlb_design plan = {0};
    mlb_dataset *data = NULL;
    MLB_TRY(mlb_options_parse(context, options, MLB_GROUPS(mlb_simulate_options, mlb_seed_options),
                              &settings));
    MLB_TRY(mlb_design_make(&plan, context, &settings));
    MLB_TRY(generate(context, &plan, mlb_options_stream(&settings), &data));
    if (design)
        MLB_TRY(report_design(context, &plan, data, design));
cleanup:
    mlb_design_clear(&plan);
    return mlb_dataset_finish(data, status, out);
}
