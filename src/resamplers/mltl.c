/* MLTL: delete each row with a majority label (or, when cleaning, any row) whose nearest neighbour
 * has a labelset at least the threshold away. The more imbalanced the data, the lower the
 * threshold. */
#include "resamplers/editing.h"

enum { MODE_UNDERSAMPLE, MODE_CLEAN };
static const char *const mode_names[] = {"undersample", "clean", NULL};

/* With I = MeanIR^-0.5: 0.5 if I >= 0.5, 0.3 if I >= 0.3, else 0.15. */
static double threshold_for(double mean_ratio)
{
    if (!mlb_clearly_above(mean_ratio, 1 / (0.5 * 0.5)))
        return 0.5;
    return mlb_clearly_above(mean_ratio, 1 / (0.3 * 0.3)) ? 0.15 : 0.3;
}

static bool is_linked(const mlb_editing *editing, int32_t row)
{
    mlb_labelset set = mlb_labels_row(&editing->targets->positives, row);
    if (mlb_arguments_integer(editing->arguments, "mode") == MODE_UNDERSAMPLE &&
        mlb_minority_among(&editing->minority, set) == set.count)
        return false;
    const mlb_argument *threshold = mlb_arguments_get(editing->arguments, "threshold");
    return mlb_editing_distance(editing, row, 0) >=
           (threshold->given ? threshold->real
                             : threshold_for(editing->minority.imbalance.mean_ratio));
}

static mlb_status run_mltl(mlb_resampling *run)
{
    return mlb_edit_rows(run, 1, is_linked);
}

static const mlb_parameter parameters[] = {
    {.name = "mode",
     .type = MLB_PARAMETER_CHOICE,
     .default_value = "undersample",
     .choices = mode_names,
     .help = "test the rows that have a majority label, or every row"},
    {.name = "threshold",
     .type = MLB_PARAMETER_REAL,
     .maximum = 1,
     .help =
         "the labelset distance from which a row goes; higher deletes fewer (default: by MeanIR)"},
    MLB_CUT_PARAMETER,
    MLB_SCALE_PARAMETER,
    {0},
};

const mlb_resampler mlb_mltl = {
    .descriptor = {.name = "mltl",
                   .kind = MLB_RESAMPLER,
                   .revision = 1,
                   .summary = "deletes rows whose nearest neighbour has other labels",
                   .citation =
                       "Pereira, Costa and Silla (2020), MLTL: A multi-label approach for the "
                       "Tomek Link undersampling algorithm",
                   .parameters = parameters},
    .run = run_mltl,
};
