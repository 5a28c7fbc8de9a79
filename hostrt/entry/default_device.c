// libomp keeps the default device for each task, and starts it at 0. Ferry stands in for the
// routines that read and set it, and under a launcher takes 0 there to mean that none is chosen.
#include "default_device.h"
#include "core/device.h"
#include "core/ranks.h"
#include "support/imports.h"

enum { CHOSEN_ZERO = 1 << 30 };

static __typeof__(omp_get_default_device) *libomp_get;
static __typeof__(omp_set_default_device) *libomp_set;
static bool follows_rank;

static void start(void) {
  *(void **)&libomp_get = libomp_function("omp_get_default_device");
  *(void **)&libomp_set = libomp_function("omp_set_default_device");
  follows_rank = local_rank() >= 0;
}
static pthread_once_t once = PTHREAD_ONCE_INIT;

EXPORT int omp_get_default_device(void) {
  pthread_once(&once, start);
  int number = libomp_get();
  if (number || !follows_rank)
    return number == CHOSEN_ZERO ? 0 : number;
  number = device_of_rank();
  libomp_set(number);
  return number;
}

EXPORT void omp_set_default_device(int number) {
  pthread_once(&once, start);
  libomp_set(!number && follows_rank ? CHOSEN_ZERO : number);
}

int device_from_libomp(int number) {
  pthread_once(&once, start);
  return follows_rank && (number == CHOSEN_ZERO || number == libomp_get())
             ? omp_get_default_device()
             : number;
}
