/* The tokeniser, dates and each transform, against naive versions and cases worked by hand. */
#include <stdio.h>

#include "core/sort.h"
#include "data/dates.h"
#include "pipeline/registry.h"
#include "support/fitting.h"
#include "transforms/tokens.h"
#include "transforms/transform.h"

static const mlb_dataset *text_dataset(const char *const *texts, int32_t rows)
{
    return with_column(sample_dataset(sample_zeros(rows, 0, 1), false), "t", MLB_COLUMN_TEXT,
                       texts);
}

static const mlb_dataset *transformed(const char *text, const mlb_dataset *training,
                                      const mlb_dataset *rows)
{
    mlb_spec *spec = NULL;
    mlb_transforms *steps = NULL;
    mlb_dataset *own = NULL, *out = NULL;
    OK(mlb_spec_parse(context, &mlb_algorithms, MLB_TRANSFORM, text, &spec));
    OK(mlb_transforms_fit(&steps, context, spec, training, mlb_stream_from_seed(1), &own));
    OK(mlb_transforms_apply(steps, context, rows, &out));
    mlb_dataset_free(own);
    mlb_transforms_free(steps);
    mlb_spec_free(spec);
    return owned(out);
}

static const char *terms_of(const char *text, mlb_tokeniser tokeniser)
{
    enum { SIZE = 400 };
    const mlb_dataset *data = text_dataset(&text, 1);
    const mlb_tokens *tokens = NULL;
    char *joined = SCRATCH(char, SIZE);
    OK(mlb_tokens_of(data, context, mlb_schema_find(data->schema, "t")->place, tokeniser, &tokens));
    char room[MLB_LONGEST_TERM + 1];
    for (int32_t t = 0; t < mlb_terms_count(&tokens->terms); t++)
        snprintf(joined + strlen(joined), SIZE - strlen(joined), "%s%s", t ? "|" : "",
                 mlb_terms_text(&tokens->terms, t, room));
    return joined;
}

TEST(words_are_found_in_any_script)
{
    static const char *const cases[][2] = {{"It's 3 O'Clock, 'now'!", "it's|3|o'clock|,|'|now|!"},
                                           {"don’t DON'T", "don't"},
                                           {"Straße STRASSE", "strasse"},
                                           {"caf\xc3\xa9 cafe\xcc\x81 ＣＡＦÉ", "café"},
                                           {"ΣΟΦΟΣ σοφος Привет", "σοφοσ|привет"},
                                           {"a\xc2\xa0"
                                            "b\tc\r\nd",
                                            "a|b|c|d"},
                                           {"東京タワー", "東|京|タ|ワ|ー"},
                                           {"한국어 단어", "한국어|단어"},
                                           {"हिन्दी भाषा", "हिन्दी|भाषा"},
                                           {"great😀😀", "great|😀"},
                                           {" \t ", ""}};
    for (int32_t i = 0; i < MLB_COUNT(cases); i++)
        assert_string_equal(terms_of(cases[i][0], (mlb_tokeniser){MLB_WORDS_UNIT, 1, 1}),
                            cases[i][1]);
    assert_string_equal(terms_of("Né  à", (mlb_tokeniser){MLB_CHARACTERS_UNIT, 2, 3}),
                        " n| né|né|né |é | à| à |à ");
}

TEST(a_term_over_the_limit_is_left_out)
{
    char text[MLB_LONGEST_TERM + 8] = "a ";
    memset(text + 2, 'x', MLB_LONGEST_TERM + 1);
    memcpy(text + 3 + MLB_LONGEST_TERM, " b", 3);
    assert_string_equal(terms_of(text, (mlb_tokeniser){MLB_WORDS_UNIT, 1, 2}), "a|b");
}

TEST(text_is_tokenised_once_for_all_folds)
{
    const mlb_dataset *data = with_text_and_dates(sample_dataset(sample_mixed(1, 20, 2), false));
    int32_t place = mlb_schema_find(data->schema, "note")->place;
    mlb_tokeniser words = {MLB_WORDS_UNIT, 1, 2};
    const mlb_tokens *of_all = NULL, *of_part = NULL;
    mlb_dataset *part = NULL;
    OK(mlb_dataset_take(data, context, (mlb_index_list){2, (const int32_t[]){7, 3}}, &part));
    OK(mlb_tokens_of(owned(part), context, place, words, &of_part));
    OK(mlb_tokens_of(data, context, place, words, &of_all));
    assert_ptr_equal(of_all, of_part);
}

enum { TEXT_SIZE = 700 };

