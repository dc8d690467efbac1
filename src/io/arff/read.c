/* An ARFF file as a data set: its dense and sparse rows. */
#include "core/memory.h"
#include "core/number.h"
#include "io/arff/arff.h"
#include "io/infer/cells.h"
#include "io/infer/roles.h"

static mlb_status read_sparse_row(mlb_arff_scanner *scanner, mlb_cells *cells, int32_t columns)
{
    mlb_source *source = scanner->source;
    while (!mlb_arff_take(scanner, '}')) {
        int64_t index = 0;
        MLB_CHECK(mlb_arff_word(scanner, MLB_STOP_VALUE | MLB_STOP_BLANK));
        if (!mlb_parse_integer(scanner->word, &index))
            return MLB_SOURCE_FAIL(
                source,
                "expected an index or '}', but found '%.40s'; write a sparse row "
                "as {index value, ...} on one line",
                scanner->word[0] ? scanner->word : scanner->at);
        if (index < 0 || index >= columns)
            return MLB_SOURCE_FAIL(source,
                                   "index %lld is out of range; with %d attributes, use 0 to %d",
                                   (long long)index, columns, columns - 1);
        /* Free text with blanks in it could hide the next index and value. */
        const mlb_column *column = &cells->data->schema->columns[index];
        bool free_text = column->role == MLB_CARRIED || column->open;
        MLB_CHECK(mlb_arff_word(scanner, MLB_STOP_VALUE | (free_text ? MLB_STOP_BLANK : 0)));
        if (!scanner->word[0] && !scanner->quoted)
            return MLB_SOURCE_FAIL(source, "index %lld has no value; write {index value, ...}",
                                   (long long)index);
        MLB_CHECK(mlb_cells_put(cells, (int32_t)index, scanner->word, scanner->quoted));
        if (!mlb_arff_take(scanner, ',') && mlb_arff_peek(scanner) != '}')
            return MLB_SOURCE_FAIL(source,
                                   "expected ',' or '}' after the value of index %lld; check that "
                                   "the row is whole, and quote text that holds spaces",
                                   (long long)index);
    }
    return MLB_OK;
}

static mlb_status read_dense_row(mlb_arff_scanner *scanner, mlb_cells *cells, int32_t columns)
{
    bool commas = mlb_arff_uses_commas(scanner);
    for (int32_t column = 0; column < columns; column++) {
        bool present = commas ? column == 0 || mlb_arff_take(scanner, ',') : mlb_arff_peek(scanner);
        char next = mlb_arff_peek(scanner);
        if (!present && next && next != '{')
            return MLB_SOURCE_FAIL(scanner->source,
                                   "expected ',' after value %d, but found '%.20s'; add the comma, "
                                   "or quote the whole value",
                                   column, scanner->at);
        if (!present || next == '{')
            return MLB_SOURCE_FAIL(scanner->source,
                                   "the row has %d values, but there are %d attributes; give every "
                                   "value, with ? for a missing one",
                                   column, columns);
        MLB_CHECK(
            mlb_arff_word(scanner, commas ? MLB_STOP_VALUE : MLB_STOP_VALUE | MLB_STOP_BLANK));
        MLB_CHECK(mlb_cells_put(cells, column, scanner->word, scanner->quoted));
    }
    return MLB_OK;
}

/* A row may end with a weight: ,{5}. */
static mlb_status read_row_end(mlb_arff_scanner *scanner, mlb_cells *cells, int32_t columns,
                               bool *weighted)
{
    mlb_arff_take(scanner, ',');
    bool given = mlb_arff_take(scanner, '{');
    if (given) {
        double weight = 0;
        MLB_CHECK(mlb_arff_word(scanner, MLB_STOP_VALUE));
        if (!mlb_parse_real(scanner->word, &weight) || !mlb_arff_take(scanner, '}'))
            return MLB_SOURCE_FAIL(
                scanner->source,
                "'{%.40s' after the row is not a weight such as {2}; put each row "
                "on its own line",
                scanner->word);
        *weighted = true;
    }
    if (cells->reader->hints.weights_added)
        MLB_CHECK(mlb_cells_put(cells, columns, given ? scanner->word : "1", false));
    if (mlb_arff_peek(scanner))
        return MLB_SOURCE_FAIL(scanner->source,
                               "the row goes on with '%.20s' after its %d attributes; remove the "
                               "extra values, and use '.' as the decimal mark",
                               scanner->at, columns);
    return MLB_OK;
}

