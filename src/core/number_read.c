/* Decimal text to doubles. The scanner is ours because reading a table is mostly this: strtod, and
 * double-conversion too, take longer for a number than pandas does for its whole cell
 * (docs/formats.md has the figures). strtod gets only what does not fit 64 bits or the table. */
#include "core/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/context.h"
#include "core/powers_of_five.h"

enum {
    EXACT_DIGITS = 15,     /* so many always fit a double */
    DECISIVE_DIGITS = 768, /* later digits matter only by being zero or not */
    EXPONENT_CEILING = 1000000000
};

static const double powers_of_ten[EXACT_DIGITS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool take_sign(const char **text)
{
    bool negative = **text == '-';
    if (negative || **text == '+')
        (*text)++;
    return negative;
}

/* `text` is at an e. Gives where the exponent ends, which is `text` if it has no digits. */
static const char *add_exponent(const char *text, int64_t *exponent)
{
    const char *at = text + 1;
    bool negative = take_sign(&at);
    if (!is_digit(*at))
        return text;
    int64_t size = 0;
    for (; is_digit(*at); at++)
        if (size < EXPONENT_CEILING)
            size = size * 10 + (*at - '0');
    *exponent += negative ? -size : size;
    return at;
}

/* strtod rounds correctly but reads the locale's decimal mark, so it gets digits without one. */
static double convert_long_digits(const char *digits, const char *end, int64_t exponent)
{
    char plain[DECISIVE_DIGITS + 32];
    size_t length = 0;
    bool rest_nonzero = false;
    for (; digits < end; digits++) {
        if (*digits == '.' || (length == 0 && *digits == '0'))
            continue;
        if (length < DECISIVE_DIGITS) {
            plain[length++] = *digits;
        } else {
            rest_nonzero |= *digits != '0';
            exponent++;
        }
    }
    snprintf(plain + length, sizeof plain - length, "%de%lld", rest_nonzero,
             (long long)exponent - 1);
    return strtod(plain, NULL);
}

#ifdef __SIZEOF_INT128__
/* mantissa x 10^exponent = mantissa x 5^exponent x 2^exponent, in integers. The top 64 bits, with
 * any remainder folded into the last, round to the same double as the exact value. */
static inline bool convert_exactly(uint64_t mantissa, int64_t exponent, double *out)
{
    if (mantissa == 0) {
        *out = 0;
        return true;
    }
    if (llabs(exponent) >= MLB_COUNT(powers_of_five))
        return false;
    uint64_t fives = powers_of_five[llabs(exponent)].value;
    int zeros = __builtin_clzll(mantissa), five_zeros = __builtin_clzll(fives);
    uint128 wide = mantissa << zeros;
    uint64_t top = 0, factor = fives << five_zeros;
    int64_t twos = exponent - zeros;
    if (exponent >= 0) {
        wide *= factor;
        top = (uint64_t)(wide >> 64) | ((uint64_t)wide != 0);
        twos += 64 - five_zeros;
    } else {
        /* This is under 2 short of the quotient, which matters only next to a tie. Ties lie at
         * multiples of 512. */
        top = (uint64_t)(wide * powers_of_five[-exponent].inverse >> 64);
        if ((top + 2) % 512 <= 2) {
            wide <<= 63;
            top = (uint64_t)(wide / factor);
            top |= (uint64_t)wide != top * factor;
        }
        twos += five_zeros - 63;
    }
    uint64_t scale_bits = (uint64_t)(1023 + twos + 1) << 52;
    double scale = 0;
    memcpy(&scale, &scale_bits, sizeof scale);
    *out = (double)(int64_t)(top >> 1 | (top & 1)) * scale;
    return true;
}
#else
#define convert_exactly(mantissa, exponent, out) false
#endif

/* Appends the digits among the next eight bytes to the mantissa, without a branch on how many there
 * are, which cannot be predicted. Gives their number. */
static inline int take_eight_digits(const char *text, uint64_t *mantissa, bool *overflow)
{
    static const uint64_t scales[9] = {1,      10,      100,      1000,     10000,
                                       100000, 1000000, 10000000, 100000000};
    const uint64_t each = 0x0101010101010101;
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word ^= '0' * each;
    uint64_t above_nine = (word | (word + 0x76 * each)) & 0x80 * each;
    int count = above_nine ? __builtin_ctzll(above_nine) / 8 : 8;
    word = word << (32 - 4 * count) << (32 - 4 * count);
    /* Neighbours join: digits into pairs, those into fours, those into eight. */
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    word = (word * 10000 + (word >> 32)) & 0xffffffff;
    *overflow |= __builtin_mul_overflow(*mantissa, scales[count], mantissa);
    *overflow |= __builtin_add_overflow(*mantissa, word, mantissa);
    return count;
}

static inline const char *take_digits(const char *at, uint64_t *mantissa, bool *overflow)
{
    for (; is_digit(*at); at++) {
        *overflow |= *mantissa >= UINT64_MAX / 10;
        *mantissa = *mantissa * 10 + (uint64_t)(*at - '0');
    }
    return at;
}

/* Finishes a number that has an exponent, or too many digits for the mantissa. It is a function of
 * its own so that the usual numbers need no stack frame. */
__attribute__((noinline)) static const char *scan_rest(const char *text, const char *digits_end,
                                                       uint64_t mantissa, int64_t exponent,
                                                       bool overflow, double *out)
{
    bool negative = take_sign(&text);
    const char *end = (*digits_end | ' ') == 'e' ? add_exponent(digits_end, &exponent) : digits_end;
    if (overflow || !convert_exactly(mantissa, exponent, out))
        *out = convert_long_digits(text, digits_end, exponent);
    *out = negative ? -*out : *out;
    return end;
}

/* With `padded`, bytes past the end of the text may be read. */
__attribute__((always_inline)) static inline const char *scan(const char *text, bool padded,
                                                              double *out)
{
    const char *first = text + ((*text == '-') | (*text == '+')), *at = first;
    uint64_t mantissa = 0, bits = 0;
    for (; is_digit(*at); at++)
        mantissa = mantissa * 10 + (uint64_t)(*at - '0');
    int64_t digits = at - first, exponent = 0;
    bool overflow = digits > 19;
    if (*at == '.') {
        const char *decimals = ++at;
        at = padded ? at + take_eight_digits(at, &mantissa, &overflow)
                    : take_digits(at, &mantissa, &overflow);
        while (padded && is_digit(*at)) { /* two steps, so that 16 and 17 decimals branch alike */
            at += take_eight_digits(at, &mantissa, &overflow);
            at += take_eight_digits(at, &mantissa, &overflow);
        }
        exponent = decimals - at;
        digits -= exponent;
    }
    if (digits == 0)
        return NULL;
    bool scientific = (*at | ' ') == 'e';
    double value = (double)(int64_t)mantissa;
    /* One operation on two exact doubles is correctly rounded (Clinger 1990). */
    if (digits <= EXACT_DIGITS && !scientific)
        value = exponent ? value / powers_of_ten[-exponent] : value;
    else if (scientific || overflow || !convert_exactly(mantissa, exponent, &value))
        return scan_rest(text, at, mantissa, exponent, overflow, out);
    memcpy(&bits, &value, sizeof bits);
    bits |= (uint64_t)(*text == '-') << 63;
    memcpy(out, &bits, sizeof bits);
    return at;
}

const char *mlb_scan_real(const char *text, double *out)
{
    return scan(text, true, out);
}

bool mlb_parse_real(const char *text, double *out)
{
    double value = 0;
    const char *end = scan(text, false, &value);
    if (!end || *end)
        return false;
    *out = value;
    return true;
}

bool mlb_parse_integer(const char *text, int64_t *out)
{
    bool negative = take_sign(&text);
    if (!is_digit(*text))
        return false;
    int64_t value = 0;
    for (; is_digit(*text); text++)
        if (__builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *text - '0', &value))
            return false;
    *out = negative ? -value : value;
    return *text == '\0';
}
