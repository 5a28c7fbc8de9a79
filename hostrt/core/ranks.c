#include "ranks.h"
#include "support/util.h"

#include <limits.h>
#include <string.h>

// Slurm comes last, since an mpirun inside a job passes on its own place there to all its ranks.
static const char *const variables[] = {
    "OMPI_COMM_WORLD_LOCAL_RANK", // Open MPI
    "MV2_COMM_WORLD_LOCAL_RANK",  // MVAPICH
    "MPI_LOCALRANKID",            // MPICH's Hydra, and Intel MPI
    "PALS_LOCAL_RANKID",          // HPE Cray
    "FLUX_TASK_LOCAL_ID",
    "SLURM_LOCALID",
};

int local_rank(void) {
  const char *chosen = getenv("OMP_DEFAULT_DEVICE") ?: "";
  if (chosen[strspn(chosen, " \t")])
    return -1;
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *text = getenv(variables[i]) ?: "";
    char *end;
    long rank = strtol(text, &end, 10);
    if (end != text && rank >= 0 && rank <= INT_MAX)
      return (int)rank;
  }
  return -1;
}
