#include "runtime.h"
#include "support/imports.h"
#include "support/util.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "libhsa-runtime64.so.1"

struct hsa_functions hsa;

// ROCM_PATH may name a folder that has only the device libraries. If it has a runtime that does not
// load, another in its place would hide that.
static void *open_installed(void) {
  const char *root = getenv("ROCM_PATH") ?: "";
  char named[PATH_MAX];
  snprintf(named, sizeof named, "%s/lib/" LIBRARY, root);
  if (*root && access(named, F_OK) == 0)
    return dlopen(named, RTLD_NOW);
  return dlopen(LIBRARY, RTLD_NOW) ?: dlopen("/opt/rocm/lib/" LIBRARY, RTLD_NOW);
}

// A program that has a runtime already, as for HIP, shares handles and the GPU's driver with Ferry.
struct status hsa_load(void) {
  void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD) ?: open_installed();
  if (!library)
    return fail(STATUS_NOT_FOUND, "no ROCm runtime (%s)", dlerror());
#define IMPORT(result, name, ...) {(void **)&hsa.name, "hsa_" #name},
  static const struct import imports[] = {HSA_FUNCTIONS(IMPORT)};
  const char *missing = import_functions(library, imports, COUNT_OF(imports));
  return missing ? fail(STATUS_FAILED, "the ROCm runtime is too old: it lacks %s", missing) : OK;
}

// The runtime's text is a status's name, a colon, and several sentences.
struct status hsa_outcome(int result) {
  if (result == HSA_STATUS_SUCCESS || result == HSA_STATUS_INFO_BREAK)
    return OK;
  const char *text = "an unknown HSA error";
  hsa.status_string(result, &text);
  enum status_code code = result == HSA_STATUS_ERROR_OUT_OF_RESOURCES      ? STATUS_NO_MEMORY
                          : result == HSA_STATUS_ERROR_INVALID_SYMBOL_NAME ? STATUS_NOT_FOUND
                                                                           : STATUS_FAILED;
  return fail(code, "%.*s", (int)strcspn(text, "."), text);
}
