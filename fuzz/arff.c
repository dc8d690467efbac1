#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *const *const lists[] = {NULL, OPTIONS("labels=last:2"), OPTIONS("label-list=t"),
                                        OPTIONS("labels=a,b", "nominal=x", "ignore=y")};
    fuzz_reader("data.arff", lists, sizeof lists / sizeof lists[0], bytes, size);
    return 0;
}
