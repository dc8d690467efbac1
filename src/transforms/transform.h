/* What a transform provides: a step that is fitted on the training rows, and gives any rows new
 * features. Targets stay as they are. */
#ifndef MLB_TRANSFORMS_TRANSFORM_H
#define MLB_TRANSFORMS_TRANSFORM_H

#include "core/random.h"
#include "data/dataset.h"
#include "serialize/archive.h"
#include "spec/spec.h"

typedef struct mlb_transform {
    mlb_descriptor descriptor;
    size_t state_size;
    /* `state` arrives zeroed, and is cleared even if fitting fails. `*output` is the schema of the
     * transformed rows, with the same labels and carried columns; the caller releases it. */
    mlb_status (*fit)(void *state, mlb_context *context, const mlb_arguments *arguments,
                      const mlb_dataset *training, mlb_stream stream, mlb_schema **output);
    /* Appends a row to `out` for each of `rows`, with mlb_transform_append(). `out` is sparse
     * if `rows` is, or if `sparse_output` is set. */
    mlb_status (*apply)(const void *state, mlb_context *context, const mlb_dataset *rows,
                        mlb_dataset *out);
    /* Saves the state, or loads it as fitting would. */
    mlb_status (*serialize)(void *state, mlb_archive *archive, const mlb_arguments *arguments,
                            const mlb_schema *input, const mlb_schema *output);
    void (*clear)(void *state); /* may be NULL */
    mlb_use reads;              /* the carried columns that it makes features of, if any */
    bool sparse_output;
    bool uses_labels; /* so scores for tuning must come from folds that fit it afresh */
} mlb_transform;

/* Begins an output schema with the input's columns. `kept` is a flag per feature, or NULL for all.
 * The caller adds any features, and indexes it. */
mlb_status mlb_transform_begin_output(mlb_context *context, const mlb_schema *input,
                                      const bool *kept, mlb_schema **output);
/* Adds the feature COLUMN:PART. */
mlb_status mlb_transform_add_feature(mlb_schema *output, mlb_context *context, const char *column,
                                     const char *part, mlb_column **out);
/* Appends one of `rows` with new features. */
mlb_status mlb_transform_append(mlb_dataset *out, mlb_context *context,
                                const mlb_row_buffer *features, const mlb_dataset *rows,
                                int32_t row);
/* When loading, fails unless `output` begins with the input's features and has `added` more. */
mlb_status mlb_transform_require_added(mlb_archive *archive, const mlb_schema *input,
                                       const mlb_schema *output, int64_t added);

/* The fitted steps of a spec a+b, as a list; NULL for none. */
typedef struct mlb_transforms {
    const mlb_transform *transform;
    void *state;
    mlb_schema *output;
    struct mlb_transforms *then;
} mlb_transforms;

/* Fits each step on the output of the one before, and gives the last one's. The caller frees
 * `*self`, after a failure too. */
mlb_status mlb_transforms_fit(mlb_transforms **self, mlb_context *context, const mlb_spec *spec,
                              const mlb_dataset *training, mlb_stream stream, mlb_dataset **out);
mlb_status mlb_transforms_apply(const mlb_transforms *self, mlb_context *context,
                                const mlb_dataset *rows, mlb_dataset **out);
bool mlb_transforms_use_labels(const mlb_transforms *self);
/* The schema of the rows that come out. */
mlb_schema *mlb_transforms_output(const mlb_transforms *self, mlb_schema *input);
mlb_status mlb_transforms_serialize(mlb_transforms **self, mlb_archive *archive,
                                    const mlb_spec *spec, const mlb_schema *input);
void mlb_transforms_free(mlb_transforms *self);

#endif
