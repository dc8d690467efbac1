/* TF-IDF: a feature for each term of each column of text, beside the features that are there.
 *
 *     value = (1 + ln count) (1 + ln((1 + n) / (1 + df))),
 *
 * where df of the n training rows have the term. Each column's values in a row are then scaled to
 * length 1. A row counts by its weight, but at least once. Terms keep the order in which the
 * training rows first have them, so nothing depends on the other rows that were tokenised. */
#include "core/memory.h"
#include "core/sort.h"
#include "transforms/tokens.h"
#include "transforms/transform.h"

static const char *const unit_names[] = {"word", "char", NULL};

static const struct {
    int32_t min_n, max_n, min_df;
} unit_defaults[] = {[MLB_WORDS_UNIT] = {1, 2, 2}, [MLB_CHARACTERS_UNIT] = {2, 5, 3}};

typedef struct {
    int32_t place; /* among the carried columns */
    mlb_names terms;
    double *idf;
} vocabulary;

typedef struct {
    mlb_tokeniser tokeniser;
    int32_t count;
    vocabulary *vocabularies;
} tfidf;

static int32_t given_or(const mlb_arguments *arguments, const char *name, int32_t otherwise)
{
    return mlb_arguments_get(arguments, name)->given ? mlb_arguments_integer(arguments, name)
                                                     : otherwise;
}

/* A length that is given moves the other's default out of its way. */
static mlb_tokeniser tokeniser_of(const mlb_arguments *arguments)
{
    mlb_token_unit unit = (mlb_token_unit)mlb_arguments_integer(arguments, "unit");
    int32_t longest = given_or(arguments, "max_n",
                               MLB_MAX(unit_defaults[unit].max_n, given_or(arguments, "min_n", 1)));
    return (mlb_tokeniser){
        unit, given_or(arguments, "min_n", MLB_MIN(unit_defaults[unit].min_n, longest)), longest};
}

static mlb_status begin(tfidf *self, mlb_context *context, const mlb_arguments *arguments,
                        const mlb_schema *input)
{
    self->tokeniser = tokeniser_of(arguments);
    MLB_CHECK(
        MLB_ALLOCATE(context, self->vocabularies, mlb_schema_count_use(input, MLB_TEXT_INPUT)));
    for (int32_t c = 0; c < input->counts[MLB_CARRIED]; c++)
        if (mlb_schema_column(input, MLB_CARRIED, c)->use == MLB_TEXT_INPUT)
            self->vocabularies[self->count++].place = c;
    return MLB_OK;
}

typedef struct {
    double rows, *df; /* per term */
    int32_t *seen;    /* the terms of the training rows, in order of first appearance */
    int32_t seen_count;
} frequencies;

static void count_rows(frequencies *self, const mlb_tokens *tokens, const mlb_dataset *training)
{
    for (int32_t r = 0; r < training->features.rows; r++) {
        int32_t row = mlb_dataset_text_row(training, r);
        double weight = fmax(1, mlb_targets_weight(&training->targets, r));
        self->rows += weight;
        for (int64_t at = tokens->starts[row]; at < tokens->starts[row + 1]; at++) {
            int32_t term = tokens->counts[at].term;
            if (self->df[term] == 0)
                self->seen[self->seen_count++] = term;
            self->df[term] += weight;
        }
    }
}

/* Keeps the terms above a frequency, and the first `ties` at it. Gives how many that is. */
static int32_t keep_above(frequencies *self, double least, int64_t ties)
{
    int32_t kept = 0;
    for (int32_t s = 0; s < self->seen_count; s++) {
        double df = self->df[self->seen[s]];
        if (df > least || (df == least && ties-- > 0))
            self->seen[kept++] = self->seen[s];
    }
    return kept;
}

