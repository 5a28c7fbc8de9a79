// Functions that are looked up in a library at run time.
#ifndef FERRY_IMPORTS_H
#define FERRY_IMPORTS_H

#include <stddef.h>

struct import {
  void **function;
  const char *symbol;
};

// Sets each function in turn. Returns the first symbol that the library lacks, or NULL.
const char *import_functions(void *library, const struct import *imports, size_t count);

// libomp's own function of a name that Ferry defines too.
void *libomp_function(const char *symbol);

#endif
