/* One cell's tags, from JSON's objects or Python's dicts. */
#ifndef MLB_IO_INFER_TAG_OBJECTS_H
#define MLB_IO_INFER_TAG_OBJECTS_H

#include "core/text.h"

/* Between a key and the text that an object gives it, as in {"/m/01z4y": "Comedy"}. */
#define MLB_TAG_PAIR '\x1f'

/* What one cell holds. Starts zeroed. */
typedef struct mlb_cell_tags {
    mlb_texts on;
    mlb_texts off, zero; /* an object's keys whose value is false or null; is 0 */
    bool graded;         /* some key's value is a number other than 0 and 1 */
    bool broken; /* the list is cut off, or holds nan, half a character, or what has no name */
} mlb_cell_tags;

void mlb_cell_tags_rewind(mlb_cell_tags *self);
void mlb_cell_tags_clear(mlb_cell_tags *self);

/* Sets `*taken` if the text is an object or a list of objects, whole or not. */
mlb_status mlb_split_objects(mlb_context *context, const char *text, mlb_cell_tags *out,
                             bool *taken);

#endif
