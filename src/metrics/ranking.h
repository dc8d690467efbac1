/* How well scores put positives above negatives. One routine serves rows, labels and the whole
 * table, and a tie counts the same wherever it stands. */
#ifndef MLB_METRICS_RANKING_H
#define MLB_METRICS_RANKING_H

#include "core/context.h"

typedef struct mlb_ranking {
    int64_t positives, negatives;
    double wrong_pairs;   /* (positive, negative) with the negative above */
    double tied_pairs;    /* and level */
    double precision_sum; /* over positives, of the precision among all that score as high */
    int64_t worst_rank;   /* how many score as high as the lowest positive */
    double best_f1, best_f1_level; /* of a cut between two scores; the upper of the two */
} mlb_ranking;

/* Room that is reused from call to call. Starts zeroed. */
typedef struct mlb_ranker {
    double *positive_scores;
    struct mlb_ranker_level {
        int64_t reaching, level; /* negatives whose best match is this positive; those that tie */
    } * negatives;
    int64_t score_capacity, negative_capacity;
} mlb_ranker;

/* Ranks `count` cells that lie `stride` apart. */
mlb_status mlb_ranker_rank(mlb_ranker *self, mlb_context *context, const double *scores,
                           const uint8_t *truth, int64_t count, int64_t stride, mlb_ranking *out);
void mlb_ranker_clear(mlb_ranker *self);
/* With half credit for ties; NaN without both classes. */
double mlb_ranking_auc(const mlb_ranking *self);

#endif
