#include "jobs/predictions.h"

#include "core/memory.h"
#include "core/sort.h"

static void keep_highest(const double *scores, int32_t labels, double *scratch, float *values,
                         int32_t *kept)
{
    MLB_COPY(scratch, scores, labels);
    double lowest = mlb_select_real(scratch, labels, labels - MLB_TOP_SCORES);
    int32_t ties = MLB_TOP_SCORES;
    for (int32_t l = 0; l < labels; l++)
        ties -= scores[l] > lowest;
    for (int32_t l = 0, count = 0; l < labels && count < MLB_TOP_SCORES; l++) {
        if (scores[l] > lowest || (scores[l] == lowest && ties-- > 0)) {
            values[count] = (float)scores[l];
            kept[count++] = l;
        }
    }
}

mlb_status mlb_scores_keep(mlb_scores *self, mlb_context *context, const double *scores,
                           int32_t rows, int32_t labels)
{
    self->rows = rows;
    self->per_row = labels > MLB_ALL_SCORES_UP_TO ? MLB_TOP_SCORES : labels;
    int64_t count = (int64_t)rows * self->per_row;
    MLB_CHECK(MLB_ALLOCATE(context, self->values, count));
    if (self->per_row == labels) {
        for (int64_t cell = 0; cell < count; cell++)
            self->values[cell] = (float)scores[cell];
        return MLB_OK;
    }
    double *scratch = NULL;
    MLB_CHECK(MLB_ALLOCATE(context, self->labels, count));
    MLB_CHECK(MLB_ALLOCATE(context, scratch, labels));
    for (int64_t row = 0; row < rows; row++)
        keep_highest(scores + row * labels, labels, scratch, self->values + row * MLB_TOP_SCORES,
                     self->labels + row * MLB_TOP_SCORES);
    free(scratch);
    return MLB_OK;
}

void mlb_scores_clear(mlb_scores *self)
{
    free(self->values);
    free(self->labels);
    *self = (mlb_scores){0};
}

enum { DIGIT_BITS = 7, MORE = 1 << DIGIT_BITS, MOST_DIGITS = 9 };

mlb_status mlb_decisions_encode(const uint8_t *decisions, int64_t cells, mlb_context *context,
                                mlb_string *out)
{
    const uint8_t *end = decisions + cells;
    for (bool on = false; decisions < end; on = !on) {
        const uint8_t *change = memchr(decisions, !on, (size_t)(end - decisions));
        int64_t run = (change ? change : end) - decisions;
        decisions += run;
        MLB_CHECK(MLB_RESERVE(context, out->bytes, out->capacity, out->length + MOST_DIGITS));
        for (; run >= MORE; run >>= DIGIT_BITS)
            out->bytes[out->length++] = (char)(run % MORE + MORE);
        out->bytes[out->length++] = (char)run;
    }
    return MLB_OK;
}

bool mlb_decisions_decode(const mlb_string *runs, int64_t cells, uint8_t *out)
{
    int64_t run = 0;
    int digits = 0;
    bool on = false;
    for (int64_t at = 0; at < runs->length; at++) {
        uint8_t byte = (uint8_t)runs->bytes[at];
        run |= (int64_t)(byte % MORE) << DIGIT_BITS * digits++;
        if (run > cells || (byte >= MORE && digits == MOST_DIGITS))
            return false;
        if (byte >= MORE)
            continue;
        memset(out, on, (size_t)run);
        out += run;
        cells -= run;
        on = !on;
        run = digits = 0;
    }
    return cells == 0 && digits == 0;
}

/* The absent score reaches these metrics only through the AUPRC of a label without positives. */
static void copy_ranking_metrics(mlb_metrics *to, const mlb_metrics *from, int32_t labels,
                                 mlb_absent_score absent)
{
    mlb_mean auprc = {0};
    for (mlb_metric metric = 0; metric < MLB_METRIC_COUNT; metric++)
        if (mlb_metric_ranks_scores(metric))
            to->values[metric] = from->values[metric];
    for (int32_t l = 0; l < labels; l++) {
        double *values = to->per_label[l].values;
        values[MLB_AUC] = from->per_label[l].values[MLB_AUC];
        values[MLB_AUPRC] = to->per_label[l].positives > 0 ? from->per_label[l].values[MLB_AUPRC]
                            : absent == MLB_ABSENT_SKIP    ? NAN
                                                           : 0;
        mlb_mean_add(&auprc, values[MLB_AUPRC]);
    }
    to->values[MLB_MACRO_AUPRC] = mlb_mean_value(auprc);
}

mlb_status mlb_metrics_derive(mlb_metrics *self, mlb_context *context, const mlb_targets *truth,
                              const mlb_string *runs, mlb_absent_score absent)
{
    int64_t cells = (int64_t)truth->positives.rows * truth->positives.count;
    mlb_status status = MLB_OK;
    mlb_metrics derived = {0};
    uint8_t *decisions = NULL;
    MLB_TRY(MLB_ALLOCATE(context, decisions, cells));
    MLB_TRY(mlb_decisions_decode(runs, cells, decisions) ? MLB_OK : MLB_ERROR_DATA);
    MLB_TRY(mlb_metrics_compute(&derived, context, truth, NULL, decisions, absent));
    copy_ranking_metrics(&derived, self, truth->positives.count, absent);
    free(self->per_label);
    *self = derived;
    derived.per_label = NULL;
cleanup:
    free(derived.per_label);
    free(decisions);
    return status;
}
