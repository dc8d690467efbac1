#include "io/stream/decoder.h"

#include <errno.h>
#include <stdio.h>
#include <uchardet.h>

#include "core/memory.h"

enum {
    DECIDING_BYTES = 1 << 16, /* from the first that is not ASCII */
    SAMPLE_BYTES = 1 << 12,   /* of those, for uchardet */
    LONGEST_CHARACTER = 4
};

mlb_status mlb_decoder_set(mlb_decoder *self, mlb_context *context, const char *name)
{
    snprintf(self->encoding, sizeof self->encoding, "%s", name);
    if (mlb_equal_ignoring_case(name, "UTF-8") || mlb_equal_ignoring_case(name, "UTF8"))
        return MLB_OK;
    /* To iconv, no name means the locale's encoding, and //IGNORE means dropping bytes. */
    bool plain = *name && !strchr(name, '/');
    iconv_t converter = plain ? iconv_open("UTF-8", name) : NULL;
    if (!plain || (intptr_t)converter == -1)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "this system knows no encoding '%.40s'; give --encoding a name that `iconv "
                        "-l` lists, such as utf-8, utf-16, latin1, windows-1250 or shift_jis",
                        name);
    self->converter = converter;
    return MLB_OK;
}

static bool is_multibyte(const char *name)
{
    static const char *const starts[] = {"UTF-", "EUC-", "SHIFT_JIS", "UHC", "BIG5", "GB18030"};
    for (int32_t i = 0; i < MLB_COUNT(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Copies each distinct run of characters that are not ASCII once, and gives the length. A table
 * repeats its values, and uchardet takes a dozen of O’Brien in Windows-1252 for Japanese. */
static size_t sample_runs(const char *bytes, int64_t count, char *sample)
{
    const unsigned char *at = (const unsigned char *)bytes, *end = at + count;
    size_t length = 0;
    while ((at += mlb_ascii_span((const char *)at, end - at)) < end && length < SAMPLE_BYTES) {
        const unsigned char *run = at++;
        while (at < end && (at[0] >= 0x80 || at[-1] >= 0x80)) /* a second byte may be below */
            at++;
        size_t size = MLB_MIN((size_t)(at - run), SAMPLE_BYTES - length);
        if (!memmem(sample, length, run, size)) {
            memcpy(sample + length, run, size);
            length += size;
        }
    }
    return length;
}

/* uchardet tells the single-byte code pages apart badly, so the commonest stands for them all. */
static mlb_status detect(mlb_decoder *self, mlb_context *context, const char *bytes, int64_t count)
{
    char sample[SAMPLE_BYTES] = "";
    size_t length = sample_runs(bytes, count, sample);
    uchardet_t detector = uchardet_new();
    bool handled = uchardet_handle_data(detector, sample, length) == 0;
    uchardet_data_end(detector);
    const char *name = uchardet_get_charset(detector);
    mlb_status status =
        handled
            ? mlb_decoder_set(self, context, is_multibyte(name) ? name : "Windows-1252")
            : MLB_FAIL(context, MLB_ERROR_MEMORY,
                       "there is no memory to detect the encoding; free some, or give --encoding");
    uchardet_delete(detector);
    return status;
}

/* uchardet knows UTF-16 only by its byte-order mark. Without one, ASCII shows as every other byte
 * 0. */
static mlb_status notice_unmarked_utf16(mlb_decoder *self, mlb_context *context,
                                        const mlb_string *bytes)
{
    const char *at = bytes->bytes;
    if (bytes->length < 4 || !at[0] == !at[1] || !at[0] != !at[2] || !at[1] != !at[3])
        return MLB_OK;
    return mlb_decoder_set(self, context, at[0] ? "UTF-16LE" : "UTF-16BE");
}

/* Both of these decode the bytes from `*used` up to `end`, as far as those are valid. */
static mlb_status copy_utf8(mlb_decoder *self, mlb_context *context, const char *bytes,
                            int64_t *used, int64_t end, mlb_string *text)
{
    int64_t valid = mlb_utf8_span(bytes + *used, end - *used);
    MLB_CHECK(mlb_string_append(text, context, bytes + *used, valid));
    *used += valid;
    self->stuck = end - *used >= LONGEST_CHARACTER;
    return MLB_OK;
}

static mlb_status convert(mlb_decoder *self, mlb_context *context, char *bytes, int64_t *used,
                          int64_t end, mlb_string *text)
{
    char *from = bytes + *used;
    size_t left = (size_t)(end - *used);
    for (int cause = E2BIG; cause == E2BIG;) {
        size_t room = 3 * left + 16;
        MLB_CHECK(
            MLB_RESERVE(context, text->bytes, text->capacity, text->length + (int64_t)room + 1));
        char *to = text->bytes + text->length;
        /* With no bytes, this gives up a letter that iconv holds back for a possible accent. */
        cause = iconv(self->converter, left ? &from : NULL, &left, &to, &room) == (size_t)-1 ? errno
                                                                                             : 0;
        *to = '\0';
        text->length = to - text->bytes;
        self->stuck = cause == EILSEQ;
    }
    *used = from - bytes;
    return MLB_OK;
}

/* Passes ASCII on, and chooses the encoding once there is enough after it to go by. Valid UTF-8 is
 * not shown to uchardet, which takes some short samples of it for a Latin code page. */
static mlb_status choose(mlb_decoder *self, mlb_context *context, const mlb_string *bytes,
                         bool last, int64_t *used, mlb_string *text)
{
    *used = mlb_ascii_span(bytes->bytes, bytes->length);
    MLB_CHECK(mlb_string_append(text, context, bytes->bytes, *used));
    const char *rest = bytes->bytes + *used;
    int64_t count = bytes->length - *used;
    if (count < (last ? 1 : DECIDING_BYTES + LONGEST_CHARACTER))
        return MLB_OK;
    int64_t deciding = MLB_MIN(count, DECIDING_BYTES),
            valid = mlb_utf8_span(rest, MLB_MIN(count, DECIDING_BYTES + LONGEST_CHARACTER));
    if (valid >= deciding)
        return mlb_decoder_set(self, context, "UTF-8");
    MLB_CHECK(detect(self, context, rest, deciding));
    self->guessed = strncmp(self->encoding, "UTF-", 4) != 0;
    return MLB_OK;
}

mlb_status mlb_decoder_run(mlb_decoder *self, mlb_context *context, mlb_string *bytes, bool last,
                           mlb_string *text)
{
    int64_t used = 0;
    if (!self->started && !*self->encoding)
        MLB_CHECK(notice_unmarked_utf16(self, context, bytes));
    self->started = true;
    if (!*self->encoding)
        MLB_CHECK(choose(self, context, bytes, last, &used, text));
    if (self->converter && used < bytes->length)
        MLB_CHECK(convert(self, context, bytes->bytes, &used, bytes->length, text));
    else if (*self->encoding)
        MLB_CHECK(copy_utf8(self, context, bytes->bytes, &used, bytes->length, text));
    if (self->converter && last)
        MLB_CHECK(convert(self, context, bytes->bytes, &used, used, text));
    bytes->length -= used;
    memmove(bytes->bytes, bytes->bytes + used, (size_t)bytes->length);
    self->stuck |= last && bytes->length > 0;
    return MLB_OK;
}

void mlb_decoder_clear(mlb_decoder *self)
{
    if (self->converter)
        iconv_close(self->converter);
}
