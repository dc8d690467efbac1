/* The tables that `rank` and `score` read. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const uint8_t table[] = "id,x,t\nr1,1,a|b\nr2,2,b\n";
    mlb_context *context = fuzz_context();
    mlb_dataset *truth = NULL;
    mlb_report *ranks = NULL, *metrics = NULL;
    succeeded(mlb_dataset_read(context, put_file("truth.csv", table, sizeof table - 1), NULL,
                               OPTIONS("label-list=t", "ignore=id"), &truth));
    const char *path = put_file("table.csv", bytes, size);
    succeeded(mlb_rank_file(context, path, NULL, &ranks));
    succeeded(mlb_score_file(context, truth, path, NULL, &metrics));
    mlb_report_free(ranks);
    mlb_report_free(metrics);
    mlb_dataset_free(truth);
    return 0;
}
