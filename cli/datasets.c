#include "datasets.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "output/files.h"

/* The file's name without its folder and endings: yeast for data/yeast.arff.gz. */
static char *short_name(const char *path)
{
    char *name = g_path_get_basename(path);
    for (bool compressed = true; compressed;) {
        char *dot = strrchr(name, '.');
        compressed = dot && dot > name && strcmp(dot, ".gz") == 0;
        if (dot && dot > name)
            *dot = '\0';
    }
    return name;
}

mlb_status read_datasets(invocation *call, int first, named_datasets *out)
{
    const char **paths = call->operands + first;
    size_t room = (size_t)(call->operand_count - first) + 1;
    out->items = calloc(room, sizeof(mlb_dataset *));
    out->names = calloc(room, sizeof *out->names);
    out->short_names = calloc(room, sizeof *out->short_names);
    mlb_status status = out->items && out->names && out->short_names ? MLB_OK : OUT_OF_MEMORY(call);
    while (status == MLB_OK && first + out->count < call->operand_count) {
        int d = out->count++;
        out->names[d] = out->short_names[d] = short_name(paths[d]);
        for (int earlier = 0; earlier < d; earlier++) { /* equal names are replaced by paths */
            if (strcmp(out->short_names[earlier], out->short_names[d]) == 0) {
                out->names[earlier] = paths[earlier];
                out->names[d] = paths[d];
            }
        }
        status = read_data(call, paths[d], NULL, &out->items[d]);
    }
    return status;
}

void clear_datasets(named_datasets *self)
{
    for (int d = 0; d < self->count; d++) {
        mlb_dataset_free(self->items[d]);
        g_free(self->short_names[d]);
    }
    free(self->items);
    free(self->names);
    free(self->short_names);
}