static mlb_status keep_commonest(frequencies *self, mlb_context *context, int32_t most)
{
    double *values = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, values, self->seen_count));
    for (int32_t s = 0; s < self->seen_count; s++)
        values[s] = self->df[self->seen[s]];
    double least = mlb_select_real(values, self->seen_count, self->seen_count - most);
    int64_t ties = most;
    for (int32_t s = 0; s < self->seen_count; s++)
        ties -= values[s] > least;
    self->seen_count = keep_above(self, least, ties);
    free(values);
    return MLB_OK;
}

static mlb_status choose_terms(vocabulary *self, mlb_context *context,
                               const mlb_arguments *arguments, const mlb_dataset *training)
{
    mlb_tokeniser tokeniser = tokeniser_of(arguments);
    int32_t most = mlb_arguments_integer(arguments, "max_features");
    mlb_status status = MLB_OK;
    const mlb_tokens *tokens = NULL;
    frequencies found = {0};
    MLB_TRY(mlb_tokens_of(training, context, self->place, tokeniser, &tokens));
    MLB_TRY(MLB_ALLOCATE(context, found.df, mlb_terms_count(&tokens->terms)));
    MLB_TRY(MLB_ALLOCATE(context, found.seen, mlb_terms_count(&tokens->terms)));
    count_rows(&found, tokens, training);
    int32_t kept = keep_above(
        &found, given_or(arguments, "min_df", unit_defaults[tokeniser.unit].min_df), INT64_MAX);
    /* In a handful of rows no term may recur. All are kept then, unless min_df was given. */
    if (kept > 0 || mlb_arguments_get(arguments, "min_df")->given)
        found.seen_count = kept;
    if (found.seen_count > most)
        MLB_TRY(keep_commonest(&found, context, most));
    MLB_TRY(MLB_ALLOCATE(context, self->idf, found.seen_count));
    for (int32_t s = 0; s < found.seen_count; s++) {
        self->idf[s] = 1 + log((1 + found.rows) / (1 + found.df[found.seen[s]]));
        char room[MLB_LONGEST_TERM + 1];
        MLB_TRY(mlb_names_add(&self->terms, context,
                              mlb_terms_text(&tokens->terms, found.seen[s], room)));
    }
cleanup:
    free(found.df);
    free(found.seen);
    return status;
}

/* A word's feature is COLUMN:word, and that of a run of characters is COLUMN:[run]. */
static mlb_status name_features(const tfidf *self, mlb_context *context, const vocabulary *own,
                                const char *column, mlb_schema *output)
{
    for (int32_t t = 0; t < own->terms.count; t++) {
        char bracketed[MLB_LONGEST_TERM + 3];
        const char *part = own->terms.items[t];
        mlb_column *feature = NULL;
        if (self->tokeniser.unit == MLB_CHARACTERS_UNIT) {
            stpcpy(stpcpy(stpcpy(bracketed, "["), part), "]");
            part = bracketed;
        }
        MLB_CHECK(mlb_transform_add_feature(output, context, column, part, &feature));
        feature->weighted = true;
    }
    return MLB_OK;
}

static mlb_status fit(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_dataset *training, mlb_stream stream, mlb_schema **output)
{
    (void)stream;
    tfidf *self = state;
    MLB_CHECK(begin(self, context, arguments, training->schema));
    MLB_CHECK(mlb_transform_begin_output(context, training->schema, NULL, output));
    for (vocabulary *own = self->vocabularies; own < self->vocabularies + self->count; own++) {
        const char *column = mlb_schema_column(training->schema, MLB_CARRIED, own->place)->name;
        MLB_CHECK(choose_terms(own, context, arguments, training));
        MLB_CHECK(name_features(self, context, own, column, *output));
    }
    MLB_CHECK(mlb_schema_index(*output, context));
    if ((*output)->counts[MLB_FEATURE] == 0)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "tfidf finds no term in the training rows; check --text, or lower min_df");
    return MLB_OK;
}

/* One column's terms in the rows that are being transformed. */
typedef struct {
    const mlb_tokens *tokens;
    int32_t *place_of; /* per term of those: 1 + its place in the vocabulary, or 0 */
} matching;

