/* MLeNN: delete each row without a minority label if at least half of its neighbours have a
 * labelset farther than the threshold from its own. */
#include "resamplers/editing.h"

static bool is_outvoted(const mlb_editing *editing, int32_t row)
{
    if (mlb_minority_among(&editing->minority, mlb_labels_row(&editing->targets->positives, row)) >
        0)
        return false;
    double threshold = mlb_arguments_real(editing->arguments, "threshold");
    int32_t different = 0;
    for (int32_t place = 0; place < editing->neighbors.k; place++)
        different += mlb_editing_distance(editing, row, place) > threshold;
    return 2 * different >= editing->neighbors.k;
}

static mlb_status run_mlenn(mlb_resampling *run)
{
    return mlb_edit_rows(run, mlb_arguments_integer(run->arguments, "k"), is_outvoted);
}

static const mlb_parameter parameters[] = {
    MLB_NEIGHBORS_PARAMETER("k", "3", "neighbours"),
    {.name = "threshold",
     .type = MLB_PARAMETER_REAL,
     .default_value = "0.5",
     .maximum = 1,
     .help = "a neighbour differs if its labelset distance is above this; higher deletes fewer"},
    MLB_CUT_PARAMETER,
    MLB_SCALE_PARAMETER,
    {0},
};

const mlb_resampler mlb_mlenn = {
    .descriptor = {.name = "mlenn",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "deletes majority rows whose neighbours mostly have other labels",
                   .citation =
                       "Charte, Rivera, del Jesus and Herrera (2014), MLeNN: A first approach "
                       "to heuristic multilabel undersampling",
                   .parameters = parameters,
                   .neighbors_parameter = "k"},
    .run = run_mlenn,
};
