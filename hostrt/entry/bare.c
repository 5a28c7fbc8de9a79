// What the host version of a region needs in order to link, if the region uses the kernel language.
#include "core/report.h"
#include "support/util.h"

#include <omp.h>

EXPORT void *llvm_omp_target_dynamic_shared_alloc(void) {
  fatal("a region that runs on the host has no dynamic shared memory");
}
