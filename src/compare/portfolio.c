#include "compare/portfolio.h"

#include "core/memory.h"
#include "pipeline/registry.h"

const mlb_parameter mlb_compare_options[] = {
    {.name = "model",
     .type = MLB_PARAMETER_TEXT,
     .repeats = true,
     .placeholder = "SPEC",
     .help = "a classifier, or a grid of them, to try (default: a portfolio that suits the data)"},
    {.name = "resample",
     .type = MLB_PARAMETER_TEXT,
     .repeats = true,
     .placeholder = "SPEC",
     .help = "a resampler to try beside none (default: up to four, by the data's size)"},
    {0},
};

const char *const mlb_baseline_specs[] = {"baseline(rule=commonest)", "baseline(rule=all_on)"};

/* The SVM's time grows with the square of the rows, and so does a neighbour search's, far more
 * slowly. */
typedef enum { SMALL, MEDIUM, LARGE, HUGE_DATA } size_class;
typedef enum { ANY, DENSE, SPARSE } layout;

typedef struct {
    const char *spec;
    size_class up_to;
    layout only;
    const char *plain_threshold; /* NULL if that is its default */
} member;

static const member default_models[] = {
    {"mlknn", LARGE, ANY, NULL},
    {"br", MEDIUM, ANY, NULL},
    {"br(base=svm(c=2,scale=range))", SMALL, DENSE, NULL},
    {"br(base=logistic)", HUGE_DATA, DENSE, NULL},
    {"br(base=logistic(balanced=true))", HUGE_DATA, SPARSE, NULL},
    {"ecc(rows=0.5,vote=soft)", SMALL, ANY, "0.5"},
};

static const member default_resamplers[] = {
    {"ml_ros", HUGE_DATA, ANY, NULL},
    {"mlsol", LARGE, ANY, NULL},
    {"mlsmote", SMALL, ANY, NULL},
    {"remedial", SMALL, ANY, NULL},
};

typedef struct {
    size_class size;
    layout layout;
    bool has_fractional_weights; /* which a lazy classifier refuses */
} traits;

/* Sparse means that at most a fifth of the cells are not 0, however they are stored. Text is
 * sparse too. */
static traits traits_of(int32_t count, const mlb_dataset *const *datasets)
{
    traits found = {SMALL, DENSE, false};
    for (int32_t d = 0; d < count; d++) {
        const mlb_matrix *features = &datasets[d]->features;
        double rows = features->rows, filled = 0;
        size_class size = rows > 100000  ? HUGE_DATA
                          : rows > 10000 ? LARGE
                          : rows > 3000 || rows * datasets[d]->targets.positives.count > 1e5
                              ? MEDIUM
                              : SMALL;
        for (int64_t cell = 0; cell < mlb_matrix_stored(features); cell++)
            filled += features->values[cell] != 0;
        const double *weights = datasets[d]->targets.weights;
        for (int32_t row = 0; weights && row < features->rows; row++)
            found.has_fractional_weights |= weights[row] != floor(weights[row]);
        found.size = MLB_MAX(found.size, size);
        bool sparse = datasets[d]->schema->has_text ||
                      (features->columns > 0 && filled <= rows * features->columns / 5);
        found.layout = sparse ? SPARSE : found.layout;
    }
    return found;
}

static bool suits(member candidate, traits data)
{
    bool refuses = data.has_fractional_weights && strcmp(candidate.spec, "mlknn") == 0;
    return !refuses && data.size <= candidate.up_to &&
           (candidate.only == ANY || candidate.only == data.layout);
}

static mlb_status add_with(mlb_specs *out, mlb_context *context, const mlb_spec *spec,
                           const char *name, const char *value)
{
    mlb_spec *changed = NULL;
    MLB_CHECK(mlb_spec_with(spec, context, &mlb_algorithms, name, value, &changed));
    return mlb_specs_add(out, context, changed);
}

static mlb_status add_plain_and_tuned(mlb_specs *out, mlb_context *context, member model)
{
    mlb_spec *spec = NULL;
    MLB_CHECK(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, model.spec, &spec));
    mlb_status status = add_with(out, context, spec, "threshold", model.plain_threshold);
    if (status == MLB_OK)
        status = add_with(out, context, spec, "threshold", "f1");
    mlb_spec_free(spec);
    return status;
}

/* A model that has its own resample argument stays as it is. */
static mlb_status cross(mlb_specs *out, mlb_context *context, const mlb_specs *models,
                        const mlb_specs *resamplers)
{
    mlb_status status = MLB_OK;
    mlb_string text = {0};
    for (int32_t m = 0; m < models->count; m++) {
        const mlb_spec *model = models->items[m];
        MLB_TRY(mlb_specs_add_copy(out, context, model));
        for (int32_t r = 0;
             r < resamplers->count && !mlb_arguments_get(&model->arguments, "resample")->given;
             r++) {
            text.length = 0;
            MLB_TRY(mlb_spec_format(resamplers->items[r], context, false, &text));
            MLB_TRY(add_with(out, context, model, "resample", text.bytes));
        }
    }
cleanup:
    free(text.bytes);
    return status;
}

mlb_status mlb_portfolio(mlb_context *context, const char *const *options, int32_t count,
                         const mlb_dataset *const *datasets, mlb_specs *out)
{
    mlb_status status = MLB_OK;
    mlb_specs models = {.keeps_repeats = true}, resamplers = {0};
    MLB_TRY(mlb_specs_expand_option(&models, context, &mlb_algorithms, MLB_CLASSIFIER, options,
                                    "model"));
    MLB_TRY(mlb_specs_expand_option(&resamplers, context, &mlb_algorithms, MLB_RESAMPLER, options,
                                    "resample"));
    bool own_models = models.count > 0, own_resamplers = resamplers.count > 0;
    /* Named models get the same two default resamplers on any data. */
    traits data = own_models ? (traits){LARGE, ANY, false} : traits_of(count, datasets);
    for (int32_t b = 0; !own_models && b < MLB_BASELINE_COUNT; b++)
        MLB_TRY(
            mlb_specs_expand(out, context, &mlb_algorithms, MLB_CLASSIFIER, mlb_baseline_specs[b]));
    for (int32_t m = 0; !own_models && m < MLB_COUNT(default_models); m++)
        if (suits(default_models[m], data))
            MLB_TRY(add_plain_and_tuned(&models, context, default_models[m]));
    for (int32_t r = 0; !own_resamplers && r < MLB_COUNT(default_resamplers); r++)
        if (suits(default_resamplers[r], data))
            MLB_TRY(mlb_specs_expand(&resamplers, context, &mlb_algorithms, MLB_RESAMPLER,
                                     default_resamplers[r].spec));
    MLB_TRY(cross(out, context, &models, &resamplers));
cleanup:
    mlb_specs_clear(&models);
    mlb_specs_clear(&resamplers);
    return status;
}
