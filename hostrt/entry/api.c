// The host side of the OpenMP API that concerns devices, and Ferry's additions to it.
#include "core/abi.h"
#include "core/device.h"

#include <ferry.h>
#include <omp.h>

// libomp has these three too, and asks the next library for the answer.
EXPORT int omp_get_num_devices(void) { return device_count(); }
EXPORT int omp_get_initial_device(void) { return device_count(); }
EXPORT int omp_get_device_num(void) { return device_count(); }

EXPORT const char *ferry_device_name(int number) {
  struct device *device = device_at(number);
  if (device)
    return device->info.name;
  return number == device_count() || number == DEFAULT_DEVICE ? "host" : NULL;
}
