#include "core/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_POWERS = 22,     /* 10^22 is the last power of ten that a double holds exactly */
    DECISIVE_DIGITS = 768, /* later digits matter only by being zero or not */
    EXPONENT_CEILING = 1000000000
};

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

static bool parse_exponent(const char *text, int64_t *exponent)
{
    *exponent = 0;
    if (*text != 'e' && *text != 'E')
        return *text == '\0';
    text++;
    bool negative = take_sign(&text);
    if (!is_digit(*text))
        return false;
    for (; is_digit(*text); text++)
        if (*exponent < EXPONENT_CEILING)
            *exponent = *exponent * 10 + (*text - '0');
    if (negative)
        *exponent = -*exponent;
    return *text == '\0';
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
static bool convert_exactly(uint64_t mantissa, int64_t exponent, double *out)
{
    enum { LAST_POWER = 27 }; /* of five that fits 63 bits */
    if (llabs(exponent) > LAST_POWER || mantissa == 0)
        return false;
    uint64_t fives = 1, square = 5;
    for (int64_t bits = llabs(exponent); bits; bits >>= 1, square *= square)
        fives *= bits & 1 ? square : 1;
    int zeros = __builtin_clzll(mantissa), five_zeros = __builtin_clzll(fives);
    __extension__ unsigned __int128 wide = mantissa << zeros;
    uint64_t top = 0, factor = fives << five_zeros;
    int64_t twos = exponent - zeros;
    if (exponent >= 0) {
        wide *= factor;
        top = (uint64_t)(wide >> 64) | ((uint64_t)wide != 0);
        twos += 64 - five_zeros;
    } else {
        wide <<= 63;
        top = (uint64_t)(wide / factor);
        top |= (uint64_t)wide != top * factor;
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

bool mlb_parse_real(const char *text, double *out)
{
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const uint64_t exact_limit = (uint64_t)1 << 53, room_for_a_digit = UINT64_MAX / 10 - 1;
    bool whole = true; /* the mantissa has every digit */
    bool negative = take_sign(&text);
    const char *digits = text;
    const char *point = NULL;
    uint64_t mantissa = 0;
    for (; is_digit(*text) || (*text == '.' && !point); text++) {
        if (*text == '.')
            point = text;
        else if (mantissa <= room_for_a_digit)
            mantissa = mantissa * 10 + (uint64_t)(*text - '0');
        else
            whole = false;
    }
    int64_t exponent = 0;
    if (text - digits == (point ? 1 : 0) || !parse_exponent(text, &exponent))
        return false;
    if (point)
        exponent -= text - point - 1;

    /* One operation on two exact doubles is correctly rounded (Clinger 1990). */
    double value = (double)mantissa;
    if (mantissa <= exact_limit && llabs(exponent) <= EXACT_POWERS)
        value = exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
    else if (!whole || !convert_exactly(mantissa, exponent, &value))
        value = convert_long_digits(digits, text, exponent);
    *out = negative ? -value : value;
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

mlb_number_text mlb_format_rounded(double value, int digits)
{
    char local[64];
    snprintf(local, sizeof local, "%.*g", digits, value);
    mlb_number_text result = {{0}};
    char *to = result.text;
    for (const char *from = local; *from; from++) {
        /* Anything else is the locale's decimal mark, which may take several bytes. */
        if (is_digit(*from) || *from == '-' || *from == '+' || (*from >= 'a' && *from <= 'z'))
            *to++ = *from;
        else if (to == result.text || to[-1] != '.')
            *to++ = '.';
    }
    return result;
}

mlb_number_text mlb_format_real(double value)
{
    if (value >= 0 && value < 10 && value == floor(value) && !signbit(value))
        return (mlb_number_text){{(char)('0' + (int)value)}};
    for (int digits = 15; digits < 17; digits++) {
        mlb_number_text candidate = mlb_format_rounded(value, digits);
        double back = 0;
        if (mlb_parse_real(candidate.text, &back) && back == value)
            return candidate;
    }
    return mlb_format_rounded(value, 17);
}
