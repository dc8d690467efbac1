#include "core/memory.h"
#include "core/number.h"
#include "io/infer/cell_text.h"
#include "io/libsvm/libsvm.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

/* A word that starts with digits and a colon, after nothing but label numbers. */
static bool has_leading_pair(const char *line)
{
    const char *colon = line + strspn(line, DIGITS "+-., \t"), *start = colon;
    while (start > line && strchr(DIGITS, start[-1]))
        start--;
    return *colon == ':' && start < colon && (start == line || mlb_is_blank(start[-1])) &&
           !strpbrk(colon, ",;|\"");
}

bool mlb_looks_like_libsvm(const mlb_source *source)
{
    int32_t pairs = 0, others = 0;
    for (int64_t i = 0; i < source->sampled_lines; i++) {
        const char *line = mlb_source_sampled(source, i),
                   *rest = line + strspn(line, DIGITS ", \t");
        pairs += has_leading_pair(line);
        others += !has_leading_pair(line) && *rest && *rest != '#';
    }
    return pairs > others;
}

static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, BLANKS);
    *rest = word + strcspn(word, BLANKS);
    if (**rest)
        *(*rest)++ = '\0';
    return word;
}

/* Blank lines are skipped, but a single space is a row with nothing in it, as scikit-learn writes.
 */
static mlb_status next_line(mlb_libsvm_line *self)
{
    mlb_source *source = self->source;
    do {
        MLB_CHECK(mlb_source_next(source));
        self->present = source->line != NULL;
        self->text.length = 0;
        MLB_CHECK(mlb_string_append(&self->text, source->context, source->line,
                                    source->line ? (int64_t)strcspn(source->line, "#") : 0));
    } while (source->line && !self->text.bytes[strspn(self->text.bytes, BLANKS)] &&
             strcmp(source->line, " ") != 0);
    return MLB_OK;
}

mlb_status mlb_libsvm_counts(mlb_libsvm_line *self, int64_t counts[3])
{
    int64_t found[3] = {0};
    self->source->sampling = true;
    MLB_CHECK(next_line(self));
    self->source->sampling = false;
    char *rest = self->text.bytes;
    bool sound = true;
    for (int i = 0; i < 3; i++)
        sound &= mlb_parse_integer(next_word(&rest), &found[i]) && found[i] >= 0;
    if (sound && !*next_word(&rest))
        MLB_COPY(counts, found, 3);
    else
        mlb_source_rewind(self->source);
    return MLB_OK;
}

static mlb_status read_labels(mlb_libsvm_line *self, char *word)
{
    for (char *rest = word; rest;) {
        const char *item = mlb_next_item(&rest, ',');
        double id = 0;
        if (!*item)
            continue;
        if (!mlb_parse_real(item, &id) || id < 0 || id >= 1e9 || id != floor(id))
            return MLB_SOURCE_FAIL(self->source,
                                   "'%.40s' is not a label's number; start the row with whole "
                                   "numbers from 0 up, as in 0,2 1:0.5",
                                   item);
        MLB_CHECK(MLB_RESERVE(self->source->context, self->labels, self->label_capacity,
                              self->label_count + 1));
        self->labels[self->label_count++] = (int32_t)id;
    }
    return MLB_OK;
}

static mlb_status read_entry(mlb_libsvm_line *self, char *word)
{
    char *colon = strchr(word, ':');
    int64_t index = 0;
    double value = NAN;
    if (!colon)
        return MLB_SOURCE_FAIL(
            self->source,
            "expected index:value, but found '%.40s'; put the labels first, joined by commas",
            word);
    *colon = '\0';
    if (strcmp(word, "qid") == 0)
        return MLB_SOURCE_FAIL(
            self->source,
            "the row has a query id, which only ranking files have; write the file without qid:");
    if (!mlb_parse_integer(word, &index) || index < 0 || index > MLB_MAX_FILE_COLUMNS)
        return MLB_SOURCE_FAIL(
            self->source,
            "'%.40s' is not a feature's index; use whole numbers from 0 or 1 up to the limit of %d",
            word, MLB_MAX_FILE_COLUMNS);
    if (mlb_parse_real(colon + 1, &value) ? isinf(value)
                                          : !colon[1] || !mlb_means_missing(colon + 1))
        return MLB_SOURCE_FAIL(self->source,
                               "feature %s is '%.40s', which is not a finite number; write it like "
                               "-1.5 or 2e3, or nan if it is missing",
                               word, colon + 1);
    if (self->entry_count > MLB_MAX_FILE_COLUMNS)
        return MLB_SOURCE_FAIL(
            self->source,
            "the row has more than %d values, which is the limit; give each feature once",
            MLB_MAX_FILE_COLUMNS);
    MLB_CHECK(MLB_RESERVE(self->source->context, self->entries, self->entry_capacity,
                          self->entry_count + 1));
    self->entries[self->entry_count++] = (struct mlb_libsvm_entry){(int32_t)index, value};
    return MLB_OK;
}

static int compare_entries(const void *a, const void *b)
{
    return ((const struct mlb_libsvm_entry *)a)->index -
           ((const struct mlb_libsvm_entry *)b)->index;
}

mlb_status mlb_libsvm_next(mlb_libsvm_line *self)
{
    MLB_CHECK(next_line(self));
    self->label_count = self->entry_count = 0;
    char *rest = self->text.bytes, *word = next_word(&rest);
    for (bool more = true; *word && !strchr(word, ':') && (more || *word == ',');
         word = next_word(&rest)) {
        more = mlb_ends_with(word, ",");
        MLB_CHECK(read_labels(self, word));
    }
    bool rising = true;
    for (; *word; word = next_word(&rest)) {
        MLB_CHECK(read_entry(self, word));
        rising &= self->entry_count < 2 || self->entries[self->entry_count - 2].index <
                                               self->entries[self->entry_count - 1].index;
    }
    if (rising)
        return MLB_OK;
    qsort(self->entries, (size_t)self->entry_count, sizeof *self->entries, compare_entries);
    for (int32_t e = 1; e < self->entry_count; e++)
        if (self->entries[e - 1].index == self->entries[e].index)
            return MLB_SOURCE_FAIL(self->source, "feature %d is given twice; keep one",
                                   self->entries[e].index);
    return MLB_OK;
}

void mlb_libsvm_line_clear(mlb_libsvm_line *self)
{
    free(self->labels);
    free(self->entries);
    free(self->text.bytes);
}