/* Words of a, b and c, each with a space on either side. */
static const char *random_text(mlb_random *random)
{
    char *text = SCRATCH(char, TEXT_SIZE), *end = text;
    for (int words = mlb_random_below(random, mlb_random_below(random, 8) ? 8 : 100);
         words-- > 0;) {
        *end++ = ' ';
        for (int letters = 1 + mlb_random_below(random, 4); letters-- > 0;)
            *end++ = (char)('a' + mlb_random_below(random, 3));
    }
    *end = ' ';
    return text;
}

static int32_t occurrences(const char *text, const char *term)
{
    int32_t count = 0;
    for (const char *at = text; (at = strstr(at, term)); at++)
        count++;
    return count;
}

/* What to look for in such a text: the feature t:a b is " a b ", and t:[ab] is "ab". */
static const char *pattern_of(const char *feature)
{
    char *pattern = SCRATCH(char, 32);
    if (feature[2] == '[')
        snprintf(pattern, 32, "%.*s", (int)strlen(feature) - 4, feature + 3);
    else
        snprintf(pattern, 32, " %s ", feature + 2);
    return pattern;
}

static void check_tfidf(const char *spec, const char **texts, int32_t training, int32_t rows,
                        int32_t expected_features)
{
    const mlb_dataset *out =
        transformed(spec, text_dataset(texts, training), text_dataset(texts, rows));
    sample ours = sample_of(out), naive = sample_zeros(rows, ours.columns, 1);
    assert_int_equal(ours.columns, expected_features);
    for (int32_t f = 0; f < ours.columns; f++) {
        const char *pattern = pattern_of(mlb_schema_column(out->schema, MLB_FEATURE, f)->name);
        int32_t df = 0;
        for (int32_t r = 0; r < training; r++)
            df += occurrences(texts[r], pattern) > 0;
        assert_true(df >= 2);
        for (int32_t r = 0; r < rows; r++)
            if (occurrences(texts[r], pattern))
                *value_at(naive, r, f) = (1 + log(occurrences(texts[r], pattern))) *
                                         (1 + log((1.0 + training) / (1 + df)));
    }
    for (int32_t r = 0; r < rows; r++) {
        double squares = 0;
        for (int32_t f = 0; f < ours.columns; f++)
            squares += pow(*value_at(naive, r, f), 2);
        for (int32_t f = 0; f < ours.columns; f++)
            NEAR(*value_at(ours, r, f), squares > 0 ? *value_at(naive, r, f) / sqrt(squares) : 0,
                 1e-12);
    }
}

/* The stretches of the texts that are terms, and that two rows have. */
static int32_t count_common_terms(const char **texts, int32_t rows, bool by_words)
{
    mlb_names terms = {0};
    for (int32_t r = 0; r < rows; r++) {
        for (const char *start = texts[r]; *start; start++) {
            for (size_t length = 2; length <= MLB_MIN(strlen(start), 11); length++) {
                char term[16] = "";
                memcpy(term, start, length);
                int32_t spaces = occurrences(term, " "), df = 0,
                        outer = (term[0] == ' ') + (term[length - 1] == ' ');
                if (by_words ? outer < 2 || spaces > 3 : spaces > outer || length > 4)
                    continue;
                for (int32_t other = 0; other < rows; other++)
                    df += strstr(texts[other], term) != NULL;
                if (df >= 2 && mlb_names_find(&terms, term) < 0)
                    OK(mlb_names_add(&terms, context, term));
            }
        }
    }
    int32_t count = terms.count;
    mlb_names_clear(&terms);
    return count;
}

TEST(tfidf_is_its_formula)
{
    enum { TRAINING = 30, ROWS = 40 };
    for (uint64_t seed = 0; seed < 4; seed++) {
        mlb_random random = {seed};
        const char *texts[ROWS];
        for (int32_t r = 0; r < ROWS; r++)
            texts[r] = random_text(&random);
        check_tfidf("tfidf", texts, TRAINING, ROWS, count_common_terms(texts, TRAINING, true));
        check_tfidf("tfidf(unit=char,max_n=4,min_df=2)", texts, TRAINING, ROWS,
                    count_common_terms(texts, TRAINING, false));
        check_tfidf("tfidf(max_features=7)", texts, TRAINING, ROWS, 7);
    }
}

TEST(a_bounded_vocabulary_keeps_the_commonest_terms)
{
    const mlb_dataset *data = text_dataset(OPTIONS("a b c", "c d b", "d c", "a"), 4),
                      *out = transformed("tfidf(max_n=1,max_features=2)", data, data);
    assert_string_equal(mlb_schema_column(out->schema, MLB_FEATURE, 0)->name, "t:a");
    assert_string_equal(mlb_schema_column(out->schema, MLB_FEATURE, 1)->name, "t:c");
}