typedef struct {
    mlb_arff_scanner scanner;
    bool weighted;
} arff_reader;

static mlb_status open_arff(mlb_reader *reader)
{
    mlb_arff_scanner *scanner = &((arff_reader *)reader->state)->scanner;
    scanner->source = &reader->source;
    MLB_CHECK(mlb_arff_read_header(scanner, reader->schema, &reader->hints));
    reader->hints.row_weights = true;
    MLB_CHECK(mlb_roles_assign(reader));
    MLB_CHECK(mlb_arff_next_line(scanner));
    return scanner->at
               ? MLB_OK
               : MLB_SOURCE_FAIL(&reader->source, "there are no rows after @data; add some");
}

/* The data turns sparse at the first sparse row. */
static mlb_status read_arff(mlb_reader *reader, int32_t most, mlb_dataset **out)
{
    arff_reader *self = reader->state;
    mlb_arff_scanner *scanner = &self->scanner;
    mlb_context *context = reader->source.context;
    int32_t columns = reader->schema->names.count - reader->hints.weights_added;
    mlb_status status = MLB_OK;
    mlb_cells cells = {0};
    bool warned = self->weighted;
    MLB_TRY(mlb_dataset_begin(context, reader->schema, false, 0, out));
    MLB_TRY(mlb_cells_init(&cells, reader, *out));
    while (scanner->at && (*out)->targets.positives.rows < most) {
        cells.line = reader->source.line_number;
        if (mlb_arff_take(scanner, '{')) {
            MLB_TRY(mlb_matrix_make_sparse(&(*out)->features, context));
            MLB_TRY(read_sparse_row(scanner, &cells, columns));
        } else {
            MLB_TRY(read_dense_row(scanner, &cells, columns));
        }
        MLB_TRY(read_row_end(scanner, &cells, columns, &self->weighted));
        MLB_TRY(mlb_cells_end_row(&cells));
        MLB_TRY(mlb_arff_next_line(scanner));
    }
    if (reader->hints.weights_added && !self->weighted && !reader->like)
        MLB_TRY(MLB_FAIL(context, MLB_ERROR_DATA,
                         "%s: --weights names '" MLB_ROW_WEIGHT_NAME "', but no column has that "
                         "name and no row ends in a weight such as {2}; name a column of weights",
                         reader->source.path));
    if (self->weighted && !warned && !reader->hints.weights_added)
        mlb_warn(
            context, "%s: row weights are ignored; every row counts once%s", reader->source.path,
            reader->skips_labels
                ? ""
                : mlb_phrase(context, ", unless you give --weights " MLB_ROW_WEIGHT_NAME).text);
cleanup:
    mlb_cells_clear(&cells);
    return status;
}

static void close_arff(mlb_reader *reader)
{
    free(((arff_reader *)reader->state)->scanner.word);
}

static bool starts_arff(const mlb_source *source)
{
    for (int64_t i = 0; i < source->sampled_lines; i++) {
        const char *line = mlb_source_sampled(source, i);
        char word[16] = "";
        line += strspn(line, " \t");
        if (!*line || *line == '%')
            continue;
        memcpy(word, line, MLB_MIN(strcspn(line, " \t"), sizeof word - 1));
        return mlb_equal_ignoring_case(word, "@relation") ||
               mlb_equal_ignoring_case(word, "@attribute");
    }
    return false;
}

const mlb_format mlb_arff_format = {
    .endings = {".arff"},
    .recognises = starts_arff,
    .label_declaration = "plain -C N in its @relation",
    .state_size = sizeof(arff_reader),
    .open = open_arff,
    .read = read_arff,
    .close = close_arff,
};
