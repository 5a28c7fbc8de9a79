#include "util.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

void *allocated(void *pointer) {
  if (!pointer) {
    fflush(NULL);
    fputs("ferry: error: out of host memory\n", stderr);
    _exit(EXIT_FAILURE);
  }
  return pointer;
}

struct size_text size_text(uint64_t bytes) {
  struct size_text result;
  if (bytes < 10 * KIB) {
    snprintf(result.text, sizeof result.text, "%" PRIu64 " byte%s", bytes, bytes == 1 ? "" : "s");
    return result;
  }
  int power = (63 - __builtin_clzll(bytes)) / 10;
  snprintf(result.text, sizeof result.text, "%.4g %ciB",
           (double)bytes / (double)(1ull << 10 * power), " KMGTPE"[power]);
  return result;
}
