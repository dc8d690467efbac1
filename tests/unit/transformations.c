/* The five transformation classifiers against their definitions, with libsvm as the learner. */
#include "classifiers/reduction/base_models.h"
#include "support/fitting.h"
#include "support/libsvm.h"

enum { ROWS = 110, QUERIES = 37, LABELS = 4 };

#define BASE "base=svm(calibration=none)"
/* A decision this near 0 may fall either way within the solvers' tolerance. */
#define DOUBT 0.005

static sample training, queries;

static oracle make_data(uint64_t seed)
{
    sample all = sample_mixed(seed, ROWS + QUERIES, LABELS);
    training = sample_rows(all, 0, ROWS);
    queries = sample_rows(all, ROWS, all.rows);
    return oracle_for(training, MLB_SCALE_SD);
}

/* Probabilities and decisions. Marks the queries that met a doubtful decision. */
static sample naive_member(oracle rival, const mlb_member *member, bool *doubtful)
{
    sample asked = queries, out = sample_zeros(QUERIES, LABELS, LABELS);
    asked.on = out.on;
    rival.columns = member->columns;
    rival.chain = member->chain;
    for (int32_t place = 0; place < LABELS; place++) {
        int32_t label = member->chain ? member->chain[place] : place;
        rival.known = member->chain ? place : 0;
        const double *decisions =
            oracle_solve(&rival, member->sample, member->sample ? member->sample_size : ROWS, label,
                         asked)
                .decisions;
        for (int32_t q = 0; q < QUERIES; q++) {
            *value_at(out, q, label) = 1 / (1 + exp(-decisions[q]));
            *label_at(out, q, label) = decisions[q] > 0;
            doubtful[q] |= fabs(decisions[q]) < DOUBT;
        }
    }
    return out;
}

static void expect_near(sample ours, sample expected, const bool *doubtful, bool decisions_too)
{
    int32_t compared = 0;
    for (int32_t q = 0; q < QUERIES; q++) {
        compared += !doubtful[q];
        for (int32_t l = 0; l < LABELS && !doubtful[q]; l++) {
            NEAR(*value_at(ours, q, l), *value_at(expected, q, l), 0.0025);
            assert_true(!decisions_too || *label_at(ours, q, l) == *label_at(expected, q, l));
        }
    }
    assert_true(compared > QUERIES * 2 / 3);
}

TEST(chains_train_on_the_truth_and_predict_on_their_own_decisions)
{
    int32_t given[] = {0, 1, 2, 3}, listed[] = {2, 0, 3, 1};
    const char *kernels[] = {[MLB_RBF] = "rbf", [MLB_LINEAR] = "linear", [MLB_POLY] = "poly"};
    for (mlb_kernel_type kernel = MLB_RBF; kernel <= MLB_POLY; kernel++) {
        make_data(kernel);
        oracle rival = oracle_for(training, MLB_SCALE_RANGE);
        rival.kernel = kernel;
        for (int by_list = 0; by_list < 2; by_list++) {
            bool doubtful[QUERIES] = {0};
            const mlb_model *model =
                fitted(sample_dataset(training, by_list),
                       "cc(base=svm(calibration=none,scale=range,kernel=%s),order=%s)",
                       kernels[kernel], by_list ? "[y3, 0, 'y4', 1]" : "given");
            sample expected =
                naive_member(rival, &(mlb_member){.chain = by_list ? listed : given}, doubtful);
            expect_near(predictions(model, sample_dataset(queries, false)), expected, doubtful,
                        true);
        }
    }
}

TEST(a_wrong_order_is_explained)
{
    const char *cases[][2] = {
        {"cc(order=[y1,y2])", "order lists 2 labels, but the data has 3"},
        {"cc(order=[y1,y2,0])", "lists 'y1' twice"},
        {"cc(order=[y1,y2,x1])", "'x1', which is neither a label nor a position from 0 to 2"},
        {"cc(order=[1,2,3])", "'3', which is neither"}};
    for (int32_t i = 0; i < MLB_COUNT(cases); i++) {
        mlb_model *model = NULL;
        FAILS(mlb_model_fit(context, cases[i][0], dataset_on_a_line(NULL, "101 010"), NULL, &model),
              MLB_ERROR_USAGE, cases[i][1]);
    }
}

