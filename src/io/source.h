/* A text file as lines of UTF-8, whatever its compression, encoding and line ends. */
#ifndef MLB_IO_SOURCE_H
#define MLB_IO_SOURCE_H

#include <iconv.h>
#include <zlib.h>

#include "core/progress.h"
#include "core/text.h"

enum { MLB_MAX_LINE_BYTES = 256 << 20 };

typedef struct mlb_source {
    mlb_context *context;
    const char *path;
    int64_t line_number;
    const char *line; /* without its end; NULL after the last */
    int64_t line_length;

    gzFile file;
    mlb_string undecoded, text, recoded_line;
    int64_t consumed; /* of `text` */
    bool started, exhausted, after_return;
    iconv_t from_utf16, from_windows; /* NULL until needed */
    mlb_progress progress;
    int64_t reported;
} mlb_source;

/* The caller closes `self`, after a failure too. */
mlb_status mlb_source_open(mlb_source *self, mlb_context *context, const char *path);
mlb_status mlb_source_next(mlb_source *self);
void mlb_source_close(mlb_source *self);

/* Fails with "FILE:LINE: ...", for the current line or another. */
#define MLB_SOURCE_FAIL(source, ...) MLB_SOURCE_FAIL_AT(source, (source)->line_number, __VA_ARGS__)
#define MLB_SOURCE_FAIL_AT(source, line, ...) \
    (mlb_set_error((source)->context, __VA_ARGS__), \
     mlb_prefix_error((source)->context, "%s:%lld: ", (source)->path, (long long)(line)), \
     MLB_ERROR_DATA)

#endif
