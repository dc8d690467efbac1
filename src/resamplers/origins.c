#include "resamplers/origins.h"

#include "core/memory.h"
#include "core/text.h"

mlb_status mlb_origins_append(mlb_origins *self, mlb_context *context, mlb_origin origin)
{
    MLB_CHECK(MLB_RESERVE(context, self->rows, self->capacity, (int64_t)self->count + 1));
    self->rows[self->count++] = origin;
    return MLB_OK;
}

/* Adds a parent to the last row, unless it has it already. */
static mlb_status add_parent(mlb_origins *self, mlb_context *context, int32_t parent)
{
    mlb_origin *row = &self->rows[self->count - 1];
    bool known = parent < 0 || parent == row->parent || parent == row->other;
    for (int32_t i = 0; i < row->more_count; i++)
        known |= self->more[row->more_start + i] == parent;
    if (known)
        return MLB_OK;
    MLB_CHECK(MLB_RESERVE(context, self->more, self->more_capacity, self->more_count + 1));
    self->more[self->more_count++] = parent;
    row->more_count++;
    return MLB_OK;
}

static mlb_status inherit(mlb_origins *self, mlb_context *context, const mlb_origins *earlier,
                          int32_t row)
{
    if (row < 0)
        return MLB_OK;
    mlb_origin from = earlier->rows[row];
    MLB_CHECK(add_parent(self, context, from.parent));
    MLB_CHECK(add_parent(self, context, from.other));
    for (int32_t i = 0; i < from.more_count; i++)
        MLB_CHECK(add_parent(self, context, earlier->more[from.more_start + i]));
    return MLB_OK;
}

mlb_status mlb_origins_compose(const mlb_origins *step, mlb_context *context,
                               const mlb_origins *earlier, mlb_origins *out)
{
    for (int32_t row = 0; row < step->count; row++) {
        mlb_origin last = step->rows[row], first = earlier->rows[last.parent];
        mlb_origin traced = {.kind = MLB_MAX(last.kind, first.kind),
                             .parent = first.parent,
                             .other =
                                 last.other < 0 ? first.other : earlier->rows[last.other].parent,
                             .more_start = out->more_count};
        MLB_CHECK(mlb_origins_append(out, context, traced));
        MLB_CHECK(inherit(out, context, earlier, last.parent));
        MLB_CHECK(inherit(out, context, earlier, last.other));
        for (int32_t i = 0; i < last.more_count; i++)
            MLB_CHECK(inherit(out, context, earlier, step->more[last.more_start + i]));
    }
    return MLB_OK;
}

mlb_status mlb_origins_parents(const mlb_origins *self, mlb_context *context, mlb_ragged *out)
{
    out->count = self->count;
    MLB_CHECK(MLB_ALLOCATE(context, out->starts, (int64_t)self->count + 1));
    MLB_CHECK(MLB_ALLOCATE(context, out->members, 2 * (int64_t)self->count + self->more_count));
    for (int64_t row = 0, end = 0; row < self->count; row++) {
        mlb_origin origin = self->rows[row];
        out->members[end++] = origin.parent;
        if (origin.other >= 0)
            out->members[end++] = origin.other;
        for (int32_t i = 0; i < origin.more_count; i++)
            out->members[end++] = self->more[origin.more_start + i];
        out->starts[row + 1] = end;
    }
    return MLB_OK;
}

mlb_status mlb_origins_report(const mlb_origins *self, mlb_report_builder *report)
{
    static const char *const kinds[] = {"kept", "cloned", "split", "synthetic"};
    mlb_status status = MLB_OK;
    mlb_string more = {0};
    mlb_report_begin_table(report, "provenance");
    for (int32_t row = 0; row < self->count; row++) {
        mlb_origin origin = self->rows[row];
        more.length = 0;
        for (int32_t i = 0; i < origin.more_count; i++)
            MLB_TRY(mlb_string_format(&more, report->context, "%s%d", i ? " " : "",
                                      self->more[origin.more_start + i]));
        mlb_report_begin_row(report);
        mlb_report_integer(report, "row", row);
        mlb_report_text(report, "kind", kinds[origin.kind]);
        mlb_report_integer(report, "parent", origin.parent);
        mlb_report_index(report, "other_parent", origin.other);
        mlb_report_text(report, "more_parents", more.length ? more.bytes : "");
    }
cleanup:
    free(more.bytes);
    return status;
}

void mlb_origins_clear(mlb_origins *self)
{
    free(self->rows);
    free(self->more);
    *self = (mlb_origins){0};
}
