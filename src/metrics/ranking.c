/* Positives are few, so only they are sorted, and each negative finds its place among them. */
#include "metrics/ranking.h"

#include <math.h>

#include "core/memory.h"
#include "core/random.h"
#include "core/sort.h"

enum { REMEMBERED_BITS = 9, REMEMBERED = 1 << REMEMBERED_BITS };

static inline uint64_t slot_of(double score)
{
    uint64_t bits = 0;
    memcpy(&bits, &score, sizeof bits);
    return bits * MLB_GOLDEN_GAMMA >> (64 - REMEMBERED_BITS);
}

static void walk_down(const mlb_ranker *self, mlb_ranking *out)
{
    int64_t negatives_as_high = 0;
    for (int64_t top = out->positives; top > 0;) {
        int64_t bottom = top - 1;
        while (bottom > 0 && self->positive_scores[bottom - 1] == self->positive_scores[top - 1])
            bottom--;
        double equals = (double)(top - bottom);
        int64_t positives_as_high = out->positives - bottom;
        negatives_as_high += self->negatives[top - 1].reaching;
        out->worst_rank = positives_as_high + negatives_as_high;
        out->tied_pairs += equals * (double)self->negatives[top - 1].level;
        out->wrong_pairs += equals * (double)(negatives_as_high - self->negatives[top - 1].level);
        out->precision_sum += equals * (double)positives_as_high / (double)out->worst_rank;
        double f1 = 2 * (double)positives_as_high / (double)(out->positives + out->worst_rank);
        if (f1 > out->best_f1 && out->worst_rank < out->positives + out->negatives) {
            out->best_f1 = f1;
            out->best_f1_level = self->positive_scores[bottom];
        }
        top = bottom;
    }
}

mlb_status mlb_ranker_rank(mlb_ranker *self, mlb_context *context, const double *scores,
                           const uint8_t *truth, int64_t count, int64_t stride, mlb_ranking *out)
{
    int64_t positives = 0;
    MLB_CHECK(mlb_check_cancelled(context));
    for (int64_t at = 0; at < count * stride; at += stride) {
        if (!truth[at])
            continue;
        MLB_CHECK(MLB_RESERVE(context, self->positive_scores, self->score_capacity, positives + 1));
        self->positive_scores[positives++] = scores[at];
    }
    *out = (mlb_ranking){.positives = positives, .negatives = count - positives};
    if (positives == 0)
        return MLB_OK;
    mlb_sort_reals(self->positive_scores, positives);
    MLB_CHECK(MLB_RESERVE(context, self->negatives, self->negative_capacity, positives));
    MLB_ZERO(self->negatives, positives);
    /* Scores from a table repeat, so a long list remembers where the last ones went. */
    struct {
        double score;
        int64_t best;
    } known[REMEMBERED];
    bool remembers = count / 2 > REMEMBERED && positives > 2;
    const double *sorted = self->positive_scores;
    for (int i = 0; remembers && i < REMEMBERED; i++)
        known[i].score = NAN;
    for (int64_t at = 0; at < count * stride; at += stride) {
        double score = scores[at];
        if (truth[at] || score < sorted[0])
            continue;
        uint64_t slot = remembers ? slot_of(score) : 0;
        if (!remembers || known[slot].score != score) {
            known[slot].score = score;
            known[slot].best = mlb_count_at_most(sorted, positives, score) - 1;
        }
        self->negatives[known[slot].best].reaching++;
        self->negatives[known[slot].best].level += sorted[known[slot].best] == score;
    }
    walk_down(self, out);
    return MLB_OK;
}

void mlb_ranker_clear(mlb_ranker *self)
{
    free(self->positive_scores);
    free(self->negatives);
    *self = (mlb_ranker){0};
}

double mlb_ranking_auc(const mlb_ranking *self)
{
    double pairs = (double)self->positives * (double)self->negatives;
    return pairs > 0 ? 1 - (self->wrong_pairs + self->tied_pairs / 2) / pairs : NAN;
}
