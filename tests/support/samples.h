/* Data sets for tests. All are freed when the test ends. */
#ifndef TESTS_SAMPLES_H
#define TESTS_SAMPLES_H

#include "core/random.h"
#include "data/dataset.h"
#include "support/check.h"

/* A data set as plain arrays. */
typedef struct sample {
    int32_t rows, columns, labels;
    double *values;
    int32_t *levels; /* per column: how many values a nominal one has, else 0 */
    uint8_t *on;     /* rows x labels: MLB_OFF, MLB_ON or MLB_UNKNOWN */
    double *weights; /* NULL, or per row */
} sample;

sample sample_zeros(int32_t rows, int32_t columns, int32_t labels);
/* Numeric, nominal, mostly zero and partly missing columns, with imbalanced labels that follow
 * them. The first label is on in most rows. */
sample sample_mixed(uint64_t seed, int32_t rows, int32_t labels);
sample sample_of(const mlb_dataset *data);
sample sample_rows(sample from, int32_t first, int32_t end);
/* A copy of these rows, without weights. */
sample sample_take(sample from, const int32_t *rows, int32_t count);
/* With a carried column "id" that holds each row's number. */
mlb_dataset *sample_dataset(sample from, bool sparse);
/* The same rows with a column of text and one of dates, both made from the first two features. */
mlb_dataset *with_text_and_dates(const mlb_dataset *data);
mlb_dataset *with_column(const mlb_dataset *data, const char *name, mlb_column_kind kind,
                         const char *const *cells);
/* A quarter of the cells become unknown, but none in the first rows. */
sample with_unknown_cells(sample self, mlb_random *random);
/* Gives the rows whole weights, and returns the sample that repeats each row instead. */
sample weigh(sample *self, mlb_random *random, int32_t **repeated_rows);
/* One numeric feature, and a word such as "101" for each row's labels. `x` may be NULL. */
mlb_dataset *dataset_on_a_line(const double *x, const char *labelsets);
mlb_dataset *dataset_from_arff(const char *text, const mlb_dataset *like,
                               const char *const *options);
mlb_status write_dataset(const mlb_dataset *data, const char *path, const char *const *options);

static inline double *value_at(sample self, int32_t row, int32_t column)
{
    return &self.values[(int64_t)row * self.columns + column];
}

static inline uint8_t *label_at(sample self, int32_t row, int32_t label)
{
    return &self.on[(int64_t)row * self.labels + label];
}

int32_t sample_positives(sample self, int32_t label);
/* Bit for bit, in features, labels and carried cells. */
void expect_same_rows(const mlb_dataset *a, const mlb_dataset *b);
void expect_values(const mlb_dataset *data, const double *expected, int32_t count);
#define EXPECT_VALUES(data, ...) \
    expect_values(data, (double[]){__VA_ARGS__}, MLB_COUNT(((double[]){__VA_ARGS__})))
/* The inverse of dataset_on_a_line()'s labelsets. */
const char *labelsets_text(const mlb_dataset *data);

#endif
