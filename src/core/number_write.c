/* Doubles to text as by printf, with a decimal point in any locale. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/number.h"
#include "core/platform/platform.h"

mlb_number_text mlb_format_rounded(double value, int digits)
{
    char local[64];
    snprintf(local, sizeof local, "%.*g", digits, value);
    mlb_number_text result = {{0}};
    char *to = result.text;
    for (const char *from = local; *from; from++) {
        /* Anything else is the locale's decimal mark, which may take several bytes. */
        if ((*from >= '0' && *from <= '9') || *from == '-' || *from == '+' ||
            (*from >= 'a' && *from <= 'z'))
            *to++ = *from;
        else if (to == result.text || to[-1] != '.')
            *to++ = '.';
    }
    return result;
}

/* Most cells were read from a few digits, and printf is slow to find those again. If up to 15
 * digits over a power of ten give the value, "%.15g" prints just them: both are exact as doubles,
 * so their quotient is rounded as their text would be. Outside this range it prints an exponent. */
static bool format_short(double value, mlb_number_text *out)
{
    double size = fabs(value), unit = 1;
    int decimals = 0;
    if (!(size >= 1e-4 && size < 1e15))
        return false;
    for (; size * unit < 1e14; decimals++)
        unit *= 10;
    int64_t digits = (int64_t)(size * unit + 0.5);
    if ((double)digits / unit != size)
        return false;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    char backwards[sizeof out->text];
    int length = 0;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0)
            backwards[length++] = '.';
        backwards[length++] = (char)('0' + digits % 10);
    }
    if (value < 0)
        backwards[length++] = '-';
    for (int i = 0; i < length; i++)
        out->text[i] = backwards[length - 1 - i];
    return true;
}

mlb_number_text mlb_format_real(double value)
{
    /* Labels and counts, which are most cells of many files. */
    if (value >= 0 && value < 10 && value == floor(value) && !signbit(value))
        return (mlb_number_text){{(char)('0' + (int)value)}};
    mlb_number_text quick = {{0}};
    if (format_short(value, &quick))
        return quick;
    for (int digits = 15; digits < 17; digits++) {
        mlb_number_text candidate = mlb_format_rounded(value, digits);
        double back = 0;
        if (mlb_parse_real(candidate.text, &back) && back == value)
            return candidate;
    }
    return mlb_format_rounded(value, 17);
}

mlb_number_text mlb_format_decimals(double value, int decimals)
{
    mlb_number_text out;
    long long unit = llround(pow(10, decimals)),
              units = fabs(value) < 1e12 ? llround(value * (double)unit) : 0;
    snprintf(out.text, sizeof out.text, "%s%lld.%0*lld", units < 0 ? "-" : "", llabs(units) / unit,
             decimals, llabs(units) % unit);
    return out;
}
