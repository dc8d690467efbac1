/* Specs and grids. Whatever parses must read back equal from its own text. */
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "pipeline/registry.h"
#include "spec/grid.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { MOST_CHECKED = 8 };
    mlb_context *context = fuzz_context();
    char *text = strndup((const char *)bytes, size);
    mlb_specs points = {.keeps_repeats = true};
    succeeded(mlb_specs_expand(&points, context, &mlb_algorithms, MLB_CLASSIFIER, text));
    for (int32_t p = 0; p < MLB_MIN(points.count, MOST_CHECKED); p++) {
        mlb_spec *copy = NULL;
        if (mlb_spec_copy(points.items[p], context, &mlb_algorithms, &copy) != MLB_OK ||
            !mlb_spec_equal(copy, points.items[p]))
            abort();
        mlb_spec_free(copy);
    }
    mlb_specs_clear(&points);
    free(text);
    return 0;
}
