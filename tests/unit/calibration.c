/* Platt scaling, its folds, and the leak that clones open in them. */
#include "classifiers/reduction/base_models.h"
#include "learners/calibration_cv.h"
#include "learners/svm/machines.h"
#include "support/fitting.h"

TEST(the_sigmoid_zeroes_the_gradient_of_platts_likelihood)
{
    enum { COUNT = 3000 };
    mlb_random random = {1};
    double *decisions = SCRATCH(double, COUNT);
    int32_t *classes = SCRATCH(int32_t, COUNT);
    for (int round = 0; round < 40; round++) {
        int32_t count = round % 2 ? COUNT : 12;
        double on = 0, by_slope = 0, by_offset = 0, separation = round % 5 * 3 - 3,
               scale = pow(10, round % 4 - 2);
        for (int32_t i = 0; i < count; i++) {
            on += classes[i] = i % (round % 3 ? 3 : 100) == 0;
            decisions[i] = -1 + scale * (mlb_random_normal(&random) + separation * classes[i]);
        }
        mlb_sigmoid sigmoid = mlb_sigmoid_fit(decisions, classes, NULL, count, false);
        for (int32_t i = 0; i < count; i++) {
            double miss = mlb_sigmoid_apply(sigmoid, decisions[i]) -
                          (classes[i] ? (on + 1) / (on + 2) : 1 / (count - on + 2));
            by_slope += miss * (decisions[i] + 1) / scale;
            by_offset += miss;
        }
        NEAR(by_slope, 0, 1e-3);
        NEAR(by_offset, 0, 1e-3);
        mlb_sigmoid kept = mlb_sigmoid_fit(decisions, classes, NULL, count, true);
        NEAR(kept.slope, sigmoid.slope > 0 ? sigmoid.slope : 0.001, 0);
        if (sigmoid.slope <= 0 && scale <= 0.1)
            NEAR(mlb_sigmoid_apply(kept, -1), on / count, 1e-4);
    }
}

TEST(rows_without_a_decision_still_count_for_their_class)
{
    const double gaps[] = {-1, -0.5, 0.4, 0, 1, NAN, NAN}, whole[] = {-1, -0.5, 0.4, 0, 1, 0, 1};
    const int32_t classes[] = {0, 0, 0, 1, 1, 1, 1};
    mlb_sigmoid a = mlb_sigmoid_fit(gaps, classes, NULL, 7, false),
                b = mlb_sigmoid_fit(whole, classes, NULL, 7, false);
    NEAR(a.slope, b.slope, 1e-9);
    NEAR(a.offset, b.offset, 1e-9);
}

TEST(relatives_never_meet_across_a_fold)
{
    enum { ORIGINALS = 50, ROWS = 90 };
    mlb_random random = {2};
    sample data = sample_zeros(ROWS, 1, 1);
    mlb_ragged parents = {ROWS, SCRATCH(int64_t, ROWS + 1), SCRATCH(int32_t, 2 * (int64_t)ROWS)};
    for (int32_t r = 0, end = 0; r < ROWS; r++) {
        int32_t seed = parents.members[end++] = r < ORIGINALS ? r : mlb_random_below(&random, 20);
        if (r >= 70)
            parents.members[end++] = mlb_random_below(&random, ORIGINALS);
        parents.starts[r + 1] = end;
        data.on[r] = seed < 5;
    }
    const mlb_dataset *rows = sample_dataset(data, false);
    const mlb_model *model = fitted(rows, "br");
    const mlb_base_models *base_models = model->pipeline.state;
    mlb_problem_set problem_set = mlb_base_models_problem_set(
        base_models,
        &(mlb_training){.data = rows,
                        .parents = &parents,
                        .original = sample_dataset(sample_rows(data, 0, ORIGINALS), false)});
    mlb_calibration_cv cv;
    OK(mlb_calibration_cv_init(&cv, context, &problem_set,
                               &mlb_arguments_get(&model->spec->arguments, "base")->spec->arguments,
                               base_models->members.items));
    mlb_calibration_cv_load(&cv, base_models->members.items, 0);
    for (int32_t fold = 0; fold < MLB_FOLDS; fold++) {
        bool trained[ORIGINALS] = {0}, scored[ORIGINALS] = {0};
        int32_t counts[2] = {0};
        for (int32_t r = 0; r < ROWS; r++) {
            for (int32_t p = 0; p < mlb_ragged_size(&parents, r); p++) {
                trained[mlb_ragged_items(&parents, r)[p]] |=
                    mlb_calibration_cv_signed_cost(&cv, r, fold) != 0;
                scored[mlb_ragged_items(&parents, r)[p]] |= mlb_calibration_cv_scores(&cv, r, fold);
            }
        }
        for (int32_t r = 0; r < ORIGINALS; r++) {
            assert_true(trained[r] != scored[r]);
            counts[data.on[r]] += scored[r];
        }
        assert_true(counts[0] == 9 && counts[1] == 1);
    }
    mlb_calibration_cv_clear(&cv);
}

