// The host side of the OpenMP API that concerns devices, and Ferry's additions to it.
#include "core/device.h"

#include <ferry.h>
#include <omp.h>
#include <string.h>

// libomp looks this up for its own use. Its three routines below do so in every call.
EXPORT int __tgt_get_num_devices(void) { return device_count(); }
EXPORT int omp_get_num_devices(void) { return device_count(); }
EXPORT int omp_get_initial_device(void) { return device_count(); }
EXPORT int omp_get_device_num(void) { return device_count(); }

EXPORT const char *ferry_device_name(int number) {
  struct device *device = device_at(number);
  if (device)
    return device->info.name;
  return is_host_number(number) ? "host" : NULL;
}

EXPORT const char *ferry_device_target(int number) {
  struct device *device = device_at(number);
  return device ? device->info.target : ferry_device_name(number);
}

EXPORT int ferry_device_processors(int number) {
  struct device *device = device_at(number);
  return device ? (int)device->info.processors : 0;
}

EXPORT const char *ferry_status_text(enum ferry_status status) {
  static const char *const texts[] = {
      [FERRY_SUCCESS] = "success",
      [FERRY_BAD_ARGUMENT] = "an argument is out of range",
      [FERRY_BAD_TYPE] = "the operation does not take this type",
      [FERRY_BAD_DEVICE] = "there is no such device",
      [FERRY_NULL_POINTER] = "a pointer is null",
      [FERRY_NOT_DEVICE_MEMORY] = "an array is not within memory that the device can use",
      [FERRY_OUT_OF_MEMORY] = "out of memory",
      [FERRY_MPI_FAILED] = "a call to MPI failed",
      [FERRY_MPI_NOT_READY] = "MPI is not running with MPI_THREAD_MULTIPLE",
      [FERRY_UNSUPPORTED] = "the device is not able to"};
  return (size_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

EXPORT const char *omp_get_uid_from_device(int number) {
  struct device *device = device_at(number);
  return device ? device->info.uid : ferry_device_name(number);
}

EXPORT int omp_get_device_from_uid(const char *uid) {
  for (int number = 0; uid && number <= device_count(); number++)
    if (strcmp(uid, omp_get_uid_from_device(number)) == 0)
      return number;
  return omp_invalid_device;
}

// libomp's omp_pause_resource and omp_pause_resource_all look this up. A hard pause may lose the
// device's data but need not, so both kinds free only what the program is not using.
EXPORT int tgt_pause_resource(omp_pause_resource_t kind, int number) {
  enum { ALL_DEVICES = -11 };
  if ((kind != omp_pause_soft && kind != omp_pause_hard) ||
      (number != ALL_DEVICES && !device_at(number)))
    return 1;
  for (int i = 0; i < device_count(); i++)
    if ((number == i || number == ALL_DEVICES) && device_is_open(device_at(i)))
      pool_trim(&device_at(i)->pool);
  return 0;
}
