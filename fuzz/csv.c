#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *const *const lists[] = {
        NULL,
        OPTIONS("labels=last:2"),
        OPTIONS("label-list=t"),
        OPTIONS("labels=a,b", "nominal=x", "ignore=y"),
        OPTIONS("labels=first:1", "header=no", "decimal=comma"),
        OPTIONS("label-list=column2", "tag-separator=/"),
        OPTIONS("labels=first:1", "delimiter=;", "header=yes"),
        OPTIONS("labels=last:1", "groups=x"),
        OPTIONS("label-list=t,u", "text=s", "label-values=NA=unknown"),
        OPTIONS("labels=a,b", "dates=d", "weights=w", "label-values=x=on")};
    fuzz_reader("data", lists, sizeof lists / sizeof lists[0], bytes, size);
    return 0;
}
