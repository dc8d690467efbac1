/* Numbers to and from text, the same in every locale. */
#ifndef MLB_CORE_NUMBER_H
#define MLB_CORE_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

enum { MLB_SCAN_OVERRUN = 8 };

typedef struct mlb_number_text {
    char text[32];
} mlb_number_text;

/* The whole text must be one decimal number. Correctly rounded; too large gives infinity. */
bool mlb_parse_real(const char *text, double *out);
/* The same for a number at the start of a text. Gives where it ends, or NULL if there is
 * none. It may read MLB_SCAN_OVERRUN bytes past the end of the text. */
const char *mlb_scan_real(const char *text, double *out);
/* The whole text must be digits with an optional sign, within the range of int64_t. */
bool mlb_parse_integer(const char *text, int64_t *out);
/* The fewest of 15, 16 or 17 significant digits that read back as the same double. */
mlb_number_text mlb_format_real(double value);
/* For messages. */
mlb_number_text mlb_format_rounded(double value, int digits);

/* With 1 to 6 decimals, for values below 1e12; never "-0.0". */
mlb_number_text mlb_format_decimals(double value, int decimals);

#endif
