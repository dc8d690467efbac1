/* Reading a data file in any format, whole or a batch of rows at a time. */
#ifndef MLB_IO_READER_H
#define MLB_IO_READER_H

#include "io/infer/format.h"

extern const mlb_parameter mlb_read_options[];

/* Options: "read", "groups" and any of the caller's own; they must outlive the reader. The caller
 * closes `self`, after a failure too. */
mlb_status mlb_reader_open(mlb_reader *self, mlb_context *context, const char *path,
                           const mlb_schema *like, bool skips_labels, const char *const *options,
                           const mlb_parameter *own_options);
/* For a reader with `like` that skips labels. `*out` has no rows after the last. The caller frees
 * it, after a failure too. */
mlb_status mlb_reader_next(mlb_reader *self, int32_t most, mlb_dataset **out);
void mlb_reader_close(mlb_reader *self);

mlb_status mlb_read_like(mlb_context *context, const char *path, const mlb_schema *like,
                         const char *const *options, mlb_dataset **out);
/* The columns and roles that a file has without options, from its header and without warnings. The
 * caller releases `*out`, after a failure too. */
mlb_status mlb_read_schema(mlb_context *context, const char *path, mlb_schema **out);

#endif
