#include "io/infer/format.h"

#include "core/memory.h"

mlb_status mlb_reader_count_row(mlb_reader *self, int64_t line)
{
    self->rows++;
    if (!self->tag_column || self->skips_labels)
        return MLB_OK;
    MLB_CHECK(
        MLB_RESERVE(self->source.context, self->lines.items, self->lines.capacity, self->rows));
    self->lines.items[self->lines.count++] = line;
    return MLB_OK;
}

void mlb_label_hints_clear(mlb_label_hints *self)
{
    mlb_names_clear(&self->inputs);
    mlb_names_clear(&self->outputs);
    free(self->two_valued);
}
