#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const uint8_t table[] = "x,a,b&c\n1,0,1\n2,1,1\n";
    mlb_dataset *data = NULL;
    put_file("data.xml", bytes, size);
    succeeded(mlb_dataset_read(fuzz_context(), put_file("data.csv", table, sizeof table - 1), NULL,
                               NULL, &data));
    mlb_dataset_free(data);
    return 0;
}