static sample noise(int32_t rows, int32_t labels)
{
    mlb_random random = {3};
    sample self = sample_zeros(rows, 20, labels);
    for (int32_t cell = 0; cell < rows * self.columns; cell++)
        self.values[cell] = mlb_random_normal(&random);
    for (int32_t cell = 0; cell < rows * labels; cell++)
        self.on[cell] = mlb_random_uniform(&random) < (cell % labels ? 0.1 : 0.5);
    return self;
}

static double mean_slope(const mlb_dataset *data, const char *calibration, const char *resampler)
{
    const mlb_model *model =
        fitted(data, "br(base=svm(calibration=%s),resample=%s)", calibration, resampler);
    const mlb_machines *machines = ((const mlb_base_models *)model->pipeline.state)->models;
    double sum = 0;
    for (int32_t l = 1; l < data->targets.positives.count; l++)
        sum += machines->items[l].sigmoid.slope;
    return sum / (data->targets.positives.count - 1);
}

TEST(clones_steepen_the_ungrouped_sigmoid_only)
{
    const mlb_dataset *data = sample_dataset(noise(500, 13), false);
    const char *clones = "lp_ros(p=0.5,rule=thesis)";
    double ungrouped = mean_slope(data, "ungrouped", "none"),
           leaking = mean_slope(data, "ungrouped", clones);
    double grouped = mean_slope(data, "grouped", "none"),
           cured = mean_slope(data, "grouped", clones);
    print_message("slopes: ungrouped %.2f, with clones %.2f; grouped %.2f, with clones %.2f\n",
                  ungrouped, leaking, grouped, cured);
    assert_true(leaking > 2 && leaking > ungrouped + 2);
    assert_true(cured < 1 && cured < grouped + 0.5);
}

static double macro_auc(const mlb_dataset *truth, sample scores)
{
    for (int32_t cell = 0; cell < scores.rows * scores.labels; cell++)
        scores.values[cell] = isnan(scores.values[cell]) ? 0 : scores.values[cell];
    mlb_report *report = NULL;
    OK(mlb_score(context, truth, scores.values, scores.on, NULL, &report));
    double auc = report_number(report, "metrics", 0, "macro_auc");
    mlb_report_free(report);
    return auc;
}

/* Whatever a model knows of a noise label it has memorised. */
TEST(oof_scores_know_nothing_of_noise)
{
    const mlb_dataset *data = sample_dataset(noise(240, 8), false);
    for (const char *const *spec = OPTIONS(
             "br", "br(resample=ml_ros(p=1))", "br(resample=mlsol(p=1))",
             "br(resample=lp_ros(p=1)+mlsmote)", "br(resample=lp_rus(p=0.2))",
             "br(base=svm(calibration=ungrouped),resample=lp_ros(p=1))",
             "br(base=svm(calibration=none),resample=remedial)",
             "br(base=logistic(c=100),resample=mlsol(p=1))", "cc(resample=lp_ros(p=1))",
             "clr(base=svm(c=10))", "br(base=knn(k=1))", "br(base=knn(k=3),resample=ml_ros(p=1))",
             "br(base=naive_bayes,resample=lp_ros(p=1))", "lp(base=knn(k=1),resample=lp_ros(p=1))",
             "ebr(vote=soft,base=svm(calibration=none),resample=mlsol(p=0.5))",
             "ecc(base=svm(c=10,calibration=none))",
             "ebr(rows=5,members=2,base=svm(c=10,calibration=none))",
             "mlknn(k=3,resample=lp_ros(p=1))", "stacked_mlknn(k1=3,k2=3,resample=lp_ros(p=1))");
         *spec; spec++) {
        double oof_scores = macro_auc(data, oof_scores_of(*spec, data));
        double seen = macro_auc(data, predictions(fitted(data, "%s", *spec), data));
        EXPECT(oof_scores < 0.57 && seen > 0.65, "%s: AUC %.3f held out, %.3f seen", *spec,
               oof_scores, seen);
    }
}

TEST(oof_scores_do_find_a_signal)
{
    const mlb_dataset *data = sample_dataset(sample_mixed(1, 200, 4), false);
    for (const char *const *spec = OPTIONS("br", "br(resample=mlsol)", "br(resample=mltl)",
                                           "br(base=linear_svm,resample=remedial)", "cc",
                                           "ecc(vote=soft,resample=ml_ros)", "mlknn");
         *spec; spec++)
        EXPECT(macro_auc(data, oof_scores_of(*spec, data)) > 0.7, "%s", *spec);
}

RUN_TESTS(CASE(the_sigmoid_zeroes_the_gradient_of_platts_likelihood),
          CASE(rows_without_a_decision_still_count_for_their_class),
          CASE(relatives_never_meet_across_a_fold), CASE(clones_steepen_the_ungrouped_sigmoid_only),
          CASE(oof_scores_know_nothing_of_noise), CASE(oof_scores_do_find_a_signal))
