/* One cell's tags: a|b, or a list as Python, NumPy or JSON writes it. */
#ifndef MLB_IO_INFER_TAG_LIST_H
#define MLB_IO_INFER_TAG_LIST_H

#include "core/text.h"

bool mlb_is_bracketed_list(const char *text);
/* Appends the tags that are not empty. `*sound` turns false for a list that is cut off, or holds
 * nan or half a character. */
mlb_status mlb_split_tags(mlb_context *context, const char *text, char separator, mlb_texts *out,
                          bool *sound);

#endif
