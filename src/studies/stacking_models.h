/* The classifiers and grids of the stacking paper. */
#ifndef MLB_STUDIES_STACKING_MODELS_H
#define MLB_STUDIES_STACKING_MODELS_H

#include "spec/grid.h"

/* The columns of its Table 2, and one that it lacks. */
typedef enum mlb_stacking_model {
    MLB_STACKED,
    MLB_IBLR_PLUS,
    MLB_IBLR,
    MLB_MLKNN,
    MLB_BRKNN,
    MLB_DMLKNN,
    MLB_STACKED_LOO,
    MLB_STACKING_MODEL_COUNT
} mlb_stacking_model;

const char *mlb_stacking_heading(mlb_stacking_model model);
/* MLB_STACKING_MODEL_COUNT for a classifier that the study lacks. */
mlb_stacking_model mlb_stacking_model_of(const mlb_spec *spec);
/* Adds every grid point of the models that the options name, or of all. */
mlb_status mlb_stacking_pipelines(mlb_context *context, const char *const *options, mlb_specs *out);

#endif
