#include "imports.h"

#include <dlfcn.h>

const char *import_functions(void *library, const struct import *imports, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!(*imports[i].function = dlsym(library, imports[i].symbol)))
      return imports[i].symbol;
  return NULL;
}

void *libomp_function(const char *symbol) {
  return dlsym(dlopen("libomp.so.5", RTLD_LAZY | RTLD_NOLOAD), symbol);
}
