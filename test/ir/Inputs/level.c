#include <omp.h>

#pragma omp declare target
__attribute__((noinline)) int level_in_other_file(void) { return omp_get_level(); }
#pragma omp end declare target
