#include "core/random.h"
#include "pipeline/registry.h"
#include "spec/grid.h"
#include "support/check.h"

static void expect_text(const char *text, bool with_defaults, const char *expected)
{
    mlb_spec *spec = NULL, *again = NULL;
    mlb_string written = {0};
    OK(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, text, &spec));
    OK(mlb_spec_format(spec, context, with_defaults, &written));
    if (expected)
        assert_string_equal(written.bytes, expected);
    OK(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, written.bytes, &again));
    assert_true(mlb_spec_equal(spec, again));
    free(written.bytes);
    mlb_spec_free(spec);
    mlb_spec_free(again);
}

TEST(specs_have_one_spelling)
{
    expect_text("mlknn", true,
                "mlknn(k=10,s=1,scale=range,resample=none,threshold=0.5,at_least_one=false)");
    expect_text("ecc(base=logistic)", true,
                "ecc(base=logistic(c=1,balanced=false,scale=range),members=10,rows=1,features=1,"
                "vote=hard,threshold=cardinality,resample=none,at_least_one=false)");
    expect_text("br(threshold=f1, base=svm(gamma=1e-1))", false,
                "br(base=svm(gamma=0.1),threshold=f1)");
    expect_text("cc(order=[ b , \"a, c\", 'it''s', '' ])", false,
                "cc(order=[b,'a, c','it''s',''])");
    expect_text("clr", true, NULL);
    expect_text("mlknn()", false, "mlknn");
    expect_text("mlknn(resample=none + lp_ros(p=1e+0)+mltl)", false,
                "mlknn(resample=lp_ros(p=1)+mltl)");
    expect_text("mlknn(resample=mltl(threshold=0)+mlsmote)", true, NULL);
    expect_text(" mlknn ( resample = mlsol( p=.50 ) , k=5.0, ) ", false,
                "mlknn(k=5,resample=mlsol(p=0.5))");
    expect_text("mlknn(resample=mlsol)", true,
                "mlknn(k=10,s=1,scale=range,resample=mlsol(p=0.3,k=5,scale=range),threshold=0.5,at_"
                "least_one=false)");
}

TEST(mistakes_are_named)
{
    static const char *const cases[][2] = {
        {"mlkn", "did you mean 'mlknn'"},
        {"MLkNN", "did you mean 'mlknn'"},
        {"mlsol", "mlsol is a resampler, but a classifier is needed"},
        {"mlknn(resample=mlknn)", "mlknn is a classifier, but a resampler is needed"},
        {"mlknn(scael=sd)", "did you mean 'scale'"},
        {"mlknn(scale=rnge)", "did you mean 'range'"},
        {"svm", "svm is a learner, but a classifier is needed"},
        {"br(base=mlknn)", "mlknn is a classifier, but a learner is needed"},
        {"br(threshold=1.5)", "give a number from 0 to 1, prior, cardinality or f1"},
        {"br(threshold=own)", "threshold cannot be 'own'"},
        {"cc(order=backwards)", "give a list such as [b,a,c], given or random"},
        {"cc(order=[a,'b])", "whose quotes are closed"},
        {"cc(order=[])", "expected an item"},
        {"mlknn(k=0)", "k cannot be '0'; give a whole number from 1"},
        {"mlknn(k=2.5)", "k cannot be '2.5'"},
        {"mlknn(k=1e99)", "k cannot be '1e99'"},
        {"mlknn(s=nan)", "s cannot be 'nan'"},
        {"mlknn(k=3,k=4)", "'k' is given twice"},
        {"mlknn(k=3", "expected ',' or ')' at character 10, but found the end"},
        {"mlknn(3)", "expected '='"},
        {"mlknn(k=)", "expected a value"},
        {"mlknn) x", "expected the end of the spec"},
        {"", "expected a name"},
        {"mlknn(resample=mltl+)", "expected a name"},
        {"mlknn+mlsol", "'+' joins only resamplers"},
        {"mlknn(resample=mltl+mltl+mltl+mltl+mltl+mltl+mltl+mltl+mltl)", "more than 8"},
    };
    for (int32_t i = 0; i < MLB_COUNT(cases); i++) {
        mlb_spec *spec = NULL;
        FAILS(mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, cases[i][0], &spec),
              MLB_ERROR_USAGE, cases[i][1]);
        assert_null(spec);
    }
}