/* Looks the shorter list up in the longer, so that neither one row nor many are slow. */
static mlb_status match_terms(matching *self, mlb_context *context, const vocabulary *own)
{
    const mlb_terms *terms = &self->tokens->terms;
    char room[MLB_LONGEST_TERM + 1];
    MLB_CHECK(MLB_ALLOCATE(context, self->place_of, mlb_terms_count(terms)));
    if (mlb_terms_count(terms) < own->terms.count) {
        for (int32_t t = 0; t < mlb_terms_count(terms); t++)
            self->place_of[t] = 1 + mlb_names_find(&own->terms, mlb_terms_text(terms, t, room));
        return MLB_OK;
    }
    for (int32_t v = 0; v < own->terms.count; v++) {
        int32_t term = mlb_terms_find(terms, own->terms.items[v]);
        if (term >= 0)
            self->place_of[term] = 1 + v;
    }
    return MLB_OK;
}

static void add_terms(const vocabulary *own, const matching *match, int32_t text_row,
                      int32_t first_column, mlb_row_buffer *row)
{
    const mlb_tokens *tokens = match->tokens;
    int32_t first = row->count;
    double squares = 0;
    for (int64_t at = tokens->starts[text_row]; at < tokens->starts[text_row + 1]; at++) {
        mlb_term_count found = tokens->counts[at];
        int32_t place = match->place_of[found.term] - 1;
        if (place < 0)
            continue;
        double value =
            found.count == 1 ? own->idf[place] : (1 + log(found.count)) * own->idf[place];
        squares += value * value;
        mlb_row_buffer_push(row, first_column + place, value);
    }
    double length = sqrt(squares);
    for (int32_t e = first; e < row->count; e++)
        row->values[e] /= length;
}

static mlb_status transform_rows(const tfidf *self, mlb_context *context, const matching *matches,
                                 const mlb_dataset *rows, mlb_dataset *out)
{
    mlb_status status = MLB_OK;
    mlb_row_buffer row = {0};
    double *scratch = NULL;
    MLB_TRY(mlb_row_buffer_init(&row, context, out->features.columns));
    MLB_TRY(MLB_ALLOCATE(context, scratch, out->features.columns));
    for (int32_t r = 0; r < rows->features.rows; r++) {
        mlb_row_buffer_copy(&row, mlb_matrix_row(&rows->features, r));
        for (int32_t v = 0, first = rows->features.columns; v < self->count;
             first += self->vocabularies[v++].terms.count)
            add_terms(&self->vocabularies[v], &matches[v], mlb_dataset_text_row(rows, r), first,
                      &row);
        mlb_row_buffer_sort(&row, scratch);
        MLB_TRY(mlb_transform_append(out, context, &row, rows, r));
    }
cleanup:
    mlb_row_buffer_clear(&row);
    free(scratch);
    return status;
}

static mlb_status apply(const void *state, mlb_context *context, const mlb_dataset *rows,
                        mlb_dataset *out)
{
    const tfidf *self = state;
    mlb_status status = MLB_OK;
    matching *matches = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, matches, self->count));
    for (int32_t v = 0; v < self->count; v++) {
        MLB_TRY(mlb_tokens_of(rows, context, self->vocabularies[v].place, self->tokeniser,
                              &matches[v].tokens));
        MLB_TRY(match_terms(&matches[v], context, &self->vocabularies[v]));
    }
    MLB_TRY(transform_rows(self, context, matches, rows, out));
cleanup:
    for (int32_t v = 0; v < self->count; v++)
        free(matches[v].place_of);
    free(matches);
    return status;
}

