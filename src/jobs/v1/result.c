#include "jobs/v1/result.h"

#include "jobs/inflate.h"

static const mlb_metric stored_metrics[] = {
    MLB_HAMMING_LOSS,   MLB_SUBSET_ACCURACY, MLB_EXAMPLE_ACCURACY, MLB_EXAMPLE_PRECISION,
    MLB_EXAMPLE_RECALL, MLB_EXAMPLE_F1,      MLB_MICRO_PRECISION,  MLB_MICRO_RECALL,
    MLB_MICRO_F1,       MLB_MICRO_AUC,       MLB_MACRO_PRECISION,  MLB_MACRO_RECALL,
    MLB_MACRO_F1,       MLB_MACRO_AUC,       MLB_MACRO_AUPRC,      MLB_ONE_ERROR,
    MLB_COVERAGE,       MLB_RANKING_LOSS,    MLB_AVERAGE_PRECISION};
static const int stored_label_metrics[] = {MLB_PRECISION, MLB_RECALL, MLB_F1, MLB_AUC, MLB_AUPRC};

static mlb_status read_real(mlb_bytes *bytes, double *out)
{
    return mlb_bytes_reals(bytes, out, 1, (mlb_bounds){-INFINITY, INFINITY, .nan = true});
}

static mlb_status read_label(mlb_bytes *bytes, mlb_label_metrics *out)
{
    int32_t counts[2] = {0};
    MLB_CHECK(mlb_bytes_integers(bytes, counts, 2, INT32_MAX));
    out->positives = counts[0];
    out->predicted = counts[1];
    for (int m = 0; m < MLB_LABEL_METRIC_COUNT; m++)
        out->values[m] = NAN;
    for (int m = 0; m < MLB_COUNT(stored_label_metrics); m++)
        MLB_CHECK(read_real(bytes, &out->values[stored_label_metrics[m]]));
    return MLB_OK;
}

static mlb_status read_outcome(mlb_bytes *bytes, int32_t labels, mlb_metrics *metrics,
                               mlb_record *record)
{
    int32_t status = 0, counts[2] = {0};
    MLB_CHECK(mlb_bytes_integers(bytes, &status, 1, MLB_CANCELLED));
    record->status = (mlb_status)status;
    if (status != MLB_OK)
        return mlb_bytes_text(bytes, &record->cause);
    MLB_CHECK(read_real(bytes, &record->fit_seconds));
    MLB_CHECK(read_real(bytes, &record->predict_seconds));
    MLB_CHECK(read_real(bytes, &record->resample_seconds));
    MLB_CHECK(mlb_bytes_integers(bytes, counts, 2, INT32_MAX));
    record->rows_changed = counts[0];
    metrics->absent_rows = counts[1];
    for (int m = 0; m < MLB_METRIC_COUNT; m++)
        metrics->values[m] = NAN;
    for (int m = 0; m < MLB_COUNT(stored_metrics); m++)
        MLB_CHECK(read_real(bytes, &metrics->values[stored_metrics[m]]));
    MLB_CHECK(MLB_ALLOCATE(bytes->context, metrics->per_label, labels));
    for (int32_t l = 0; l < labels; l++)
        MLB_CHECK(read_label(bytes, &metrics->per_label[l]));
    return MLB_OK;
}

mlb_status mlb_v1_result_unpack(mlb_task_result *self, mlb_context *context,
                                const mlb_v1_batch *batch, const void *bytes, int64_t size)
{
    mlb_status status = MLB_OK;
    mlb_bytes packed = {context, .loading = true, .at = bytes,
                        .end = (const uint8_t *)bytes + size},
              body = {0};
    uint64_t version = 0;
    char *warnings = NULL;
    self->revision = 1;
    MLB_TRY(mlb_bytes_word(&packed, &version));
    MLB_TRY(mlb_bytes_word(&packed, &self->task_key));
    MLB_TRY(mlb_inflate_body(&packed, &body));
    MLB_TRY(mlb_task_result_reserve(self, context, (int32_t)batch->specs.count));
    for (int32_t r = 0; r < self->count; r++)
        MLB_TRY(read_outcome(&body, self->labels, &self->outcomes.metrics[r],
                             &self->outcomes.records[r]));
    MLB_TRY(mlb_bytes_text(&body, &warnings));
    MLB_TRY(body.at == body.end ? MLB_OK : MLB_ERROR_DATA);
    for (int32_t r = 0; r < self->count; r++) {
        MLB_TRY(mlb_copy_text(context, mlb_texts_get(&batch->specs, r), &self->results[r].spec));
        MLB_TRY(mlb_copy_text(context, warnings, &self->results[r].warnings));
    }
cleanup:
    free(body.saved.bytes);
    free(warnings);
    return status;
}