static void add_pair_votes(const oracle *rival, int32_t a, int32_t b, sample votes, bool *doubtful)
{
    int32_t rows[ROWS], count = 0;
    for (int32_t r = 0; r < ROWS; r++)
        if (*label_at(training, r, a) != *label_at(training, r, b))
            rows[count++] = r;
    const double *decisions = oracle_solve(rival, rows, count, a, queries).decisions;
    for (int32_t q = 0; q < QUERIES; q++) {
        double win = count ? decisions[q] > 0 : 0.5;
        *value_at(votes, q, a) += win;
        *value_at(votes, q, b) += 1 - win;
        doubtful[q] |= count && fabs(decisions[q]) < DOUBT;
    }
}

TEST(label_ranking_counts_votes_against_the_virtual_label)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        oracle rival = make_data(seed);
        for (int32_t r = 0; seed == 2 && r < ROWS; r++)
            *label_at(training, r, 3) = *label_at(training, r, 0);
        bool doubtful[QUERIES] = {0};
        sample own = naive_member(rival, &(mlb_member){0}, doubtful),
               votes = sample_zeros(QUERIES, LABELS, LABELS);
        for (int32_t a = 0; a < LABELS; a++)
            for (int32_t b = a + 1; b < LABELS; b++)
                add_pair_votes(&rival, a, b, votes, doubtful);
        for (int32_t q = 0; q < QUERIES; q++) {
            int32_t virtual_votes =
                LABELS - sample_positives(
                             (sample){.rows = LABELS, .labels = 1, .on = label_at(own, q, 0)}, 0);
            for (int32_t l = 0; l < LABELS; l++) {
                double total = *value_at(votes, q, l) + *label_at(own, q, l);
                *label_at(votes, q, l) = total > virtual_votes;
                *value_at(votes, q, l) = total / LABELS;
            }
        }
        expect_near(fit_and_predict("clr(" BASE ")", training, queries), votes, doubtful, true);
    }
}

static void check_draws(const mlb_members *members, int32_t rows, int32_t columns)
{
    for (int32_t m = 0; m < members->count; m++) {
        const mlb_member *member = &members->items[m];
        int32_t kept = 0, repeats = 0;
        for (int32_t c = 0; c < training.columns; c++)
            kept += !member->columns || member->columns[c];
        for (int32_t e = 1; e < member->sample_size; e++)
            repeats += member->sample[e] == member->sample[e - 1];
        assert_true(member->sample_size == rows && kept == columns && repeats > rows / 6);
        assert_true(m == 0 ||
                    memcmp(member->sample, members->items[0].sample, 4 * (size_t)rows) != 0);
    }
}

TEST(ensembles_average_their_members)
{
    for (int variant = 0; variant < 8; variant++) {
        bool chained = variant & 1, soft = variant & 2, narrow = variant & 4,
             doubtful[QUERIES] = {0};
        oracle rival = make_data((uint64_t)variant);
        const mlb_model *model =
            fitted(sample_dataset(training, false), "%s(" BASE ",members=3,vote=%s%s)",
                   chained ? "ecc" : "ebr", soft ? "soft" : "hard",
                   narrow ? ",rows=0.75,features=0.5,at_least_one=true" : "");
        const mlb_members *members = &((const mlb_base_models *)model->pipeline.state)->members;
        assert_true(members->count == 3 && mlb_members_chained(members) == chained);
        check_draws(members, narrow ? 83 : ROWS, narrow ? 4 : 7);
        sample mean = sample_zeros(QUERIES, LABELS, LABELS);
        for (int32_t m = 0; m < members->count; m++) {
            sample member = naive_member(rival, &members->items[m], doubtful);
            for (int32_t q = 0; q < QUERIES; q++) {
                if (narrow && !memchr(label_at(member, q, 0), 1, LABELS))
                    *label_at(member, q, mlb_top_label(value_at(member, q, 0), LABELS)) = 1;
                for (int32_t l = 0; l < LABELS; l++)
                    *value_at(mean, q, l) +=
                        (soft ? *value_at(member, q, l) : *label_at(member, q, l)) / 3;
            }
        }
        expect_near(predictions(model, sample_dataset(queries, false)), mean, doubtful, false);
    }
}

RUN_TESTS(CASE(chains_train_on_the_truth_and_predict_on_their_own_decisions),
          CASE(a_wrong_order_is_explained),
          CASE(label_ranking_counts_votes_against_the_virtual_label),
          CASE(ensembles_average_their_members))
