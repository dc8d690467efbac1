/* The job whose stored results are fuzzed. */
#ifndef FUZZ_SMALL_JOB_H
#define FUZZ_SMALL_JOB_H

#include <stdlib.h>

#include "harness.h"

static inline mlb_job *create_job(mlb_context *context)
{
    static mlb_dataset *data; /* outlives every job, which only borrows it */
    mlb_job *job = NULL;
    if (!data && mlb_dataset_simulate(context, OPTIONS("rows=40", "features=10", "label-count=2"),
                                      &data, NULL) != MLB_OK)
        abort();
    if (mlb_job_create(context, "compare", 1, (const mlb_dataset *[]){data}, OPTIONS("data"),
                       OPTIONS("cv=2", "model=mlknn(k=3)", "resample=ml_ros"), &job) != MLB_OK)
        abort();
    return job;
}

#endif
