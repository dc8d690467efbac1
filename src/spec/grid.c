#include "spec/grid.h"

#include "core/memory.h"
#include "spec/options.h"
#include "spec/parse.h"

int32_t mlb_specs_find(const mlb_specs *self, const mlb_spec *wanted)
{
    for (int32_t p = 0; p < self->count; p++)
        if (mlb_spec_equal(self->items[p], wanted))
            return p;
    return -1;
}

mlb_status mlb_specs_add(mlb_specs *self, mlb_context *context, mlb_spec *spec)
{
    mlb_status status = MLB_RESERVE(context, self->items, self->capacity, (int64_t)self->count + 1);
    bool wanted = status == MLB_OK && (self->keeps_repeats || mlb_specs_find(self, spec) < 0);
    if (wanted && self->count == MLB_MAX_GRID + self->spare)
        status = MLB_FAIL(
            context, MLB_ERROR_USAGE,
            "there are more than %d pipelines in all; use smaller grids, or fewer resamplers",
            MLB_MAX_GRID);
    if (wanted && status == MLB_OK)
        self->items[self->count++] = spec;
    else
        mlb_spec_free(spec);
    return status;
}

mlb_status mlb_specs_add_copy(mlb_specs *self, mlb_context *context, const mlb_spec *spec)
{
    mlb_spec *copy = NULL;
    MLB_CHECK(mlb_spec_copy(spec, context, &copy));
    return mlb_specs_add(self, context, copy);
}

void mlb_specs_clear(mlb_specs *self)
{
    for (int32_t p = 0; p < self->count; p++)
        mlb_spec_free(self->items[p]);
    free(self->items);
    *self = (mlb_specs){0};
}

mlb_status mlb_specs_expand(mlb_specs *self, mlb_context *context, const mlb_registry *registry,
                            mlb_kind kind, const char *text)
{
    mlb_values points = {0};
    mlb_status status = mlb_grid_parse(context, registry, kind, text, &points);
    for (int64_t p = 0; status == MLB_OK && p < points.count; p++)
        status = mlb_specs_add(self, context, mlb_values_take(&points, p).spec);
    mlb_values_clear(&points);
    return status;
}

mlb_status mlb_specs_expand_option(mlb_specs *self, mlb_context *context,
                                   const mlb_registry *registry, mlb_kind kind,
                                   const char *const *options, const char *name)
{
    const char *text = NULL;
    for (int32_t i = 0; (text = mlb_options_repeated(options, name, i)); i++)
        MLB_CHECK(mlb_specs_expand(self, context, registry, kind, text));
    return MLB_OK;
}
