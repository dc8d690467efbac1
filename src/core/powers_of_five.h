/* The table for converting decimal to binary exactly, where there are 128-bit integers. */
#ifndef MLB_CORE_POWERS_OF_FIVE_H
#define MLB_CORE_POWERS_OF_FIVE_H

#include <stdint.h>

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 uint128;

#define FIVES(power) \
    { \
        power, (uint64_t)(((uint128)1 << 127) / ((uint64_t)(power) << __builtin_clzll(power))) \
    }

/* Up to the last that fits 63 bits. The inverse is 2^127 over the power shifted to the top. */
static const struct {
    uint64_t value, inverse;
} powers_of_five[] = {{1, 0},
                      FIVES(5),
                      FIVES(25),
                      FIVES(125),
                      FIVES(625),
                      FIVES(3125),
                      FIVES(15625),
                      FIVES(78125),
                      FIVES(390625),
                      FIVES(1953125),
                      FIVES(9765625),
                      FIVES(48828125),
                      FIVES(244140625),
                      FIVES(1220703125),
                      FIVES(6103515625),
                      FIVES(30517578125),
                      FIVES(152587890625),
                      FIVES(762939453125),
                      FIVES(3814697265625),
                      FIVES(19073486328125),
                      FIVES(95367431640625),
                      FIVES(476837158203125),
                      FIVES(2384185791015625),
                      FIVES(11920928955078125),
                      FIVES(59604644775390625),
                      FIVES(298023223876953125),
                      FIVES(1490116119384765625),
                      FIVES(7450580596923828125)};
#endif

#endif
