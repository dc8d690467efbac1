/* Files that appear whole or not at all: each is written beside its place, then renamed. */
#ifndef MLB_IO_OUTPUT_H
#define MLB_IO_OUTPUT_H

#include <zlib.h>

#include "core/text.h"

/* Starts zeroed. A write failure is remembered until the commit. */
typedef struct mlb_output {
    mlb_context *context;
    char *path;
    mlb_string temporary;
    gzFile file;
    int descriptor; /* valid while `file` is open */
    int error;
} mlb_output;

/* Compresses if the path ends in .gz. The caller discards `self`, after a failure too. */
mlb_status mlb_output_open(mlb_output *self, mlb_context *context, const char *path);
void mlb_output_text(mlb_output *self, const char *text);
void mlb_output_char(mlb_output *self, char c);
/* For long loops: fails if a write has, or if the work is cancelled. */
mlb_status mlb_output_check(mlb_output *self);
/* Renames only after every one of the files is safely on disk. */
mlb_status mlb_output_commit(mlb_output *outputs, int32_t count);
/* Removes whatever was not committed. */
void mlb_output_discard(mlb_output *self);

#endif
