/* Splitting lines into cells, as RFC 4180 has it, but with any delimiter and padding around cells.
 */
#include "core/memory.h"
#include "core/number.h"
#include "io/csv/csv.h"

static bool is_space(const mlb_csv *self, char c)
{
    return (c == ' ' || c == '\t') && c != self->delimiter;
}

/* No-break spaces count too. */
static const char *skip_spaces(const mlb_csv *self, const char *at)
{
    while (is_space(self, *at) || (at[0] == '\xc2' && at[1] == '\xa0'))
        at += *at == '\xc2' ? 2 : 1;
    return at;
}

/* A line's cells take no more room than the line, so none needs a check of its own. */
static mlb_status make_room(mlb_csv *self)
{
    if (self->buffer.length + self->source->line_length > MLB_MAX_LINE_BYTES)
        return MLB_CSV_FAIL(self,
                            "a quote that opens in this row is still open after %d MiB; close it",
                            MLB_MAX_LINE_BYTES >> 20);
    return MLB_RESERVE(self->source->context, self->buffer.bytes, self->buffer.capacity,
                       self->buffer.length + self->source->line_length + 4 + MLB_SCAN_OVERRUN);
}

static char *trim_end(const mlb_csv *self, const char *start, char *end)
{
    while (end > start &&
           (is_space(self, end[-1]) || (end - start > 1 && end[-1] == '\xa0' && end[-2] == '\xc2')))
        end -= end[-1] == '\xa0' ? 2 : 1;
    return end;
}

static void take_plain(mlb_csv *self, const char **rest)
{
    const char *at = *rest, delimiter = self->delimiter;
    char *start = self->buffer.bytes + self->buffer.length, *to = start;
    for (; *at != delimiter && *at; at++)
        *to++ = *at;
    self->buffer.length = trim_end(self, start, to) - self->buffer.bytes;
    *rest = at;
}

/* Leaves `*rest` NULL if the quote is never closed. */
static mlb_status take_quoted(mlb_csv *self, const char **rest)
{
    mlb_source *source = self->source;
    mlb_string *buffer = &self->buffer;
    for (const char *at = *rest + 1;;) {
        if (*at == '"' && at[1] != '"') {
            *rest = skip_spaces(self, at + 1);
            return MLB_OK;
        }
        if (*at) {
            buffer->bytes[buffer->length++] = *at;
            at += *at == '"' ? 2 : 1;
            continue;
        }
        MLB_CHECK(mlb_source_next(source));
        *rest = at = source->line;
        if (!at)
            return MLB_OK;
        MLB_CHECK(make_room(self));
        for (const char *end = source->previous_end; *end; end++)
            buffer->bytes[buffer->length++] = *end;
    }
}

static mlb_status refuse_quotes(mlb_csv *self, const char *at)
{
    self->malformed = true;
    if (self->source->sampling)
        return MLB_OK;
    if (!at)
        return MLB_CSV_FAIL(self,
                            "the quote that opens cell %d is never closed; close it, and double "
                            "any quote inside a cell",
                            self->count);
    return MLB_CSV_FAIL(self,
                        "'%.20s' follows the closing quote of cell %d; double any quote inside a "
                        "cell, or name the right --delimiter",
                        at, self->count);
}

/* Gives whether any cell has text. */
static mlb_status split_line(mlb_csv *self, bool *filled)
{
    self->buffer.length = self->count = 0;
    self->malformed = *filled = false;
    MLB_CHECK(make_room(self));
    const char *line = self->source->line;
    if (self->delimiter == ' ' && self->line == 1 && strncmp(line, "# ", 2) == 0)
        line += 2; /* as NumPy writes a header */
    for (const char *at = line;; at++) {
        if (self->count == MLB_MAX_FILE_COLUMNS)
            return MLB_CSV_FAIL(
                self,
                "the row has more than %d cells, which is the limit; check that this is a table",
                MLB_MAX_FILE_COLUMNS);
        MLB_CHECK(
            MLB_RESERVE(self->source->context, self->cells, self->cell_capacity, self->count + 1));
        at = skip_spaces(self, at + (self->delimiter == ' ' ? strspn(at, " ") : 0));
        mlb_csv_cell cell = {.offset = (int32_t)self->buffer.length, .quoted = *at == '"'};
        self->cells[self->count++] = cell;
        if (cell.quoted)
            MLB_CHECK(take_quoted(self, &at));
        else
            take_plain(self, &at);
        *filled |= self->buffer.length > cell.offset;
        self->buffer.bytes[self->buffer.length++] = '\0';
        if (!at || (*at && *at != self->delimiter)) {
            *filled = true;
            return refuse_quotes(self, at);
        }
        if (!*at)
            return MLB_OK;
    }
}

