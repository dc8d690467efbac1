/* A classifier chain: each label's model also sees the labels before it, the true ones in training
 * and the chain's own decisions in prediction. */
#include "classifiers/reduction/base_models.h"
#include "classifiers/reduction/ensemble.h"
#include "core/memory.h"
#include "core/number.h"

enum { ORDER_GIVEN, ORDER_RANDOM };
static const char *const order_names[] = {"given", "random", NULL};

/* By name or, failing that, by position from 0. */
static mlb_status find_label(mlb_context *context, const mlb_schema *schema, const char *item,
                             int32_t *out)
{
    const mlb_column *column = mlb_schema_find(schema, item);
    int32_t labels = schema->counts[MLB_LABEL];
    int64_t position = -1;
    if (column && column->role == MLB_LABEL)
        position = column->place;
    else if (!mlb_parse_integer(item, &position))
        position = -1;
    *out = (int32_t)position;
    if (position >= 0 && position < labels)
        return MLB_OK;
    mlb_suggestion suggestion = {.wrong = item};
    for (int32_t l = 0; l < labels; l++)
        mlb_suggestion_offer(&suggestion, mlb_schema_label_name(schema, l));
    return MLB_FAIL(context, MLB_ERROR_USAGE,
                    "order has '%.100s', which is neither a label nor a position from 0 to %d; %s",
                    item, labels - 1, mlb_suggestion_advice(&suggestion));
}

static mlb_status read_order(mlb_context *context, const mlb_schema *schema, const mlb_texts *list,
                             int32_t *chain)
{
    int32_t labels = schema->counts[MLB_LABEL];
    if (list->count != labels)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "order lists %lld labels, but the data has %d; list each once",
                        (long long)list->count, labels);
    for (int32_t place = 0; place < labels; place++) {
        MLB_CHECK(find_label(context, schema, mlb_texts_get(list, place), &chain[place]));
        for (int32_t earlier = 0; earlier < place; earlier++)
            if (chain[earlier] == chain[place])
                return MLB_FAIL(context, MLB_ERROR_USAGE,
                                "order lists '%.100s' twice; list each label once",
                                mlb_schema_label_name(schema, chain[place]));
    }
    return MLB_OK;
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_training *training)
{
    mlb_base_models *self = state;
    const mlb_argument *order = mlb_arguments_get(arguments, "order");
    int32_t labels = training->data->targets.positives.count;
    MLB_CHECK(mlb_base_models_begin(self, context, arguments, labels,
                                    mlb_model_per_label(1, labels, true)));
    int32_t *chain = self->members.items[0].chain;
    mlb_random random = mlb_stream_open(training->stream, "order", 0);
    for (int32_t place = 0; place < labels; place++)
        chain[place] = place;
    if (order->integer == ORDER_RANDOM)
        mlb_random_permutation(&random, chain, labels);
    else if (order->list)
        MLB_CHECK(read_order(context, training->data->schema, order->list, chain));
    mlb_problem_set problem_set = mlb_base_models_problem_set(self, training);
    return mlb_base_models_fit(self, context, arguments, &problem_set);
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_stored *stored)
{
    return mlb_base_models_serialize(
        state, archive, stored, mlb_model_per_label(1, stored->schema->counts[MLB_LABEL], true));
}

static const mlb_parameter parameters[] = {
    MLB_BASE_PARAMETER,
    {.name = "order",
     .type = MLB_PARAMETER_LIST,
     .default_value = "given",
     .choices = order_names,
     .help = "of the labels in the chain; a list has their names, or their positions from 0"},
    {0},
};

const mlb_classifier mlb_cc = {
    .descriptor = {.name = "cc",
                   .kind = MLB_CLASSIFIER,
                   .revision = 1,
                   .summary = "a classifier chain: each model also sees the earlier labels",
                   .citation = MLB_CHAINS_CITATION,
                   .parameters = parameters},
    .state_size = sizeof(mlb_base_models),
    .fit = fit,
    .score = mlb_base_models_score,
    .serialize = serialize,
    .clear = mlb_base_models_clear,
};
