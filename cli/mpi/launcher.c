#include <stdlib.h>

#include "mpi/cluster.h"

/* Open MPI, MPICH and Slurm. SLURM_NTASKS is also set where a batch script runs a single process.
 */
int launched_processes(void)
{
    for (const char *const *name = LIST("OMPI_COMM_WORLD_SIZE", "PMI_SIZE"); *name; name++) {
        const char *size = getenv(*name);
        if (size)
            return (int)strtol(size, NULL, 10);
    }
    const char *step_size = getenv("PMIX_RANK") ? getenv("SLURM_STEP_NUM_TASKS") : NULL;
    return step_size ? (int)strtol(step_size, NULL, 10) : 1;
}
