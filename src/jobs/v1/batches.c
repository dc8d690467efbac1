#include "jobs/v1/batches.h"

#include "core/memory.h"
#include "jobs/keys.h"
#include "jobs/v1/text.h"
#include "pipeline/registry.h"
#include "spec/canonical.h"

uint64_t mlb_v1_key(const mlb_experiment *experiment, uint64_t data_fingerprint, int32_t fold,
                    const mlb_v1_batch *batch)
{
    const uint64_t parts[] = {data_fingerprint,
                              experiment->stream.key,
                              (uint64_t)experiment->plan.parts,
                              experiment->plan.stratified,
                              experiment->absent,
                              experiment->skip_ranking,
                              (uint64_t)fold,
                              batch->fingerprint};
    uint64_t key = 0;
    for (int32_t i = 0; i < MLB_COUNT(parts); i++)
        key = mlb_hash_add(key, parts[i]);
    return key;
}

/* Pipelines were ordered by these fields. Each SAME_ one is the first pipeline that has as much in
 * common with this one. */
enum { DEFERRED, SAME_RESAMPLER, SAME_FIRST_LAYER, SAME_FIT, PLACE, FIELDS };

typedef struct {
    const mlb_spec *spec;
    int32_t order[FIELDS];
    uint64_t shared[FIELDS]; /* hashes of what is in common */
    uint64_t given;          /* the hash of its text */
} entry;

static mlb_status hash_spec(const mlb_spec *spec, mlb_context *context, const char *const *all_but,
                            uint64_t *out)
{
    mlb_string text = {0};
    mlb_status status = mlb_v1_format(spec, context, all_but, &text);
    if (status == MLB_OK)
        *out = mlb_hash_text(text.bytes);
    free(text.bytes);
    return status;
}

static mlb_status describe(entry *entries, int32_t place, mlb_context *context)
{
    static const char *const decisions[] = {"at_least_one", "threshold", NULL},
                             *const second_layer[] = {"at_least_one", "threshold", "k2", NULL},
                             *const ensembles[] = {"ebr", "ecc", NULL}, *const nothing[] = {NULL};
    entry *self = &entries[place];
    const mlb_spec *spec = self->spec;
    bool fits_at_least_one = mlb_name_is_among(spec->descriptor->name, ensembles);
    MLB_CHECK(hash_spec(spec, context, NULL, &self->given));
    MLB_CHECK(hash_spec(mlb_arguments_get(&spec->arguments, "resample")->spec, context, nothing,
                        &self->shared[SAME_RESAMPLER]));
    MLB_CHECK(hash_spec(spec, context, second_layer + fits_at_least_one,
                        &self->shared[SAME_FIRST_LAYER]));
    MLB_CHECK(hash_spec(spec, context, decisions + fits_at_least_one, &self->shared[SAME_FIT]));
    for (int32_t field = SAME_RESAMPLER, first = 0; field <= SAME_FIT; field++) {
        while (entries[first].shared[field] != self->shared[field])
            first++;
        self->order[field] = first;
    }
    self->order[PLACE] = place;
    return MLB_OK;
}

static int compare_entries(const void *a, const void *b)
{
    const entry *x = a, *y = b;
    int field = 0;
    while (field < PLACE && x->order[field] == y->order[field])
        field++;
    return x->order[field] - y->order[field];
}

static bool same_batch(const entry *a, const entry *b)
{
    int field = a->order[DEFERRED] ? SAME_FIRST_LAYER : SAME_RESAMPLER;
    return a->order[DEFERRED] == b->order[DEFERRED] && a->order[field] == b->order[field];
}

/* Reading the text back gives parameters that were added since the values that they had then. */
static mlb_status add_canonical(mlb_texts *specs, mlb_context *context, const mlb_spec *spec)
{
    mlb_status status = MLB_OK;
    mlb_string text = {0};
    mlb_spec *stored = NULL;
    MLB_TRY(mlb_v1_format(spec, context, NULL, &text));
    MLB_TRY(mlb_spec_parse_stored(context, &mlb_algorithms, MLB_CLASSIFIER, text.bytes, &stored));
    text.length = 0;
    MLB_TRY(mlb_spec_canonical(stored, context, NULL, &text));
    mlb_reset_revisions(text.bytes);
    MLB_TRY(mlb_texts_append(specs, context, text.bytes));
cleanup:
    mlb_spec_free(stored);
    free(text.bytes);
    return status;
}

static mlb_status add_batch(mlb_v1_batches *self, mlb_context *context, const entry *entries,
                            int32_t count)
{
    uint64_t fingerprint = 0;
    for (int32_t e = 0; e < count; e++)
        fingerprint = mlb_hash_add(fingerprint, entries[e].given);
    for (int64_t b = 0; b < self->count; b++)
        if (self->items[b].fingerprint == fingerprint)
            return MLB_OK;
    MLB_CHECK(MLB_RESERVE(context, self->items, self->capacity, self->count + 1));
    mlb_v1_batch *batch = &self->items[self->count++];
    *batch = (mlb_v1_batch){.fingerprint = fingerprint};
    for (int32_t e = 0; e < count; e++)
        MLB_CHECK(add_canonical(&batch->specs, context, entries[e].spec));
    return MLB_OK;
}

