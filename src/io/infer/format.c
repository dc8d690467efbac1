#include "io/infer/format.h"

#include "core/memory.h"

bool mlb_reader_option_names(const mlb_reader *self, const char *option, const char *name)
{
    const char *list = mlb_arguments_get(&self->settings, option)->text;
    size_t length = strlen(name);
    for (const char *at = list; at && length && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ','))
            return true;
    return false;
}

mlb_status mlb_reader_count_row(mlb_reader *self, int64_t line)
{
    self->rows++;
    MLB_CHECK(MLB_RESERVE(self->source.context, self->lines.items, self->lines.capacity,
                          self->lines.count + 1));
    self->lines.items[self->lines.count++] = line;
    return MLB_OK;
}

void mlb_label_hints_clear(mlb_label_hints *self)
{
    mlb_names_clear(&self->inputs);
    mlb_names_clear(&self->outputs);
    mlb_names_clear(&self->texts);
    mlb_names_clear(&self->dates);
    free(self->two_valued);
}
