/* What a file's name says about its format. Case and a final .gz do not matter. */
#ifndef MLB_IO_STREAM_ENDINGS_H
#define MLB_IO_STREAM_ENDINGS_H

#include <stdbool.h>

/* The formats that can be written. */
typedef enum mlb_ending {
    MLB_ENDING_OTHER,
    MLB_ENDING_ARFF,
    MLB_ENDING_KEEL,
    MLB_ENDING_CSV,
    MLB_ENDING_TSV,
    MLB_ENDING_LIBSVM,
    MLB_ENDING_XMC
} mlb_ending;

/* `ending` starts with its dot, and has at most 15 bytes. */
bool mlb_has_ending(const char *path, const char *ending);
mlb_ending mlb_ending_of(const char *path);

#endif
