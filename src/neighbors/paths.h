/* The fast paths. Each fills the search's lists. */
#ifndef MLB_NEIGHBORS_PATHS_H
#define MLB_NEIGHBORS_PATHS_H

#include "neighbors/shortlist.h"

/* The dense path uses 16-bit integers where that is faster, unless floats were asked for. */
mlb_status mlb_search_tiles(mlb_context *context, const mlb_embedding *embedding, mlb_path wish,
                            mlb_shortlists *lists);
mlb_status mlb_search_inverted(mlb_context *context, const mlb_embedding *embedding,
                               mlb_shortlists *lists);
/* For a binary embedding. */
mlb_status mlb_search_bits(mlb_context *context, const mlb_knn_search *knn,
                           const mlb_embedding *embedding);
double mlb_search_bits_bytes(const mlb_knn_search *knn, const mlb_embedding *embedding);

#endif