/* The usual row has no quotes, and fits the room that earlier ones made. It is split in place, and
 * its numbers are read in the same pass. Gives false for any other line. */
static bool split_usual_row(mlb_csv *self)
{
    const mlb_source *source = self->source;
    const char delimiter = self->delimiter;
    if (!delimiter || !strchr(",;\t|", delimiter) || !self->cells ||
        self->buffer.capacity <= source->line_length + MLB_SCAN_OVERRUN ||
        memchr(source->line, '"', (size_t)source->line_length))
        return false;
    char *at = self->buffer.bytes, *line_end = at + source->line_length;
    MLB_COPY(at, source->line, source->line_length);
    MLB_ZERO(line_end, 1 + MLB_SCAN_OVERRUN);
    bool filled = false;
    mlb_csv_cell *cell = self->cells,
                 *last = cell + MLB_MIN(self->cell_capacity, MLB_MAX_FILE_COLUMNS);
    for (; cell < last && at <= line_end; cell++, at++) {
        const char *end = mlb_scan_real(at, &cell->number);
        cell->quoted = false;
        cell->scanned = end && (*end == delimiter || !*end);
        if (cell->scanned) {
            cell->text = at;
            at += end - at;
            *at = '\0';
            filled = true;
            continue;
        }
        cell->text = skip_spaces(self, at);
        at = memchr(at, delimiter, (size_t)(line_end - at));
        at = at ? at : line_end;
        *trim_end(self, cell->text, at) = '\0';
        filled |= *cell->text != '\0';
    }
    self->count = (int32_t)(cell - self->cells);
    self->malformed = false;
    return filled && at > line_end;
}

mlb_status mlb_csv_next_record(mlb_csv *self)
{
    for (bool filled = false; !filled;) {
        MLB_CHECK(mlb_source_next(self->source));
        self->line = self->source->line_number;
        self->count = 0;
        if (!self->source->line || split_usual_row(self))
            return MLB_OK;
        MLB_CHECK(split_line(self, &filled));
        if (!filled && self->keeps_empty_rows && self->count == self->width &&
            *self->source->line) {
            self->first_empty_row = self->first_empty_row ? self->first_empty_row : self->line;
            filled = true;
        }
    }
    for (int32_t c = 0; c < self->count; c++)
        self->cells[c].text = self->buffer.bytes + self->cells[c].offset;
    return MLB_OK;
}

mlb_status mlb_csv_seek(mlb_csv *self, int64_t line)
{
    mlb_source_rewind(self->source);
    while (self->source->line_number + 1 < line)
        MLB_CHECK(mlb_source_next(self->source));
    return MLB_OK;
}

static mlb_status refuse_ragged(const mlb_csv *self)
{
    return MLB_CSV_FAIL(
        self, "the row has %d cells, but %s on line %lld has %d; %s", self->count,
        self->has_header ? "the header" : "the first", (long long)self->first_line, self->width,
        self->count < self->width
            ? "give every cell, empty if it is missing, or remove a line that is not data"
            : "put quotes around a cell that holds the delimiter, or name the right --delimiter");
}

mlb_status mlb_csv_next_row(mlb_csv *self)
{
    MLB_CHECK(mlb_csv_next_record(self));
    if (self->count == 0 || (self->count == self->width && self->width == self->names.count))
        return MLB_OK;
    int32_t kept = 0;
    for (int32_t c = 0; c < self->count; c++) {
        if (c < self->width && !self->padding[c])
            self->cells[kept++] = self->cells[c];
        else if (*self->cells[c].text && c >= self->width)
            return refuse_ragged(self);
        else if (*self->cells[c].text)
            return MLB_CSV_FAIL(self,
                                "cell %d has '%.40s', but its column has no name and is empty "
                                "above; name the column, or clear the cell",
                                c + 1, self->cells[c].text);
    }
    if (kept < self->names.count)
        return refuse_ragged(self);
    self->count = kept;
    return MLB_OK;
}

void mlb_csv_clear(mlb_csv *self)
{
    free(self->cells);
    free(self->buffer.bytes);
    free(self->surveys);
    free(self->padding);
    mlb_names_clear(&self->names);
}
