// Which devices a program gets, given how it was built, the settings and the machine.
#include "device.h"
#include "registry.h"
#include "report.h"

#include <dlfcn.h>

static VECTOR(struct device *) devices;

struct status load_simulator(const struct backend **backend) {
  void *library = dlopen(SIM_LIBRARY, RTLD_NOW);
  *backend = library ? dlsym(library, SIM_BACKEND_SYMBOL) : NULL;
  return *backend ? OK : fail(STATUS_NOT_FOUND, "the simulator cannot be loaded: %s", dlerror());
}

static struct status add_device(const struct backend *backend, int index) {
  struct device_info info = {0};
  TRY(backend->describe(index, &info));
  TRY(registry_runs_on(backend, &info));
  struct device *device = allocated(aligned_alloc(_Alignof(struct device), sizeof *device));
  *device = (struct device){backend,
                            index,
                            (int)devices.count,
                            info,
                            settings_for_device((int)devices.count),
                            .loading = PTHREAD_MUTEX_INITIALIZER};
  PUSH(devices, device);
  return OK;
}

// Succeeds if any of the back end's devices can run the program.
static struct status add_devices(const struct backend *backend) {
  int count;
  struct status status = backend->discover(settings(), &count);
  TRY(status);
  for (int index = 0; index < count; index++)
    status = add_device(backend, index);
  return devices.count ? OK : status;
}

static struct status add_simulators(const char *why) {
  const struct backend *simulator;
  TRY(load_simulator(&simulator));
  TRY(add_devices(simulator));
  notice("running on the simulator, %s", why);
  return OK;
}

// Such a program was most likely built on a login node, and would waste the GPU for hours.
static void refuse_to_simulate_beside_a_gpu(void) {
  int count;
  struct device_info gpu = {0};
  if (cuda_backend.discover(settings(), &count).code == STATUS_OK &&
      cuda_backend.describe(0, &gpu).code == STATUS_OK)
    fatal(
        "this program was built for the simulator alone, but this machine has a GPU (%s); rebuild "
        "it with --offload-arch=%s, or set FERRY_DEVICE=sim",
        gpu.name, gpu.target);
}

static struct status add_chosen_devices(void) {
  switch (settings()->device) {
  case DEVICE_SIM:
    return add_simulators("as FERRY_DEVICE asks");
  case DEVICE_HSA:
    return fail(STATUS_FAILED, "Ferry has no back end for AMD GPUs yet");
  case DEVICE_HOST:
    return fail(STATUS_FAILED, "FERRY_DEVICE is host");
  case DEVICE_AUTO:
    if (registry_is_for_simulator()) {
      refuse_to_simulate_beside_a_gpu();
      return add_simulators("which this program was built for");
    }
    return add_devices(&cuda_backend);
  default:
    return add_devices(&cuda_backend);
  }
}

static void discover(void) {
  if (settings()->offload == OFFLOAD_DISABLED)
    return;
  struct status status = add_chosen_devices();
  if (status.code == STATUS_OK)
    return;
  if (settings()->offload == OFFLOAD_MANDATORY)
    fatal("no usable device, and OMP_TARGET_OFFLOAD is mandatory: %s", status.text);
  if (settings()->device != DEVICE_HOST)
    notice("no usable device, so target regions run on the host: %s", status.text);
}

int device_count(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, discover);
  return (int)devices.count;
}

struct device *device_at(int64_t number) {
  return number >= 0 && number < device_count() ? devices.at[number] : NULL;
}
