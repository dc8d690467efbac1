/* Users store these bytes. Whatever changes them must raise VERSION, and go on reading every
 * earlier one. */
#include "jobs/task_result.h"

#include <zlib.h>

#include "serialize/bytes.h"

enum { VERSION = 1, HEADER_BYTES = 24, MOST_COMPRESSION = 1100 };

#define ANY_REAL ((mlb_bounds){-INFINITY, INFINITY, .nan = true})

mlb_status mlb_task_result_init(mlb_task_result *self, mlb_context *context)
{
    self->outcomes.stride = 1;
    MLB_CHECK(MLB_ALLOCATE(context, self->outcomes.records, self->pipelines));
    return MLB_ALLOCATE(context, self->outcomes.metrics, self->pipelines);
}

static mlb_status serialize_count(mlb_bytes *archive, int64_t *count)
{
    int32_t value = (int32_t)*count;
    MLB_CHECK(mlb_bytes_integers(archive, &value, 1, INT32_MAX));
    *count = value;
    return MLB_OK;
}

static mlb_status serialize_outcome(mlb_bytes *archive, mlb_metrics *metrics, mlb_record *record,
                                    int32_t labels)
{
    int32_t status = (int32_t)record->status;
    MLB_CHECK(mlb_bytes_integers(archive, &status, 1, MLB_CANCELLED));
    record->status = (mlb_status)status;
    if (status != MLB_OK)
        return mlb_bytes_text(archive, &record->cause);
    MLB_CHECK(mlb_bytes_reals(archive, &record->fit_seconds, 1, ANY_REAL));
    MLB_CHECK(mlb_bytes_reals(archive, &record->predict_seconds, 1, ANY_REAL));
    MLB_CHECK(mlb_bytes_reals(archive, &record->resample_seconds, 1, ANY_REAL));
    MLB_CHECK(mlb_bytes_integers(archive, &record->rows_changed, 1, INT32_MAX));
    MLB_CHECK(serialize_count(archive, &metrics->absent_rows));
    MLB_CHECK(mlb_bytes_reals(archive, metrics->values, MLB_METRIC_COUNT, ANY_REAL));
    if (archive->loading)
        MLB_CHECK(MLB_ALLOCATE(archive->context, metrics->per_label, labels));
    for (mlb_label_metrics *label = metrics->per_label; label < metrics->per_label + labels;
         label++) {
        MLB_CHECK(serialize_count(archive, &label->positives));
        MLB_CHECK(serialize_count(archive, &label->predicted));
        MLB_CHECK(mlb_bytes_reals(archive, label->values, MLB_LABEL_METRIC_COUNT, ANY_REAL));
    }
    return MLB_OK;
}

static mlb_status serialize_body(mlb_task_result *self, mlb_bytes *archive)
{
    for (int32_t p = 0; p < self->pipelines; p++)
        MLB_CHECK(serialize_outcome(archive, &self->outcomes.metrics[p], &self->outcomes.records[p],
                                    self->labels));
    return mlb_bytes_text(archive, &self->warnings);
}

typedef struct {
    uint64_t version, key, body_size;
} header;

static mlb_status serialize_header(header *self, mlb_bytes *archive)
{
    MLB_CHECK(mlb_bytes_word(archive, &self->version));
    MLB_CHECK(mlb_bytes_word(archive, &self->key));
    return mlb_bytes_word(archive, &self->body_size);
}

mlb_status mlb_task_result_pack(const mlb_task_result *self, mlb_context *context, void **bytes,
                                int64_t *size)
{
    mlb_status status = MLB_OK;
    mlb_bytes body = {.context = context}, whole = {.context = context};
    mlb_string *packed = &whole.saved;
    mlb_task_result copy = *self;
    MLB_TRY(serialize_body(&copy, &body));
    uLong plain = (uLong)body.saved.length, room = compressBound(plain);
    MLB_TRY(serialize_header(&(header){VERSION, self->key, plain}, &whole));
    MLB_TRY(MLB_RESERVE(context, packed->bytes, packed->capacity, HEADER_BYTES + (int64_t)room));
    if (compress2((Bytef *)packed->bytes + HEADER_BYTES, &room, (const Bytef *)body.saved.bytes,
                  plain, Z_BEST_SPEED) != Z_OK)
        MLB_TRY(MLB_FAIL(context, MLB_ERROR_MEMORY, "out of memory; free some and try again"));
    *bytes = packed->bytes;
    *size = HEADER_BYTES + (int64_t)room;
    packed->bytes = NULL;
cleanup:
    free(body.saved.bytes);
    free(packed->bytes);
    return status;
}

static mlb_status inflate_body(mlb_task_result *self, mlb_bytes *packed, uLong plain)
{
    uint8_t *bytes = NULL;
    uLong found = plain;
    MLB_CHECK(MLB_ALLOCATE(packed->context, bytes, (int64_t)plain));
    mlb_status status = MLB_ERROR_DATA;
    if (uncompress(bytes, &found, packed->at, (uLong)(packed->end - packed->at)) == Z_OK &&
        found == plain) {
        mlb_bytes body = {packed->context, .loading = true, .at = bytes, .end = bytes + plain};
        status = serialize_body(self, &body);
        status = status == MLB_OK && body.at != body.end ? MLB_ERROR_DATA : status;
    }
    free(bytes);
    return status;
}

mlb_status mlb_task_result_unpack(mlb_task_result *self, mlb_context *context, const void *bytes,
                                  int64_t size)
{
    mlb_bytes packed = {context, .loading = true, .at = bytes,
                        .end = (const uint8_t *)bytes + MLB_MAX(size, 0)};
    header found = {0};
    mlb_status status = serialize_header(&found, &packed);
    if (status == MLB_OK && found.version > VERSION)
        return MLB_FAIL(context, MLB_ERROR_DATA,
                        "the result has format version %llu, which is newer than this manylabel "
                        "reads; upgrade it, or run the task again",
                        (unsigned long long)found.version);
    if (status == MLB_OK && found.key != self->key)
        return MLB_FAIL(
            context, MLB_ERROR_DATA,
            "the result is that of other data, options or pipelines; give every process "
            "the same");
    if (status == MLB_OK)
        status = found.body_size / MOST_COMPRESSION > (uint64_t)size
                     ? MLB_ERROR_DATA
                     : inflate_body(self, &packed, (uLong)found.body_size);
    if (status == MLB_ERROR_DATA)
        mlb_set_error(context, "the result is damaged; run the task again");
    return status;
}

bool mlb_task_result_lacked_memory(const mlb_task_result *self)
{
    for (int32_t p = 0; p < self->pipelines; p++)
        if (self->outcomes.records[p].status == MLB_ERROR_MEMORY)
            return true;
    return false;
}

void mlb_task_result_clear(mlb_task_result *self)
{
    for (int32_t p = 0; self->outcomes.metrics && p < self->pipelines; p++)
        mlb_outcome_clear(self->outcomes, p);
    free(self->outcomes.metrics);
    free(self->outcomes.records);
    free(self->warnings);
}
