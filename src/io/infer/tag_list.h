/* One cell's tags: a|b, <a><b>, or a list as Python, NumPy, R or JSON writes it. */
#ifndef MLB_IO_INFER_TAG_LIST_H
#define MLB_IO_INFER_TAG_LIST_H

#include "io/infer/tag_objects.h"

/* As a separator: the tags are like <a><b>. A space stands for any blanks. */
#define MLB_ANGLE_BRACKETS '<'

bool mlb_is_bracketed_list(const char *text);
bool mlb_is_angle_list(const char *text);
/* Appends the tags that are not empty. Outside brackets, a line's end also separates them. */
mlb_status mlb_split_tags(mlb_context *context, const char *text, char separator,
                          mlb_cell_tags *out);

#endif
