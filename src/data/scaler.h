/* How each column is scaled and its missing values filled, fitted on training rows.
 *
 * distance(a, b) is the sum, in column order and double precision, of one term per column:
 * ((a - b) / divisor)^2 if numeric, 0 or 1 if nominal, and 0 if constant in training. Subtracting
 * first keeps equal differences exactly tied, and loses no digits to a common offset. */
#ifndef MLB_DATA_SCALER_H
#define MLB_DATA_SCALER_H

#include "data/dataset.h"
#include "spec/parameter.h"

typedef enum mlb_scale { MLB_SCALE_RANGE, MLB_SCALE_SD, MLB_SCALE_NONE, MLB_SCALE_COUNT } mlb_scale;

extern const char *const mlb_scale_names[];

#define MLB_SCALE_PARAMETER_FROM(default_scale) \
    { \
        .name = "scale", .type = MLB_PARAMETER_CHOICE, .default_value = (default_scale), \
        .choices = mlb_scale_names, .help = "what numeric columns are divided by" \
    }
#define MLB_SCALE_PARAMETER MLB_SCALE_PARAMETER_FROM("range")

typedef struct mlb_scaler {
    int32_t columns;
    double *divisor; /* infinite for a constant column */
    double *ceiling; /* on the term: 1 for a nominal column, whose codes differ by 1 or more */
    double *fill;    /* for a missing value: the mean or the mode */
} mlb_scaler;

/* Without a schema every column is numeric. */
mlb_status mlb_scaler_fit(mlb_scaler *self, mlb_context *context, const mlb_matrix *training,
                          const mlb_schema *schema, mlb_scale scale);
/* The same, with each row counting by its weight. */
mlb_status mlb_scaler_fit_weighted(mlb_scaler *self, mlb_context *context, const mlb_dataset *data,
                                   mlb_scale scale);
/* The caller clears `out`, after a failure too. */
mlb_status mlb_scaler_copy(const mlb_scaler *self, mlb_context *context, mlb_scaler *out);
/* The same, with nominal columns added at the end. */
mlb_status mlb_scaler_widen(const mlb_scaler *self, mlb_context *context, int32_t added,
                            mlb_scaler *out);
void mlb_scaler_clear(mlb_scaler *self);
/* Whether both give the same distances among the rows that `fitted` was fitted on. */
bool mlb_scalers_agree_on(const mlb_scaler *fitted, const mlb_scaler *other,
                          const mlb_matrix *rows);
double mlb_scaler_distance(const mlb_scaler *self, mlb_row a, mlb_row b);

static inline mlb_scale mlb_scale_argument(const mlb_arguments *arguments)
{
    return (mlb_scale)mlb_arguments_integer(arguments, "scale");
}

static inline bool mlb_scaler_is_nominal(const mlb_scaler *self, int32_t column)
{
    return self->ceiling[column] == 1;
}

static inline bool mlb_scaler_is_constant(const mlb_scaler *self, int32_t column)
{
    return isinf(self->divisor[column]);
}

static inline double mlb_scaler_filled(const mlb_scaler *self, int32_t column, double value)
{
    return isnan(value) ? self->fill[column] : value;
}

#endif
