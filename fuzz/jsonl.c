#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *const *const lists[] = {
        OPTIONS("label-list=t"), OPTIONS("labels=a,b", "text=s", "label-values=x=on,blank=off"),
        OPTIONS("label-list=t,u", "dates=d", "weights=w"), OPTIONS("labels=last:2", "nominal=x")};
    fuzz_reader("data.jsonl", lists, sizeof lists / sizeof lists[0], bytes, size);
    return 0;
}
