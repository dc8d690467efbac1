#include "spec/values.h"

#include <math.h>
#include <stdio.h>

#include "core/memory.h"
#include "core/number.h"

static mlb_status refuse_large_grid(mlb_context *context)
{
    return MLB_FAIL(context, MLB_ERROR_USAGE,
                    "the grid has more than %d points; use fewer values or larger steps",
                    MLB_MAX_GRID);
}

mlb_status mlb_values_add(mlb_values *self, mlb_context *context, mlb_argument value)
{
    mlb_status status = MLB_RESERVE(context, self->items, self->capacity, self->count + 1);
    if (self->count == MLB_MAX_GRID)
        status = refuse_large_grid(context);
    if (status == MLB_OK)
        self->items[self->count++] = value;
    else
        mlb_argument_clear(&value);
    return status;
}

mlb_status mlb_values_add_word(mlb_values *self, mlb_context *context,
                               const mlb_parameter *parameter, const char *word)
{
    mlb_argument value = {.parameter = parameter};
    MLB_CHECK(mlb_argument_parse(&value, context, word));
    return mlb_values_add(self, context, value);
}

mlb_status mlb_values_add_range(mlb_values *self, mlb_context *context,
                                const mlb_parameter *parameter, const char *range)
{
    char first_text[MLB_LONGEST_WORD + 1];
    snprintf(first_text, sizeof first_text, "%s", range);
    char *dots = strstr(first_text, ".."), *colon = dots ? strchr(dots, ':') : NULL;
    if (dots)
        *dots = '\0';
    if (colon)
        *colon = '\0';
    double first = 0, last = 0, step = 1;
    if (!dots || dots[2] == '.' || !mlb_parse_real(first_text, &first) ||
        !mlb_parse_real(dots + 2, &last) || (colon && !mlb_parse_real(colon + 1, &step)) ||
        !(step > 0 && first <= last) || isinf(step))
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "'%s' is not a range; write first..last or first..last:step, rising",
                        range);
    double steps = floor((last - first) / step + 1e-9);
    if (!(steps < MLB_MAX_GRID))
        return refuse_large_grid(context);
    for (int32_t i = 0; i <= steps; i++) /* rounded, so that 0.1 + 0.2 is 0.3 */
        MLB_CHECK(mlb_values_add_word(self, context, parameter,
                                      mlb_format_rounded(first + i * step, 14).text));
    return MLB_OK;
}

mlb_status mlb_values_add_all(mlb_values *self, mlb_context *context, mlb_values *from)
{
    for (int64_t i = 0; i < from->count; i++)
        MLB_CHECK(mlb_values_add(self, context, mlb_values_take(from, i)));
    from->count = 0;
    return MLB_OK;
}

mlb_argument mlb_values_take(mlb_values *self, int64_t index)
{
    mlb_argument value = self->items[index];
    self->items[index] = (mlb_argument){0};
    return value;
}

mlb_status mlb_values_multiply(mlb_values *specs, mlb_context *context, const mlb_values *values,
                               mlb_spec_change change)
{
    mlb_status status = MLB_OK;
    mlb_values factors = *specs;
    *specs = (mlb_values){0};
    for (int64_t s = 0; s < factors.count; s++) {
        MLB_TRY(mlb_check_cancelled(context));
        for (int64_t v = 0; v < values->count; v++) {
            mlb_argument point = {0};
            if (v + 1 < values->count)
                MLB_TRY(mlb_spec_copy(factors.items[s].spec, context, &point.spec));
            else
                point = mlb_values_take(&factors, s);
            MLB_TRY(mlb_values_add(specs, context, point));
            MLB_TRY(change(&specs->items[specs->count - 1].spec, context, &values->items[v]));
        }
    }
cleanup:
    mlb_values_clear(&factors);
    return status;
}

void mlb_values_clear(mlb_values *self)
{
    for (int64_t i = 0; i < self->count; i++)
        mlb_argument_clear(&self->items[i]);
    free(self->items);
    *self = (mlb_values){0};
}
