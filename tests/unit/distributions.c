/* Tail probabilities against SciPy's chi2.sf, f.sf and studentized_range.isf. */
#include "stats/distributions.h"

#include "support/check.h"

TEST(tails)
{
    /* x, degrees of freedom (the second is 0 for chi-squared), P(X > x) */
    static const double cases[][4] = {
        {0.01, 1, 0, 0.9203443254459},
        {3.84, 1, 0, 0.05004352124871},
        {2, 5, 0, 0.8491450360846},
        {11.07, 5, 0, 0.05000961862241},
        {400, 19, 0, 4.385379956932e-73},
        {950, 999, 0, 0.8642681822864},
        {1100, 999, 0, 0.01381846752553},
        {0.3, 1, 1, 0.68099427996},
        {1, 5, 55, 0.42648451165},
        {2.5, 5, 55, 0.04130046880628},
        {80, 3, 9, 8.269010118455e-07},
        {1.1, 999, 99900, 0.01509322994175},
        {1, 2, 2, 0.5},
    };
    for (int32_t i = 0; i < MLB_COUNT(cases); i++) {
        const double *c = cases[i];
        NEAR(c[2] > 0 ? mlb_f_tail(c[0], c[1], c[2]) : mlb_chi_squared_tail(c[0], c[1]), c[3],
             1e-9 * c[3]);
    }
}

TEST(ranges_of_normals)
{
    static const double cases[][3] = {
        {0.05, 2, 2.771807649},    {0.05, 10, 4.474124222},  {0.1, 6, 3.660720942},
        {0.001, 100, 7.314093840}, {0.5, 1000, 6.437605640},
    };
    for (int32_t i = 0; i < MLB_COUNT(cases); i++)
        NEAR(mlb_normal_range_quantile(cases[i][0], (int32_t)cases[i][1]), cases[i][2], 1e-7);
}

RUN_TESTS(CASE(tails), CASE(ranges_of_normals))
