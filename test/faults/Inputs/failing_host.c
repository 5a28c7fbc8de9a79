// Preloaded, it fails number FAIL_AT of the allocations and new threads that Ferry's libraries ask
// for.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_victim(const char *name, void *caller) {
  static _Atomic long calls;
  struct dl_find_object object;
  if (_dl_find_object(caller, &object) != 0 || !strstr(object.dlfo_link_map->l_name, "/libferry") ||
      ++calls != strtol(getenv("FAIL_AT") ?: "0", NULL, 10))
    return false;
  fprintf(stderr, "injected: %s\n", name);
  errno = ENOMEM;
  return true;
}

#define FAILS is_victim(__func__, __builtin_return_address(0))
#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

void *malloc(size_t size) { return FAILS ? NULL : __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return FAILS ? NULL : __libc_calloc(count, size); }
void *realloc(void *block, size_t size) { return FAILS ? NULL : __libc_realloc(block, size); }
char *strdup(const char *text) { return FAILS ? NULL : NEXT(strdup)(text); }
char *strndup(const char *text, size_t most) { return FAILS ? NULL : NEXT(strndup)(text, most); }

void *reallocarray(void *block, size_t count, size_t size) {
  return FAILS ? NULL : NEXT(reallocarray)(block, count, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
  return FAILS ? NULL : NEXT(aligned_alloc)(alignment, size);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
  return FAILS ? EAGAIN : NEXT(pthread_create)(thread, attributes, run, argument);
}
