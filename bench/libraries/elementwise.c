// The shared library through which elementwise.py calls Ferry, so that Python is not timed with it.
#include <ferry/elementwise.h>
#include <omp.h>
#include <time.h>

enum { CAST = -1 };

// omp_get_wtime counts whole microseconds.
static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void *allocate(size_t bytes) { return omp_target_alloc(bytes, omp_get_default_device()); }

const char *device_name(void) { return ferry_device_name(omp_get_default_device()); }

enum ferry_status time_calls(int operation, void *destination, enum ferry_type to,
                             const void *source, enum ferry_type from, size_t count, int calls,
                             double *seconds) {
  int device = omp_get_default_device();
  enum ferry_status status = FERRY_SUCCESS;
  for (int i = 0; i < calls && !status; i++) {
    double start = now();
    status = operation == CAST
                 ? ferry_array_cast(destination, to, source, from, count, false, device)
                 : ferry_array_unary(operation, destination, source, from, count, device);
    seconds[i] = now() - start;
  }
  return status;
}