static mlb_status serialize_vocabulary(vocabulary *self, mlb_archive *archive)
{
    mlb_status status = MLB_OK;
    mlb_texts terms = {0};
    for (int32_t t = 0; t < self->terms.count; t++)
        MLB_TRY(mlb_texts_append(&terms, archive->context, self->terms.items[t]));
    MLB_TRY(mlb_archive_texts(archive, "terms", &terms));
    MLB_TRY(mlb_archive_require(archive, terms.count <= MLB_MAX_COLUMNS, "the number of terms"));
    for (int64_t t = 0; archive->loading && t < terms.count; t++) {
        const char *term = mlb_texts_get(&terms, t);
        MLB_TRY(
            mlb_archive_require(archive, mlb_names_find(&self->terms, term) < 0, "a term repeats"));
        MLB_TRY(mlb_names_add(&self->terms, archive->context, term));
    }
    MLB_TRY(
        mlb_archive_reals(archive, "idf", &self->idf, terms.count, (mlb_bounds){0.5, 100, false}));
cleanup:
    mlb_texts_clear(&terms);
    return status;
}

static mlb_status serialize(void *state, mlb_archive *archive, const mlb_arguments *arguments,
                            const mlb_schema *input, const mlb_schema *output)
{
    tfidf *self = state;
    int64_t terms = 0;
    if (archive->loading)
        MLB_CHECK(begin(self, archive->context, arguments, input));
    for (int32_t v = 0; v < self->count; v++) {
        MLB_CHECK(mlb_archive_enter_nth(archive, "vocabulary", v));
        MLB_CHECK(serialize_vocabulary(&self->vocabularies[v], archive));
        mlb_archive_leave(archive);
        terms += self->vocabularies[v].terms.count;
    }
    return mlb_transform_require_added(archive, input, output, terms);
}

static void clear(void *state)
{
    tfidf *self = state;
    for (int32_t v = 0; v < self->count; v++) {
        mlb_names_clear(&self->vocabularies[v].terms);
        free(self->vocabularies[v].idf);
    }
    free(self->vocabularies);
}

static mlb_status check(mlb_context *context, const mlb_arguments *arguments)
{
    mlb_tokeniser tokeniser = tokeniser_of(arguments);
    if (tokeniser.shortest <= tokeniser.longest)
        return MLB_OK;
    return MLB_FAIL(context, MLB_ERROR_USAGE, "min_n is above max_n; swap them");
}

static const mlb_parameter parameters[] = {
    {.name = "unit",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "word",
     .choices = unit_names,
     .help = "whether a term is a run of words, or of characters within a word"},
    {.name = "min_n",
     .type = MLB_PARAMETER_INTEGER,
     .minimum = 1,
     .maximum = MLB_LONGEST_RUN,
     .help = "the shortest run (default: 1 word, or 2 characters)"},
    {.name = "max_n",
     .type = MLB_PARAMETER_INTEGER,
     .minimum = 1,
     .maximum = MLB_LONGEST_RUN,
     .help = "the longest run (default: 2 words, or 5 characters)"},
    {.name = "min_df",
     .type = MLB_PARAMETER_INTEGER,
     .minimum = 1,
     .maximum = MLB_MAX_ROWS,
     .help = "the fewest training rows that must have a term (default: 2, or 3 for characters)"},
    {.name = "max_features",
     .type = MLB_PARAMETER_INTEGER,
     .default_value = "200000",
     .minimum = 1,
     .maximum = MLB_MAX_COLUMNS,
     .help = "the most terms for each column of text; those in most rows are kept"},
    {0},
};

const mlb_transform mlb_tfidf = {
    .descriptor = {.name = "tfidf",
                   .kind = MLB_TRANSFORM,
                   .revision = 1,
                   .summary = "turns text into weighted counts of its words or characters",
                   .citation = "Salton and Buckley (1988), Term-weighting approaches in automatic "
                               "text retrieval",
                   .parameters = parameters,
                   .check = check},
    .state_size = sizeof(tfidf),
    .fit = fit,
    .apply = apply,
    .serialize = serialize,
    .clear = clear,
    .reads = MLB_TEXT_INPUT,
    .sparse_output = true,
};
