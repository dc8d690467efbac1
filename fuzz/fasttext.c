#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *const *const lists[] = {OPTIONS("input-format=fasttext"), NULL};
    fuzz_reader("data", lists, sizeof lists / sizeof lists[0], bytes, size);
    return 0;
}
