#include "validation/greedy.h"

#include "classifiers/knn/stacked_mlknn.h"
#include "core/memory.h"
#include "pipeline/registry.h"

/* Adds the mlknn that is a stacked spec's first layer, and gives its place. */
static mlb_status add_first_layer(mlb_specs *specs, mlb_context *context, const mlb_spec *stacked,
                                  int32_t *place)
{
    mlb_status status = MLB_OK;
    mlb_spec *from = NULL, *layer = NULL;
    MLB_TRY(mlb_spec_copy(stacked, context, &from));
    MLB_TRY(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, "mlknn", &layer));
    for (mlb_argument *to = layer->arguments.items;
         to < layer->arguments.items + layer->arguments.count; to++) {
        const mlb_parameter *parameter = to->parameter;
        bool is_k = strcmp(parameter->name, layer->descriptor->neighbors_parameter) == 0;
        mlb_argument *taken = (mlb_argument *)mlb_arguments_get(
            &from->arguments, is_k ? from->descriptor->neighbors_parameter : parameter->name);
        *to = *taken;
        to->parameter = parameter;
        taken->spec = NULL;
    }
    MLB_TRY(mlb_specs_add_copy(specs, context, layer));
    *place = mlb_specs_find(specs, layer);
cleanup:
    mlb_spec_free(from);
    mlb_spec_free(layer);
    return status;
}

mlb_status mlb_greedy_begin(mlb_greedy *self, mlb_context *context, const mlb_specs *candidates,
                            bool on, mlb_specs *first_round)
{
    *self = (mlb_greedy){.candidates = candidates, .on = on};
    MLB_CHECK(MLB_ALLOCATE(context, self->layer_of, candidates->count));
    MLB_CHECK(MLB_ALLOCATE(context, self->losses, candidates->count));
    for (int32_t c = 0; c < candidates->count; c++) {
        const mlb_spec *spec = candidates->items[c];
        MLB_CHECK(mlb_greedy_defers(self, c)
                      ? add_first_layer(first_round, context, spec, &self->layer_of[c])
                      : mlb_specs_add_copy(first_round, context, spec));
    }
    return MLB_OK;
}

bool mlb_greedy_defers(const mlb_greedy *self, int32_t candidate)
{
    return self->on &&
           self->candidates->items[candidate]->descriptor == &mlb_stacked_mlknn.descriptor;
}

void mlb_greedy_judge(mlb_greedy *self, const mlb_experiment *first_round, mlb_metric metric)
{
    for (int32_t c = 0; self->on && c < self->candidates->count; c++)
        self->losses[c] = mlb_experiment_loss(first_round, self->layer_of[c], metric);
}

bool mlb_greedy_wants(const mlb_greedy *self, int32_t candidate)
{
    const mlb_spec *spec = self->candidates->items[candidate];
    const char *const sizes[] = {"k1", "k2", NULL};
    const double *losses = self->losses;
    for (int32_t c = 0; c < self->candidates->count; c++) {
        bool better =
            losses[c] < losses[candidate] ||
            (losses[c] == losses[candidate] && self->layer_of[c] < self->layer_of[candidate]);
        if (better && mlb_spec_equal_but(self->candidates->items[c], spec, sizes))
            return false;
    }
    return true;
}

void mlb_greedy_clear(mlb_greedy *self)
{
    free(self->layer_of);
    free(self->losses);
}
