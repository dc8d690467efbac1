#include "io/infer/cell_text.h"

#include <string.h>

#include "core/number.h"
#include "core/text.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define DIGITS "0123456789"
#define SPACES \
    " ", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89" /* also no-break, narrow and thin \
                                                     */

static bool is_one_of(const char *text, const char *const *words)
{
    for (; *words; words++)
        if (mlb_equal_ignoring_case(text, *words))
            return true;
    return false;
}

int mlb_label_value(const char *text)
{
    if ((*text | 1) == '1' && !text[1])
        return *text - '0';
    double number = 0;
    if (mlb_parse_real(text, &number))
        return number == 0 || number == 1 ? (int)number : -1;
    if (is_one_of(text, WORDS("true", "t", "yes")))
        return 1;
    return is_one_of(text, WORDS("false", "f", "no")) ? 0 : -1;
}

bool mlb_means_missing(const char *text)
{
    return is_one_of(text, WORDS("?", "", "NA", "N/A", "NaN", "<null>", "#N/A"));
}

bool mlb_means_infinite(const char *text)
{
    return is_one_of(text + (*text == '-' || *text == '+'), WORDS("inf", "infinity"));
}

static bool take(const char **at, const char *const *prefixes)
{
    for (; *prefixes; prefixes++) {
        if (**at == **prefixes && strncmp(*at, *prefixes, strlen(*prefixes)) == 0) {
            *at += strlen(*prefixes);
            return true;
        }
    }
    return false;
}

static void skip_spaces(const char **at)
{
    while (take(at, WORDS(SPACES)))
        continue;
}

static bool take_currency(const char **at)
{
    skip_spaces(at);
    bool found = take(at, WORDS("$", "€", "£", "¥"));
    skip_spaces(at);
    return found;
}

static bool take_minus(const char **at)
{
    return take(at, WORDS("-", "\xe2\x88\x92"));
}

typedef struct {
    char text[1200];
    size_t length;
} plain_number;

/* Returns how many. Too many leave the number empty, so that it does not parse. */
static size_t copy_digits(const char **at, plain_number *out)
{
    size_t count = strspn(*at, DIGITS);
    if (out->length + count + 16 < sizeof out->text) {
        memcpy(out->text + out->length, *at, count);
        out->length += count;
    } else {
        out->text[0] = '?';
    }
    *at += count;
    return count;
}

/* One to three digits, not from 0, and then threes. */
static void copy_whole_part(const char **at, char decimal, plain_number *out)
{
    bool groupable = **at != '0';
    size_t lead = copy_digits(at, out);
    for (const char *next = *at; groupable && lead >= 1 && lead <= 3; *at = next) {
        if (!take(&next, WORDS(decimal == '.' ? "," : ".", "'", "\xe2\x80\x99", SPACES)) ||
            strspn(next, DIGITS) != 3)
            return;
        copy_digits(&next, out);
    }
}

bool mlb_parse_written_number(const char *text, char decimal, double *out)
{
    plain_number plain; /* left unset, as it is large and this runs for every cell */
    plain.text[0] = '+';
    plain.length = 1;
    skip_spaces(&text);
    bool bracketed = take(&text, WORDS("(")), negative = !bracketed && take_minus(&text);
    text += !bracketed && !negative && *text == '+';
    bool currency = take_currency(&text);
    negative = negative || (currency && !bracketed && take_minus(&text));
    copy_whole_part(&text, decimal, &plain);
    if (*text == decimal) {
        text++;
        plain.text[plain.length++] = '.';
        copy_digits(&text, &plain);
    }
    if (*text == 'e' || *text == 'E') {
        plain.text[plain.length++] = *text++;
        if (*text == '-' || *text == '+')
            plain.text[plain.length++] = *text++;
        copy_digits(&text, &plain);
    }
    skip_spaces(&text);
    const char *scale = !currency && !take_currency(&text) && take(&text, WORDS("%")) ? "e-2" : "";
    memcpy(plain.text + plain.length, scale, strlen(scale) + 1);
    if (bracketed && !take(&text, WORDS(")")))
        return false;
    skip_spaces(&text);
    if (*text || !mlb_parse_real(plain.text, out))
        return false;
    *out = negative || bracketed ? -*out : *out;
    return true;
}

bool mlb_is_any_number(const char *text)
{
    double ignored = 0;
    return mlb_parse_real(text, &ignored) || mlb_parse_written_number(text, '.', &ignored) ||
           mlb_parse_written_number(text, ',', &ignored);
}

static bool is_month(const char *word, size_t length)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (int32_t m = 0; m < MLB_COUNT(months) && length >= 3; m++) {
        size_t same = 0;
        while (same < length && (word[same] | 0x20) == months[m][same])
            same++;
        if (same == length)
            return true;
    }
    return false;
}

/* Writes a text's shape: n for one or two digits, y for four, m for a month, a for another word. */
static void shape_of(const char *text, char *shape, size_t size)
{
    size_t length = 0;
    while (*text && length + 1 < size) {
        size_t digits = strspn(text, DIGITS), letters = 0;
        while ((text[letters] | 0x20) >= 'a' && (text[letters] | 0x20) <= 'z')
            letters++;
        if (digits)
            shape[length++] = digits <= 2 ? 'n' : digits == 4 ? 'y' : '#';
        else if (letters)
            shape[length++] = is_month(text, letters)        ? 'm'
                              : letters == 1 && *text == 'T' ? ' '
                                                             : 'a';
        else
            shape[length++] = *text;
        text += MLB_MAX(1, digits + letters);
    }
    shape[length] = '\0';
}

bool mlb_is_date(const char *text)
{
    char shape[24];
    shape_of(text, shape, sizeof shape);
    const char *rest = shape;
    if (take(&rest, WORDS("n:n")))
        return !*rest || strchr(": ", *rest);
    return take(&rest, WORDS("y-n-n", "y/n/n", "y.n.n", "n/n/y", "n-n-y", "n.n.y", "n/n/n", "n-m-y",
                             "n-m-n", "n m y", "n. m y", "m n, y", "m n y")) &&
           (!*rest || strchr(" ,", *rest));
}
