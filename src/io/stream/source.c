#include "io/stream/source.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"
#include "io/stream/file_error.h"

enum {
    CHUNK_BYTES = 1 << 17,
    SAMPLE_BYTES = 1 << 20,
    FEWEST_SAMPLE_LINES = 30, /* unless that takes as many times the bytes */
    /* Deflate reaches about 1030, on one byte repeated; a table of nearly all zeros about 400. */
    MOST_EXPANSION = 800,
    ALWAYS_EXPANDED_BYTES = 64 << 20
};

static mlb_status read_line(mlb_source *self);

static mlb_status take_sample(mlb_source *self)
{
    for (int64_t bytes = 0;
         self->sampled_lines < MLB_SAMPLE_LINES &&
         bytes < (self->sampled_lines < FEWEST_SAMPLE_LINES ? FEWEST_SAMPLE_LINES : 1) *
                     (int64_t)SAMPLE_BYTES;
         self->sampled_lines++) {
        MLB_CHECK(read_line(self));
        if (!self->line)
            break;
        MLB_CHECK(mlb_texts_append(&self->sample, self->context, self->previous_end));
        MLB_CHECK(mlb_texts_append(&self->sample, self->context, self->line));
        bytes += self->line_length;
    }
    mlb_source_rewind(self);
    return MLB_OK;
}

mlb_status mlb_source_open(mlb_source *self, mlb_context *context, const char *path)
{
    bool piped = strcmp(path, "-") == 0;
    path = piped ? "<stdin>" : path;
    *self = (mlb_source){.context = context, .path = path, .is_standard_input = piped};
    MLB_CHECK(mlb_string_append(&self->text, context, "", 0));
    int descriptor =
        piped ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return mlb_file_error(context, path, "open", errno);
    struct stat about = {0};
    fstat(descriptor, &about);
    self->file = gzdopen(descriptor, "rb"); /* passes other files through as they are */
    if (!self->file) {
        close(descriptor);
        return mlb_file_error(context, path, "open", ENOMEM);
    }
    gzbuffer(self->file, CHUNK_BYTES / 2);
    mlb_progress_begin(&self->progress, context, "Reading", about.st_size);
    return take_sample(self);
}

static mlb_status read_chunk(mlb_source *self)
{
    mlb_string *into = &self->undecoded;
    MLB_CHECK(mlb_check_cancelled(self->context));
    MLB_CHECK(MLB_RESERVE(self->context, into->bytes, into->capacity, into->length + CHUNK_BYTES));
    int count = gzread(self->file, into->bytes + into->length, CHUNK_BYTES);
    int cause = errno, problem = Z_OK;
    gzerror(self->file, &problem);
    if (problem == Z_ERRNO || problem == Z_MEM_ERROR)
        return mlb_file_error(self->context, self->path, "read",
                              problem == Z_ERRNO ? cause : ENOMEM);
    if (problem != Z_OK || count < 0)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%s: the gzip data is %s; copy or download the file again", self->path,
                        problem == Z_BUF_ERROR ? "cut short" : "damaged");
    into->length += count;
    self->exhausted = count < CHUNK_BYTES;
    int64_t offset = gzoffset(self->file); /* -1 in a pipe */
    self->decompressed += count;
    if (self->decompressed > ALWAYS_EXPANDED_BYTES && offset > 0 &&
        self->decompressed / offset >= MOST_EXPANSION)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%s: the gzip data expands more than %d times, which is the limit; if it "
                        "is a real data file, unpack it first",
                        self->path, MOST_EXPANSION);
    mlb_progress_advance(&self->progress, offset - self->reported);
    self->reported = offset;
    return MLB_OK;
}

static mlb_status open_converter(mlb_source *self, const char *encoding, iconv_t *out)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return MLB_FAIL(self->context, MLB_ERROR_DATA,
                        "%s: this system cannot read %s text; save the file as UTF-8", self->path,
                        encoding);
    *out = converter;
    return MLB_OK;
}

/* Appends the conversion, and leaves in `*length` the bytes of a character that was cut off. */
static mlb_status convert(mlb_source *self, iconv_t converter, char *bytes, int64_t *length,
                          mlb_string *out)
{
    size_t left = (size_t)*length, room = 3 * left;
    MLB_CHECK(MLB_RESERVE(self->context, out->bytes, out->capacity, out->length + 3 * *length + 1));
    char *to = out->bytes + out->length;
    bool invalid = iconv(converter, &bytes, &left, &to, &room) == (size_t)-1 && errno != EINVAL;
    *to = '\0';
    out->length = to - out->bytes;
    *length = (int64_t)left;
    if (invalid || (left > 0 && self->exhausted))
        return MLB_FAIL(
            self->context, MLB_ERROR_DATA,
            "%s: this is not UTF-8, UTF-16 or Windows-1252 text; save the file as UTF-8",
            self->path);
    return MLB_OK;
}

