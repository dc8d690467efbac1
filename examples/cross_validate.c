/* Simulates a data set, cross-validates a model on it, and prints its macro-F1. */
#include <stdio.h>

#include "manylabel.h"

int main(void)
{
    const char *simulation[] = {"rows=500", "densities=0.4,0.2,0.05", "signal=4", NULL};
    const char *folds[] = {"cv=3", NULL};
    mlb_context *context = mlb_context_create();
    mlb_dataset *data = NULL;
    mlb_report *report = NULL;

    mlb_status status = mlb_dataset_simulate(context, simulation, &data, NULL);
    if (status == MLB_OK)
        status = mlb_evaluate(context, "mlknn(resample=mlsol)", data, NULL, folds, &report);
    if (status == MLB_OK) {
        const mlb_table *metrics = mlb_report_table(report, "metrics");
        printf("macro-F1: %.3f\n",
               mlb_table_number(metrics, 0, mlb_table_find(metrics, "macro_f1")));
    } else {
        fprintf(stderr, "%s\n", mlb_context_error(context));
    }

    mlb_report_free(report);
    mlb_dataset_free(data);
    mlb_context_free(context);
    return status != MLB_OK;
}
