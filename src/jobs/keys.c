#include "jobs/keys.h"

#include "core/memory.h"
#include "pipeline/thresholds.h"
#include "spec/canonical.h"

/* The number of repeats is left out, so that a further repeat adds only its own folds. */
uint64_t mlb_fold_key(const mlb_experiment *experiment, uint64_t data_fingerprint, int32_t fold)
{
    const uint64_t parts[] = {experiment->stream.key, (uint64_t)experiment->plan.parts,
                              experiment->plan.stratified, experiment->skip_ranking,
                              (uint64_t)fold};
    uint64_t key = data_fingerprint;
    for (int32_t i = 0; i < MLB_COUNT(parts); i++)
        key = mlb_hash_add(key, parts[i]);
    return key;
}

/* A label's name may hold "@2(" too, but then it is in quotes. */
void mlb_reset_revisions(char *spec)
{
    char *to = spec;
    bool quoted = false;
    for (const char *from = spec; *from;) {
        size_t digits = *from == '@' && !quoted ? strspn(from + 1, "0123456789") : 0;
        quoted ^= *from == '\'';
        *to++ = *from++;
        if (digits > 0 && from[digits] == '(') {
            *to++ = '1';
            from += digits;
        }
    }
    *to = '\0';
}

static mlb_status intern(mlb_names *names, mlb_context *context, const char *name, int32_t *place)
{
    *place = mlb_names_find(names, name);
    if (*place >= 0)
        return MLB_OK;
    *place = names->count;
    return mlb_names_add(names, context, name);
}

mlb_status mlb_spec_keys_init(mlb_spec_keys *self, mlb_context *context, const mlb_specs *pipelines)
{
    mlb_status status = MLB_OK;
    mlb_string text = {0};
    MLB_TRY(MLB_ALLOCATE(context, self->spec_of, pipelines->count));
    MLB_TRY(MLB_ALLOCATE(context, self->fit_of, pipelines->count));
    for (int32_t p = 0; p < pipelines->count; p++) {
        const mlb_spec *spec = pipelines->items[p];
        text.length = 0;
        MLB_TRY(mlb_spec_canonical(spec, context, mlb_decision_arguments(spec), &text));
        MLB_TRY(intern(&self->fits, context, text.bytes, &self->fit_of[p]));
        text.length = 0;
        MLB_TRY(mlb_spec_canonical(spec, context, NULL, &text));
        MLB_TRY(intern(&self->specs, context, text.bytes, &self->spec_of[p]));
        mlb_reset_revisions(text.bytes);
        if (self->unrevised.count < self->specs.count)
            MLB_TRY(mlb_names_add(&self->unrevised, context, text.bytes));
    }
    MLB_TRY(mlb_ragged_invert(context, pipelines->count, NULL, self->spec_of, self->specs.count,
                              &self->pipelines_of));
cleanup:
    free(text.bytes);
    return status;
}

mlb_index_list mlb_spec_keys_find(const mlb_spec_keys *self, const mlb_names *among,
                                  const char *spec)
{
    int32_t place = mlb_names_find(among, spec);
    return place < 0 ? (mlb_index_list){0} : mlb_ragged_list(&self->pipelines_of, place);
}

void mlb_spec_keys_clear(mlb_spec_keys *self)
{
    mlb_names_clear(&self->specs);
    mlb_names_clear(&self->unrevised);
    mlb_names_clear(&self->fits);
    mlb_ragged_clear(&self->pipelines_of);
    free(self->spec_of);
    free(self->fit_of);
}
