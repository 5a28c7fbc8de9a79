// What the host version of a region needs in order to link, if the region uses the kernel language.
#include "support/util.h"

#include <omp.h>

// Host code may call this, and learns from the null pointer that it has no such memory.
EXPORT void *llvm_omp_target_dynamic_shared_alloc(void) { return NULL; }
