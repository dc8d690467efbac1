/* Typed values that probably mean one thing, such as red, RED and "red." */
#ifndef MLB_IO_INFER_LOOKALIKES_H
#define MLB_IO_INFER_LOOKALIKES_H

#include "core/names.h"
#include "io/stream/source.h"

/* Warns of the first two values of `column` that differ only in case, in Unicode form, or in
 * closing full stops and blanks. They stay apart, since codes such as a and A may well differ. */
mlb_status mlb_warn_of_lookalikes(const mlb_source *source, const char *column,
                                  const mlb_names *values);

/* Unicode's NFC. The caller frees `*out`. */
mlb_status mlb_compose(mlb_context *context, const char *text, char **out);

#endif