/* Yields the length of the byte-order mark. */
static mlb_status detect_encoding(mlb_source *self, int64_t *mark)
{
    unsigned char start[4] = {' ', ' ', ' ', ' '};
    MLB_COPY(start, self->undecoded.bytes, MLB_MIN(self->undecoded.length, 4));
    if (memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "\xd0\xcf\x11\xe0", 4) == 0)
        return MLB_FAIL(
            self->context, MLB_ERROR_DATA,
            "%s: this is a workbook or a zip archive; save the sheet as CSV, or unpack the archive",
            self->path);
    bool little = start[0] == 0xff && start[1] == 0xfe, big = start[0] == 0xfe && start[1] == 0xff;
    *mark = little || big ? 2 : 0;
    if (memcmp(start, "\xef\xbb\xbf", 3) == 0)
        *mark = 3;
    little |= start[0] && !start[1] && start[2] && !start[3];
    big |= !start[0] && start[1] && !start[2] && start[3];
    if (!little && !big)
        return MLB_OK;
    return open_converter(self, little ? "UTF-16LE" : "UTF-16BE", &self->from_utf16);
}

static mlb_status refill(mlb_source *self)
{
    mlb_string *text = &self->text, *raw = &self->undecoded;
    text->length -= self->consumed;
    memmove(text->bytes, text->bytes + self->consumed, (size_t)text->length + 1);
    self->consumed = 0;
    MLB_CHECK(read_chunk(self));
    int64_t mark = 0;
    if (!self->started)
        MLB_CHECK(detect_encoding(self, &mark));
    self->started = true;
    int64_t left = raw->length - mark;
    if (self->from_utf16) {
        MLB_CHECK(convert(self, self->from_utf16, raw->bytes + mark, &left, text));
    } else {
        MLB_CHECK(mlb_string_append(text, self->context, raw->bytes + mark, left));
        left = 0;
    }
    memmove(raw->bytes, raw->bytes + raw->length - left, (size_t)left);
    raw->length = left;
    return MLB_OK;
}

/* Skips the second half of a CRLF, which may arrive with the next chunk. */
static mlb_status finish_line_end(mlb_source *self)
{
    if (self->after_return && self->consumed == self->text.length && !self->exhausted)
        MLB_CHECK(refill(self));
    bool both = self->after_return && self->text.bytes[self->consumed] == '\n';
    self->consumed += both;
    self->previous_end = both ? "\r\n" : self->after_return ? "\r" : "\n";
    self->after_return = false;
    return MLB_OK;
}

static mlb_status read_line(mlb_source *self)
{
    MLB_CHECK(finish_line_end(self));
    int64_t length = 0;
    for (;;) {
        length += (int64_t)strcspn(self->text.bytes + self->consumed + length, "\r\n");
        if (length > MLB_MAX_LINE_BYTES)
            return MLB_SOURCE_FAIL_AT(
                self, self->line_number + 1,
                "the line is longer than %d MiB; check that this is a data file",
                MLB_MAX_LINE_BYTES >> 20);
        if (self->consumed + length < self->text.length || self->exhausted)
            break;
        MLB_CHECK(refill(self));
    }
    char *line = self->text.bytes + self->consumed;
    bool has_end = self->consumed + length < self->text.length;
    self->line = has_end || length > 0 ? line : NULL;
    self->line_number += self->line != NULL;
    if (has_end && line[length] == '\0')
        return MLB_SOURCE_FAIL(self, "there is a NUL byte, so this is not text; give a CSV, ARFF "
                                     "or LIBSVM file, plain or compressed with gzip");
    self->after_return = line[length] == '\r';
    self->consumed += length + has_end;
    length -= !has_end && length > 0 && line[length - 1] == '\x1a'; /* as old DOS programs append */
    self->line_length = length;
    line[length] = '\0';
    if (mlb_is_utf8(line, length))
        return MLB_OK;
    if (!self->from_windows)
        MLB_CHECK(open_converter(self, "WINDOWS-1252", &self->from_windows));
    self->recoded_line.length = 0;
    MLB_CHECK(convert(self, self->from_windows, line, &length, &self->recoded_line));
    self->line = self->recoded_line.bytes;
    self->line_length = self->recoded_line.length;
    return MLB_OK;
}

mlb_status mlb_source_next(mlb_source *self)
{
    if (self->line_number >= self->sampled_lines && !self->sampling)
        return read_line(self);
    self->line = NULL;
    if (self->line_number < self->sampled_lines) {
        self->previous_end = mlb_texts_get(&self->sample, 2 * self->line_number);
        self->line = mlb_source_sampled(self, self->line_number++);
    }
    self->line_length = self->line ? (int64_t)strlen(self->line) : 0;
    return MLB_OK;
}

void mlb_source_rewind(mlb_source *self)
{
    self->line_number = 0;
}

void mlb_source_close(mlb_source *self)
{
    mlb_texts_clear(&self->sample);
    mlb_progress_end(&self->progress);
    if (self->file)
        gzclose(self->file);
    if (self->from_utf16)
        iconv_close(self->from_utf16);
    if (self->from_windows)
        iconv_close(self->from_windows);
    free(self->undecoded.bytes);
    free(self->text.bytes);
    free(self->recoded_line.bytes);
}