TEST(much_text_gets_no_characters_by_default)
{
    enum { SIZE = 9 << 20 };
    char *text = memset(SCRATCH(char, SIZE + 1), ' ', SIZE);
    *text = 'a';
    const mlb_dataset *data = text_dataset(OPTIONS(text, text), 2);
    mlb_dataset *part = NULL;
    OK(mlb_dataset_take(data, context, (mlb_index_list){1, (const int32_t[]){0}}, &part));
    CONTAINS(mlb_model_spec(fitted(text_dataset(OPTIONS(text), 1), "br")), "unit=char");
    assert_null(strstr(mlb_model_spec(fitted(owned(part), "br")), "unit=char"));
}

TEST(weighted_columns_are_not_rescaled)
{
    const mlb_dataset *data = with_text_and_dates(sample_dataset(sample_mixed(1, 50, 2), false));
    const char *texts[50];
    for (int32_t r = 0; r < 50; r++)
        texts[r] = mlb_dataset_carried(data, r, mlb_schema_find(data->schema, "note")->place);
    sample labels = sample_mixed(1, 50, 2);
    labels.columns = 0;
    data = with_column(sample_dataset(labels, false), "t", MLB_COLUMN_TEXT, texts);
    expect_same_predictions(predictions(fitted(data, "br(base=logistic(scale=sd))"), data),
                            predictions(fitted(data, "br(base=logistic(scale=none))"), data), 0);
    expect_same_predictions(predictions(fitted(data, "mlknn(scale=range)"), data),
                            predictions(fitted(data, "mlknn(scale=none)"), data), 0);
}

static double naive_rank(sample training, int32_t column, double value)
{
    double below = 0, present = 0;
    for (int32_t r = 0; r < training.rows; r++) {
        double other = *value_at(training, r, column);
        present += !isnan(other);
        below += other < value ? 1 : other == value ? 0.5 : 0;
    }
    return below / present;
}

TEST(rank_gives_mid_ranks)
{
    for (int variant = 0; variant < 4; variant++) {
        sample input = sample_mixed((uint64_t)variant, variant < 2 ? 80 : 1500, 2);
        const mlb_dataset *data = sample_dataset(input, variant % 2);
        sample ours = sample_of(transformed("rank", data, data));
        for (int32_t c = 0; c < input.columns; c++)
            for (int32_t r = 1; r < input.rows; r += 7) {
                double value = *value_at(input, r, c), first = *value_at(input, 0, c);
                if (input.levels[c] || isnan(value))
                    NEAR(*value_at(ours, r, c), value, 0);
                else if (!isnan(first)) /* beyond 1,024 values, they are within 1 / 510 */
                    NEAR(*value_at(ours, r, c) - *value_at(ours, 0, c),
                         naive_rank(input, c, value) - naive_rank(input, c, first),
                         variant < 2 ? 1e-12 : 2.0 / 510);
            }
    }
    const mlb_dataset *line = dataset_on_a_line((const double[]){0, 10, 10, 30}, "1 0 0 1");
    EXPECT_VALUES(
        transformed("rank", line, dataset_on_a_line((const double[]){-5, 5, 99}, "1 1 1")), 0,
        0.1875, 0.75);
}

/* Many ties, with zeros amid the values, at their start or absent. */
TEST(rank_gives_mid_ranks_in_a_wide_table)
{
    mlb_random random = {1};
    sample input = sample_zeros(600, 70, 1);
    for (int32_t r = 0; r < input.rows; r++)
        for (int32_t c = 0; c < input.columns; c++)
            *value_at(input, r, c) = (double)(mlb_random_below(&random, 2 + c) + c % 3 - 1);
    for (int sparse = 0; sparse < 2; sparse++) {
        const mlb_dataset *data = sample_dataset(input, sparse),
                          *ranked = transformed("rank", data, data);
        sample ours = sample_of(ranked);
        int64_t stored = 0;
        for (int32_t c = 0; c < input.columns; c++) {
            double origin = naive_rank(input, c, c % 3 == 2);
            for (int32_t r = 0; r < input.rows; r++) {
                double expected = naive_rank(input, c, *value_at(input, r, c)) - origin;
                NEAR(*value_at(ours, r, c), expected, 1e-12);
                stored += !sparse || expected != 0;
            }
        }
        assert_int_equal(mlb_matrix_stored(&ranked->features), stored);
    }
}

