/* Values as JSON or Python writes them. */
#ifndef MLB_IO_INFER_LITERAL_H
#define MLB_IO_INFER_LITERAL_H

#include <jansson.h>

#include "core/text.h"

/* Appends what the escape after a backslash stands for, in a string of Python's or R's, and moves
 * past it. `*sound` turns false for half a character. */
mlb_status mlb_take_escape(mlb_context *context, const char **at, mlb_string *out, bool *sound);
/* JSON, or the same with Python's quotes, True, False, None, NaN and keys that are numbers. `*out`
 * is NULL if the text is neither, and `error` then says why it is not JSON. The caller releases it.
 */
mlb_status mlb_parse_literal(mlb_context *context, const char *text, json_t **out,
                             json_error_t *error);
/* Appends a string as it is, a number in its shortest form, and anything else as JSON. */
mlb_status mlb_literal_text(mlb_context *context, const json_t *value, mlb_string *out);
/* Appends texts as a JSON array. */
mlb_status mlb_json_list(mlb_context *context, const mlb_texts *items, mlb_string *out);

#endif