static void expect_points(const char *grid, const char *expected)
{
    mlb_specs points = {0};
    mlb_string text = {0};
    OK(mlb_specs_expand(&points, context, &mlb_algorithms, MLB_CLASSIFIER, grid));
    for (int32_t p = 0; p < points.count; p++) {
        OK(mlb_string_format(&text, context, p ? " " : ""));
        OK(mlb_spec_format(points.items[p], context, false, &text));
    }
    assert_string_equal(text.bytes, expected);
    free(text.bytes);
    mlb_specs_clear(&points);
}

TEST(grids_name_their_points)
{
    expect_points("mlknn(k=4..9:2)", "mlknn(k=4) mlknn(k=6) mlknn(k=8)");
    expect_points("mlknn(s=0.1..0.3:0.1)", "mlknn(s=0.1) mlknn(s=0.2) mlknn(s=0.3)");
    expect_points("mlknn(k=[3, 1..3], scale=[sd])",
                  "mlknn(k=3,scale=sd) mlknn(k=1,scale=sd) mlknn(k=2,scale=sd)");
    expect_points("br(base=[logistic, svm(c=[1,2],degree=2)])",
                  "br(base=logistic) br(base=svm(c=1,degree=2)) br(base=svm(c=2,degree=2))");
    expect_points("cc(order=[b,a],resample=mltl+[none,mlul])",
                  "cc(order=[b,a],resample=mltl) cc(order=[b,a],resample=mltl+mlul)");
    static const char *const faults[][2] = {
        {"mlknn(k=9..4)", "'9..4' is not a range"},
        {"mlknn(k=1..5:0)", "is not a range"},
        {"mlknn(k=1...5)", "is not a range"},
        {"mlknn(k=[1,2)", "never closed"},
        {"mlknn(k=[1,,2])", "expected a value"},
        {"mlknn(k=0..2)", "k cannot be '0'"},
        {"mlknn(k=1..1e9)", "more than 10000 points"},
        {"mlknn(k=1..5000,s=1..5000)", "more than 10000 points"},
        {"brknn(variant=b,threshold=[own,f1])", "decide by their own rule"}};
    for (int32_t i = 0; i < MLB_COUNT(faults); i++) {
        mlb_specs points = {0};
        FAILS(mlb_specs_expand(&points, context, &mlb_algorithms, MLB_CLASSIFIER, faults[i][0]),
              MLB_ERROR_USAGE, faults[i][1]);
        mlb_specs_clear(&points);
    }
}

TEST(mangled_specs_parse_or_fail_cleanly)
{
    static const char letters[] = "(),=+. 01ekps";
    mlb_random random = {1};
    int32_t accepted = 0;
    for (int i = 0; i < 5000; i++) {
        char text[] = "stacked_mlknn(k1=10, s=0.25, resample=mlsol(p=0.35, k=15))";
        text[mlb_random_below(&random, sizeof text - 1)] =
            letters[mlb_random_below(&random, sizeof letters)];
        mlb_spec *spec = NULL;
        mlb_status status = mlb_spec_parse(context, &mlb_algorithms, MLB_CLASSIFIER, text, &spec);
        mlb_spec_free(spec);
        if (status == MLB_OK)
            expect_text(text, i % 2, NULL);
        else
            FAILS(status, MLB_ERROR_USAGE, "; ");
        accepted += status == MLB_OK;
    }
    assert_in_range(accepted, 100, 4900);
}

RUN_TESTS(CASE(specs_have_one_spelling), CASE(mistakes_are_named), CASE(grids_name_their_points),
          CASE(mangled_specs_parse_or_fail_cleanly))
