#include "runtime.h"
#include "support/util.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define LIBRARY "libhsa-runtime64.so.1"

struct hsa_functions hsa;

struct status hsa_load(void) {
  // A ROCm install need not be on the loader's path.
  char installed[PATH_MAX];
  snprintf(installed, sizeof installed, "%s/lib/" LIBRARY, getenv("ROCM_PATH") ?: "/opt/rocm");
  void *library = dlopen(LIBRARY, RTLD_NOW) ?: dlopen(installed, RTLD_NOW);
  if (!library)
    return fail(STATUS_NOT_FOUND, "no ROCm runtime (%s)", dlerror());
#define IMPORT(result, name, ...) {(void **)&hsa.name, "hsa_" #name},
  static const struct {
    void **function;
    const char *symbol;
  } imports[] = {HSA_FUNCTIONS(IMPORT)};
  for (size_t i = 0; i < COUNT_OF(imports); i++)
    if (!(*imports[i].function = dlsym(library, imports[i].symbol)))
      return fail(STATUS_FAILED, "the ROCm runtime is too old: it lacks %s", imports[i].symbol);
  return OK;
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
