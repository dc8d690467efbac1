/* A file's bytes as UTF-8, in one encoding from start to end. */
#ifndef MLB_IO_STREAM_DECODER_H
#define MLB_IO_STREAM_DECODER_H

#include <iconv.h>

#include "core/text.h"

/* Starts zeroed. Unless an encoding is set, ASCII passes as it is, and the bytes from the first
 * other one on decide. */
typedef struct mlb_decoder {
    char encoding[48]; /* empty until it is known */
    iconv_t converter; /* NULL for UTF-8, which is only checked */
    bool started;
    bool guessed; /* the encoding is not Unicode, and nothing but statistics speaks for it */
    bool stuck;   /* the next byte is not valid in the encoding */
} mlb_decoder;

/* `name` is any that iconv knows. */
mlb_status mlb_decoder_set(mlb_decoder *self, mlb_context *context, const char *name);
/* Moves what it can decode from the start of `bytes` to the end of `text`. Unless these are the
 * `last` bytes, it may leave some until more have been appended. */
mlb_status mlb_decoder_run(mlb_decoder *self, mlb_context *context, mlb_string *bytes, bool last,
                           mlb_string *text);
void mlb_decoder_clear(mlb_decoder *self);

#endif
