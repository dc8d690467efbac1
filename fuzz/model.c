/* Model files of every format. The size and checksum are put right first, or few inputs would get
 * past them. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "harness.h"
#include "pipeline/model.h"

enum { SIZE_AT = 16 };

/* A model that loads must predict, with scores from 0 to 1, and load again once saved. */
static void use(const mlb_model *model, mlb_context *context)
{
    int32_t labels = mlb_model_labels(model);
    mlb_dataset *row = NULL;
    mlb_model *again = NULL, *updated = NULL;
    double *scores = calloc((size_t)labels, sizeof *scores);
    uint8_t *predicted = calloc((size_t)labels, 1);
    void *bytes = NULL;
    int64_t size = 0;
    if (!scores || !predicted ||
        mlb_dataset_begin(context, model->schema, true, 1, &row) != MLB_OK ||
        mlb_dataset_append(row, context,
                           (mlb_row){model->schema->counts[MLB_FEATURE] > 0, (const int32_t[]){0},
                                     (const double[]){NAN}},
                           (mlb_labelset){0}) != MLB_OK)
        abort();
    for (int32_t c = 0; c < model->schema->counts[MLB_CARRIED]; c++)
        if (mlb_dataset_append_carried(row, context, "2024-03-31") != MLB_OK)
            abort();
    bool scored = succeeded(mlb_model_predict(model, context, row, NULL, scores, predicted));
    for (int32_t l = 0; scored && l < labels; l++)
        if (!(scores[l] >= 0 && scores[l] <= 1))
            abort();
    if (mlb_model_to_buffer(model, context, &bytes, &size) != MLB_OK ||
        mlb_model_from_buffer(context, bytes, size, &again) != MLB_OK)
        abort();
    if (!mlb_spec_resampler(model->spec))
        succeeded(mlb_model_update(model, context, row, NULL, &updated));
    mlb_model_free(updated);
    mlb_model_free(again);
    mlb_buffer_free(bytes);
    mlb_dataset_free(row);
    free(scores);
    free(predicted);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    mlb_context *context = fuzz_context();
    mlb_model *model = NULL;
    uint8_t *mended = malloc(size + !size);
    if (!mended)
        abort();
    memcpy(mended, bytes, size);
    if (size >= SIZE_AT + 2 * WORD) {
        put_word(mended + SIZE_AT, size);
        put_word(mended + size - WORD, crc32_z(0, mended, size - WORD));
    }
    if (succeeded(mlb_model_from_buffer(context, mended, (int64_t)size, &model)))
        use(model, context);
    mlb_model_free(model);
    free(mended);
    return 0;
}
