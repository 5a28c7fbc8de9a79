// The parts of the C and C++ run-time libraries that device code calls, apart from printing and
// allocating.
#include "state.h"

// Without this the optimiser would see a loop below for what it is, and make it call itself.
#define FROM_SCRATCH __attribute__((no_builtin)) REPLACEABLE

// For the calls that Clang has left as calls. A GPU's code generator expands the built-ins in
// place.
ENTRY REPLACEABLE void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
ENTRY REPLACEABLE void *memmove(void *to, const void *from, size_t size) {
  return __builtin_memmove(to, from, size);
}
ENTRY REPLACEABLE void *memset(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}

REPLACEABLE _Noreturn void abort(void) { fault(FERRY_FAULT_ABORTED); }
REPLACEABLE _Noreturn void __cxa_pure_virtual(void) { abort(); }

FROM_SCRATCH int memcmp(const void *first, const void *second, size_t size) {
  const unsigned char *a = first, *b = second;
  for (size_t i = 0; i < size; i++)
    if (a[i] != b[i])
      return a[i] - b[i];
  return 0;
}

FROM_SCRATCH size_t strlen(const char *string) {
  size_t length = 0;
  while (string[length])
    length++;
  return length;
}

FROM_SCRATCH int strncmp(const char *a, const char *b, size_t most) {
  for (size_t i = 0; i < most; i++)
    if (a[i] != b[i] || !a[i])
      return (unsigned char)a[i] - (unsigned char)b[i];
  return 0;
}

REPLACEABLE int strcmp(const char *a, const char *b) { return strncmp(a, b, SIZE_MAX); }