static double naive_correlation(sample input, int32_t column, int32_t label)
{
    double n = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (int32_t r = 0; r < input.rows; r++) {
        double value = *value_at(input, r, column), on = *label_at(input, r, label);
        if (on == MLB_UNKNOWN)
            continue;
        n++, x += value, y += on, xx += value * value, xy += value * on;
    }
    return fabs(n * xy - x * y) / sqrt((n * xx - x * x) * (n * y - y * y));
}

TEST(select_takes_each_labels_best_features_in_turn)
{
    enum { ROWS = 90, COLUMNS = 30, LABELS = 3 };
    for (uint64_t seed = 0; seed < 10; seed++) {
        mlb_random random = {seed};
        sample input = sample_zeros(ROWS, COLUMNS, LABELS);
        input.on = with_unknown_cells(sample_mixed(seed, ROWS, LABELS), &random).on;
        for (int32_t cell = 0; cell < ROWS * COLUMNS; cell++)
            input.values[cell] = mlb_random_below(&random, 3) ? mlb_random_normal(&random) : 0;
        bool wanted[COLUMNS] = {false};
        int32_t count = 0;
        for (int32_t c = 0; c < COLUMNS; c++) {
            for (int32_t l = 0; l < LABELS; l++) {
                int32_t better = 0;
                for (int32_t other = 0; other < COLUMNS; other++)
                    better += naive_correlation(input, other, l) > naive_correlation(input, c, l);
                wanted[c] |= better < 3;
            }
            count += wanted[c];
        }
        char spec[32];
        snprintf(spec, sizeof spec, "select(k=%d)", count);
        const mlb_dataset *data = sample_dataset(input, seed % 2),
                          *out = transformed(spec, data, data);
        for (int32_t c = 0; c < COLUMNS; c++)
            assert_int_equal(
                mlb_schema_find(out->schema,
                                mlb_schema_column(data->schema, MLB_FEATURE, c)->name) != NULL,
                wanted[c]);
    }
}

TEST(dates_are_read_in_their_usual_forms)
{
    const double march_31 = 1711843200, afternoon = march_31 + 14 * 3600 + 5 * 60;
    const struct {
        const char *text;
        double seconds;
    } cases[] = {{"2024-03-31", march_31},
                 {"20240331", march_31},
                 {"31.03.2024", march_31},
                 {"31/03/24", march_31},
                 {"31-Mar-2024", march_31},
                 {"March 31, 2024", march_31},
                 {"2024-03-31 14:05", afternoon},
                 {"31/03/2024 2:05 PM", afternoon},
                 {"2024-03-31T14:05:00.5Z", afternoon + 0.5},
                 {"2024-03-31 16:05:00+02:00", afternoon},
                 {"Sun, 31 Mar 2024 14:05:00 GMT", afternoon},
                 {"2024-02-30", NAN},
                 {"03/31/2024", NAN},
                 {"2024-03-31 or so", NAN},
                 {"1.2.345", NAN}};
    for (int32_t i = 0; i < MLB_COUNT(cases); i++) {
        mlb_date date;
        bool parsed = mlb_parse_date(cases[i].text, true, &date);
        EXPECT(parsed ? date.seconds == cases[i].seconds : isnan(cases[i].seconds), "%s",
               cases[i].text);
    }
}

TEST(a_date_gives_its_place_in_time_and_in_each_cycle)
{
    const mlb_dataset *data =
        with_column(sample_dataset(sample_zeros(2, 0, 1), false), "d", MLB_COLUMN_DATES,
                    (const char *[]){"2023-01-01 06:00", NULL});
    EXPECT_VALUES(transformed("dates", data, data), 19358.25, 0, 1, 1, 0, 1, 1, 1, 0, /* a Sunday */
                  NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN);
}

RUN_TESTS(CASE(words_are_found_in_any_script), CASE(a_term_over_the_limit_is_left_out),
          CASE(text_is_tokenised_once_for_all_folds), CASE(tfidf_is_its_formula),
          CASE(a_bounded_vocabulary_keeps_the_commonest_terms),
          CASE(much_text_gets_no_characters_by_default), CASE(weighted_columns_are_not_rescaled),
          CASE(rank_gives_mid_ranks), CASE(rank_gives_mid_ranks_in_a_wide_table),
          CASE(select_takes_each_labels_best_features_in_turn),
          CASE(dates_are_read_in_their_usual_forms),
          CASE(a_date_gives_its_place_in_time_and_in_each_cycle))
