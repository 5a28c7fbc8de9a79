// Stands in for the simulator's library, and passes all calls on to it but number FAIL_AT. With
// FAIL_ALL, those after it fail too, as when a GPU has been lost.
#include "backend/backend.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

struct backend ferry_sim_backend;
static struct backend real;
static long victim;
static bool fails_all;

static bool is_victim(const char *name) {
  static _Atomic long calls;
  long call = ++calls;
  if (call == victim)
    fprintf(stderr, "injected: %s\n", name);
  return call == victim || (call > victim && fails_all);
}

typedef backend_context *context;
typedef backend_stream *stream;

// X(name, parameters, arguments)
#define OPERATIONS(X)                                                                              \
  X(discover, (const struct settings *a, int *b), (a, b))                                          \
  X(describe, (int a, struct device_info *b), (a, b))                                              \
  X(open, (int a, context *b), (a, b))                                                             \
  X(allocate, (context a, enum memory_kind b, size_t c, void **d), (a, b, c, d))                   \
  X(load, (context a, const struct image *b, backend_module **c), (a, b, c))                       \
  X(find_variable, (context a, backend_module * b, const char *c, void **d, size_t *e),            \
    (a, b, c, d, e))                                                                               \
  X(find_kernel, (context a, backend_module * b, const char *c, struct kernel_info *d),            \
    (a, b, c, d))                                                                                  \
  X(occupancy, (context a, backend_kernel * b, uint32_t c, uint32_t *d), (a, b, c, d))             \
  X(create_stream, (context a, stream * b), (a, b))                                                \
  X(copy, (context a, stream b, enum direction c, void *d, const void *e, size_t f),               \
    (a, b, c, d, e, f))                                                                            \
  X(copy_rows,                                                                                     \
    (context a, stream b, enum direction c, void *d, const void *e, size_t f, struct axis g),      \
    (a, b, c, d, e, f, g))                                                                         \
  X(fill, (context a, stream b, void *c, uint8_t d, size_t e), (a, b, c, d, e))                    \
  X(launch, (context a, stream b, backend_kernel * c, struct grid d, void **e, size_t f),          \
    (a, b, c, d, e, f))                                                                            \
  X(signal, (context a, stream b, uint32_t *c, uint32_t d), (a, b, c, d))                          \
  X(poll, (context a, stream b), (a, b))                                                           \
  X(synchronize, (context a, stream b), (a, b))

#define DEFINE(name, parameters, arguments)                                                        \
  static struct status failing_##name parameters {                                                 \
    enum status_code code = (void *)real.name == real.allocate ? STATUS_NO_MEMORY : STATUS_FAILED; \
    return is_victim(#name) ? (struct status){code, "it was made to fail"} : real.name arguments;  \
  }
OPERATIONS(DEFINE)

__attribute__((constructor)) static void wrap(void) {
  victim = strtol(getenv("FAIL_AT") ?: "0", NULL, 10);
  fails_all = getenv("FAIL_ALL");
  void *simulator = dlopen(getenv("REAL_SIMULATOR"), RTLD_NOW);
  ferry_sim_backend = real = *(const struct backend *)dlsym(simulator, SIM_BACKEND_SYMBOL);
#define INSTALL(name, ...) ferry_sim_backend.name = failing_##name;
  OPERATIONS(INSTALL)
}
