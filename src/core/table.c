#include "core/table.h"

#include <math.h>

#include "core/memory.h"

typedef struct {
    const char *column;
    mlb_cell_type type;
    double number;
    char *text;
} cell;

struct mlb_table {
    const char *name;
    int64_t rows;
    int32_t columns;
    cell *cells;
    int64_t cell_count, cell_capacity;
};

struct mlb_report {
    mlb_table *tables;
    int64_t count, capacity;
};

mlb_report_builder mlb_report_begin(mlb_context *context)
{
    mlb_report_builder self = {.context = context};
    self.status = MLB_ALLOCATE(context, self.report, 1);
    return self;
}

void mlb_report_begin_table(mlb_report_builder *self, const char *name)
{
    if (self->status != MLB_OK)
        return;
    mlb_report *report = self->report;
    self->status = MLB_RESERVE(self->context, report->tables, report->capacity, report->count + 1);
    if (self->status == MLB_OK)
        report->tables[report->count++] = (mlb_table){.name = name};
}

void mlb_report_begin_row(mlb_report_builder *self)
{
    if (self->status == MLB_OK)
        self->report->tables[self->report->count - 1].rows++;
}

static void add_cell(mlb_report_builder *self, cell value, const char *text)
{
    if (self->status != MLB_OK)
        return;
    mlb_table *table = &self->report->tables[self->report->count - 1];
    self->status =
        MLB_RESERVE(self->context, table->cells, table->cell_capacity, table->cell_count + 1);
    if (self->status == MLB_OK && text)
        self->status = mlb_copy_text(self->context, text, &value.text);
    if (self->status != MLB_OK)
        return;
    table->cells[table->cell_count++] = value;
    table->columns += table->rows == 1;
}

void mlb_report_text(mlb_report_builder *self, const char *column, const char *text)
{
    add_cell(self, (cell){column, MLB_CELL_TEXT, NAN, NULL}, text ? text : "");
}

void mlb_report_integer(mlb_report_builder *self, const char *column, int64_t value)
{
    add_cell(self, (cell){column, MLB_CELL_INTEGER, (double)value, NULL}, NULL);
}

void mlb_report_index(mlb_report_builder *self, const char *column, int64_t value)
{
    add_cell(self, (cell){column, MLB_CELL_INTEGER, value < 0 ? NAN : (double)value, NULL}, NULL);
}

void mlb_report_real(mlb_report_builder *self, const char *column, double value)
{
    add_cell(self, (cell){column, MLB_CELL_REAL, value, NULL}, NULL);
}

mlb_status mlb_report_finish(mlb_report_builder *self, mlb_status status, mlb_report **out)
{
    if (status == MLB_OK)
        status = self->status;
    if (status == MLB_OK)
        *out = self->report;
    else
        mlb_report_free(self->report);
    self->report = NULL;
    return status;
}

void mlb_report_free(mlb_report *self)
{
    if (!self)
        return;
    for (int64_t t = 0; t < self->count; t++) {
        for (int64_t c = 0; c < self->tables[t].cell_count; c++)
            free(self->tables[t].cells[c].text);
        free(self->tables[t].cells);
    }
    free(self->tables);
    free(self);
}

const mlb_table *mlb_report_table(const mlb_report *self, const char *name)
{
    for (int64_t t = 0; self && name && t < self->count; t++)
        if (strcmp(self->tables[t].name, name) == 0)
            return &self->tables[t];
    return NULL;
}

int64_t mlb_table_rows(const mlb_table *self)
{
    return self ? self->rows : 0;
}

int32_t mlb_table_columns(const mlb_table *self)
{
    return self ? self->columns : 0;
}

static cell cell_at(const mlb_table *self, int64_t row, int32_t column)
{
    if (!self || row < 0 || row >= self->rows || column < 0 || column >= self->columns)
        return (cell){NULL, MLB_CELL_TEXT, NAN, NULL};
    return self->cells[row * self->columns + column];
}

int32_t mlb_table_find(const mlb_table *self, const char *column)
{
    for (int32_t c = 0; self && column && c < self->columns; c++)
        if (strcmp(self->cells[c].column, column) == 0)
            return c;
    return -1;
}

const char *mlb_table_name(const mlb_table *self, int32_t column)
{
    return cell_at(self, 0, column).column;
}

mlb_cell_type mlb_table_type(const mlb_table *self, int32_t column)
{
    return cell_at(self, 0, column).type;
}

double mlb_table_number(const mlb_table *self, int64_t row, int32_t column)
{
    return cell_at(self, row, column).number;
}

const char *mlb_table_text(const mlb_table *self, int64_t row, int32_t column)
{
    return cell_at(self, row, column).text;
}
