// Translating the host's address of a function, or of a place in a table of virtual functions.
#include "state.h"

// plugin/indirect.c adds the calls that Clang 22 does not. Any other address comes back as it is.
void *__llvm_omp_indirect_call_lookup(void *address) {
  const struct ferry_indirect *entries = __ferry_device.indirects;
  for (uint64_t first = 0, end = __ferry_device.indirect_count; first < end;) {
    uint64_t middle = (first + end) / 2;
    uint64_t offset = (uintptr_t)address - entries[middle].host;
    if (offset < entries[middle].size)
      return (void *)(entries[middle].device + offset);
    if ((uintptr_t)address < entries[middle].host)
      end = middle;
    else
      first = middle + 1;
  }
  return address;
}
