/* The effect c = sqrt(signal / V), where V = sum over l, l' of (A'A)_ll' cov(y_l, y_l') is the
 * variance of A y summed over features. The published V takes cov = rho s_l s_l', with
 * s = sqrt(p (1 - p)). The generator delivers that only for equal densities and rho >= 0. */
#include "simulate/signal.h"

#include <math.h>

#include "core/memory.h"
#include "core/number.h"

static double spread(double density)
{
    return sqrt(density * (1 - density));
}

/* Two labels are independent unless they use the same normal, or one uses the other's negative. */
static double true_covariance(const mlb_design *self, int32_t earlier, int32_t later)
{
    double p = self->densities[earlier], q = self->densities[later];
    double linked = self->rho >= 0 ? self->rho : pow(-self->rho, later - earlier);
    bool opposite = self->rho < 0 && (later - earlier) % 2 == 1;
    return linked * ((opposite ? fmax(0, p + q - 1) : fmin(p, q)) - p * q);
}

typedef struct {
    double published, exact, correlation_sum;
} variances;

static mlb_status sum_variances(const mlb_design *self, mlb_context *context, variances *out)
{
    mlb_status status = MLB_OK;
    int32_t *together = NULL; /* one row of A'A */
    MLB_TRY(MLB_ALLOCATE(context, together, self->labels));
    for (int32_t l = 0; l < self->labels; l++) {
        MLB_TRY(mlb_check_cancelled(context));
        MLB_ZERO(together, self->labels);
        for (int64_t feature = 0; feature < self->relevant; feature++) {
            const uint8_t *row = self->relevance + feature * self->labels;
            for (int32_t other = 0; row[l] && other <= l; other++)
                together[other] += row[other];
        }
        double s = spread(self->densities[l]);
        out->published += together[l] * s * s;
        out->exact += together[l] * s * s;
        for (int32_t other = 0; other < l; other++) {
            double spreads = s * spread(self->densities[other]);
            double covariance = true_covariance(self, other, l);
            out->published += 2.0 * together[other] * self->rho * spreads;
            out->exact += 2.0 * together[other] * covariance;
            out->correlation_sum += covariance / spreads;
        }
    }
cleanup:
    free(together);
    return status;
}

mlb_status mlb_design_set_signal(mlb_design *self, mlb_context *context,
                                 const mlb_arguments *settings)
{
    double signal = mlb_arguments_real(settings, "signal");
    bool exact = mlb_arguments_integer(settings, "signal-rule") == MLB_SIGNAL_EXACT;
    const double tolerated_miss = 0.25;
    variances variance = {0};
    MLB_CHECK(sum_variances(self, context, &variance));
    double pairs = self->labels * (self->labels - 1.0) / 2;
    self->expected_correlation = pairs > 0 ? variance.correlation_sum / pairs : NAN;
    if (signal == 0)
        return MLB_OK;
    if (variance.exact <= 1e-300)
        return MLB_FAIL(context, MLB_ERROR_USAGE,
                        "the labels move no feature, so there can be no signal; change --a-matrix, "
                        "or give --signal 0");
    if (!exact && variance.published <= 0) {
        mlb_warn(context, "with this rho the published rule gives a variance that is not positive, "
                          "so --signal-rule exact is used");
        exact = true;
    }
    double assumed = exact ? variance.exact : variance.published;
    self->effect = sqrt(signal / assumed);
    self->expected_signal = signal * (variance.exact / assumed);
    if (fabs(self->expected_signal / signal - 1) > tolerated_miss)
        mlb_warn(
            context,
            "the published rule gives a signal of %s here, not %s; --signal-rule exact meets it",
            mlb_format_rounded(self->expected_signal, 3).text, mlb_format_real(signal).text);
    return MLB_OK;
}
