#include "serialize/bytes.h"

#include <math.h>

mlb_status mlb_bytes_require(mlb_bytes *self, bool sound, const char *what)
{
    if (sound || !self->loading)
        return MLB_OK;
    return MLB_FAIL(self->context, MLB_ERROR_DATA, "the model is malformed (%s); train it again",
                    what);
}

mlb_status mlb_bytes_expect(mlb_bytes *self, double count, size_t size)
{
    return mlb_bytes_require(
        self, !self->loading || count * (double)size <= (double)(self->end - self->at),
        "a count exceeds the file");
}

/* Copies items of `size` bytes between the host's byte order and little-endian. */
static void copy_ordered(void *to, const void *from, int64_t count, size_t size)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    mlb_copy_bytes(to, from, count, size);
#else
    for (size_t byte = 0; byte < (size_t)count * size; byte++)
        ((uint8_t *)to)[byte] = ((const uint8_t *)from)[byte ^ (size - 1)];
#endif
}

static mlb_status copy_items(mlb_bytes *self, void *values, int64_t count, size_t size)
{
    int64_t bytes = count * (int64_t)size;
    if (self->loading) {
        MLB_CHECK(mlb_bytes_expect(self, (double)count, size));
        copy_ordered(values, self->at, count, size);
        self->at += bytes;
        return MLB_OK;
    }
    mlb_string *saved = &self->saved;
    MLB_CHECK(MLB_RESERVE(self->context, saved->bytes, saved->capacity, saved->length + bytes));
    copy_ordered(saved->bytes + saved->length, values, count, size);
    saved->length += bytes;
    return MLB_OK;
}

mlb_status mlb_bytes_word(mlb_bytes *self, uint64_t *value)
{
    return copy_items(self, value, 1, sizeof *value);
}

mlb_status mlb_bytes_flags(mlb_bytes *self, bool *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        uint8_t byte = !self->loading && values[i];
        MLB_CHECK(copy_items(self, &byte, 1, 1));
        MLB_CHECK(mlb_bytes_require(self, byte <= 1, "a flag is neither 0 nor 1"));
        if (self->loading)
            values[i] = byte;
    }
    return MLB_OK;
}

mlb_status mlb_bytes_integers(mlb_bytes *self, int32_t *values, int64_t count, int64_t end)
{
    MLB_CHECK(copy_items(self, values, count, sizeof *values));
    bool sound = true;
    for (int64_t i = 0; self->loading && i < count; i++)
        sound &= values[i] >= 0 && values[i] < end;
    if (!sound) /* so that clearing a half-loaded thing never trusts them */
        MLB_ZERO(values, count);
    return mlb_bytes_require(self, sound, "an integer is out of range");
}

static bool is_within(double value, mlb_bounds bounds)
{
    return (value >= bounds.low && value <= bounds.high) || (bounds.nan && isnan(value));
}

mlb_status mlb_bytes_reals(mlb_bytes *self, double *values, int64_t count, mlb_bounds bounds)
{
    MLB_CHECK(copy_items(self, values, count, sizeof *values));
    bool sound = true;
    for (int64_t i = 0; self->loading && i < count; i++)
        sound &= is_within(values[i], bounds);
    return mlb_bytes_require(self, sound, "a number is out of range");
}

mlb_status mlb_bytes_floats(mlb_bytes *self, float *values, int64_t count, mlb_bounds bounds)
{
    MLB_CHECK(copy_items(self, values, count, sizeof *values));
    bool sound = true;
    for (int64_t i = 0; self->loading && i < count; i++)
        sound &= is_within(values[i], bounds);
    return mlb_bytes_require(self, sound, "a number is out of range");
}

mlb_status mlb_bytes_text(mlb_bytes *self, char **text)
{
    int32_t length = self->loading ? 0 : (int32_t)strlen(*text);
    MLB_CHECK(mlb_bytes_integers(self, &length, 1, INT32_MAX));
    MLB_CHECK(mlb_bytes_expect(self, length, 1));
    if (self->loading)
        MLB_CHECK(MLB_ALLOCATE(self->context, *text, (int64_t)length + 1));
    MLB_CHECK(copy_items(self, *text, length, 1));
    return mlb_bytes_require(self, strlen(*text) == (size_t)length, "a text holds a NUL");
}