mlb_status mlb_v1_batches_add(mlb_v1_batches *self, mlb_context *context,
                              const mlb_specs *pipelines, int32_t first_deferred,
                              int32_t end_deferred)
{
    mlb_status status = MLB_OK;
    entry *entries = NULL;
    int32_t count = 0;
    MLB_TRY(MLB_ALLOCATE(context, entries, pipelines->count));
    for (int32_t p = 0; p < pipelines->count; p++) {
        if (!mlb_v1_knows(pipelines->items[p]))
            continue;
        entries[count].spec = pipelines->items[p];
        entries[count].order[DEFERRED] = p >= first_deferred && p < end_deferred;
        MLB_TRY(describe(entries, count++, context));
    }
    qsort(entries, (size_t)count, sizeof *entries, compare_entries);
    for (int32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && same_batch(&entries[first], &entries[end]))
            end++;
        MLB_TRY(add_batch(self, context, entries + first, end - first));
    }
cleanup:
    free(entries);
    return status;
}

enum { DENSE = 1, SPARSE = 2, SIZE_CLASSES = 4 };

static const struct {
    const char *opening, *plain_threshold;
    int largest_size, layouts;
} default_models[] = {
    {"mlknn(", "", 2, DENSE | SPARSE},
    {"br(", "", 1, DENSE | SPARSE},
    {"br(base=svm(c=2,scale=range),", "", 0, DENSE},
    {"br(base=logistic,", "", 3, DENSE},
    {"br(base=logistic(balanced=true),", "", 3, SPARSE},
    {"ecc(rows=0.5,vote=soft,", "threshold=0.5,", 0, DENSE | SPARSE},
};

static mlb_status add_default(mlb_specs *out, mlb_context *context, const char *opening,
                              const char *threshold, const char *resample)
{
    mlb_string text = {0};
    mlb_status status = mlb_string_format(&text, context, "%s%s%s)", opening, threshold, resample);
    if (status == MLB_OK)
        status = mlb_specs_expand(out, context, &mlb_algorithms, MLB_CLASSIFIER, text.bytes);
    free(text.bytes);
    return status;
}

/* `resample` is that argument as text, or empty. */
static mlb_status add_default_batch(mlb_v1_batches *self, mlb_context *context, int size,
                                    int layout, const char *resample)
{
    mlb_status status = MLB_OK;
    mlb_specs pipelines = {0};
    if (!*resample)
        MLB_TRY(add_default(&pipelines, context, "baseline(rule=[commonest,all_on]", "", ""));
    for (int32_t m = 0; m < MLB_COUNT(default_models); m++) {
        if (size > default_models[m].largest_size || !(layout & default_models[m].layouts))
            continue;
        const char *opening = default_models[m].opening;
        MLB_TRY(
            add_default(&pipelines, context, opening, default_models[m].plain_threshold, resample));
        MLB_TRY(add_default(&pipelines, context, opening, "threshold=f1,", resample));
    }
    MLB_TRY(mlb_v1_batches_add(self, context, &pipelines, 0, 0));
cleanup:
    mlb_specs_clear(&pipelines);
    return status;
}

static mlb_status add_for_all_data(mlb_v1_batches *self, mlb_context *context, const char *resample)
{
    for (int size = 0; size < SIZE_CLASSES; size++)
        for (int layout = DENSE; layout <= SPARSE; layout++)
            MLB_CHECK(add_default_batch(self, context, size, layout, resample));
    return MLB_OK;
}

mlb_status mlb_v1_batches_add_defaults(mlb_v1_batches *self, mlb_context *context,
                                       const mlb_spec *resampler)
{
    static const char *const defaults[] = {"", "resample=ml_ros", "resample=mlsol",
                                           "resample=mlsmote", "resample=remedial"};
    mlb_status status = MLB_OK;
    mlb_string text = {0};
    for (int32_t r = 0; !resampler && r < MLB_COUNT(defaults); r++)
        MLB_TRY(add_for_all_data(self, context, defaults[r]));
    if (resampler && mlb_v1_knows(resampler)) {
        MLB_TRY(mlb_string_format(&text, context, "resample="));
        MLB_TRY(mlb_v1_format(resampler, context, NULL, &text));
        MLB_TRY(add_for_all_data(self, context, text.bytes));
    }
cleanup:
    free(text.bytes);
    return status;
}

void mlb_v1_batches_clear(mlb_v1_batches *self)
{
    for (int64_t b = 0; b < self->count; b++)
        mlb_texts_clear(&self->items[b].specs);
    free(self->items);
    *self = (mlb_v1_batches){0};
}
