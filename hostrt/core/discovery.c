// Which devices a program gets, given how it was built, the settings and the machine.
#include "device.h"
#include "event.h"
#include "ranks.h"
#include "registry.h"
#include "report.h"

#include <dlfcn.h>
#include <unistd.h>

static VECTOR(struct device *) devices;
static int ranks_device;

// --- Before main, when the program's images are not yet known ---

// The NVIDIA driver shuts down in an exit handler that cuInit registers, and handlers run last to
// first. Started any later than this, it would be gone before the program's static objects and the
// images' own destructors have had their turn. A failure is reported on first use.
//
// Making a context takes a tenth of a second, which programs would count as their first region's
// time. So a lone GPU gets its context here. Of several, the program may well use only one.
static bool start_cuda(void) {
  int count;
  backend_context *context;
  if (cuda_backend.discover(settings(), &count).code != STATUS_OK)
    return false;
  if (count == 1)
    cuda_backend.open(0, &context);
  return true;
}

// The ROCm runtime's own static objects are destroyed likewise. It takes 10 ms to load, which a
// node that has only NVIDIA's GPUs is spared.
//
// compute-sanitizer turns itself off if the driver starts before its own constructor has run, and
// only the executable's are sure to come after that.
void start_drivers(bool is_executables_turn) {
  bool is_sanitized = getenv("NV_SANITIZER_INJECTION_TRANSPORT_TYPE");
  if (is_sanitized != is_executables_turn || settings()->offload == OFFLOAD_DISABLED)
    return;
  bool is_auto = settings()->device == DEVICE_AUTO;
  bool has_nvidia = (is_auto || settings()->device == DEVICE_CUDA) && start_cuda();
  int count;
  if (settings()->device == DEVICE_HSA ||
      (is_auto && (!has_nvidia || access("/dev/kfd", F_OK) == 0)))
    hsa_backend.discover(settings(), &count);
}

// --- On first use ---

struct status load_simulator(const struct backend **backend) {
  void *library = dlopen(settings()->check ? CHECK_LIBRARY : SIM_LIBRARY, RTLD_NOW);
  if (library && settings()->check)
    observe(dlsym(library, CHECK_OBSERVER_SYMBOL));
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

static bool has_gpu(const struct backend *backend) {
  int count;
  return backend->discover(settings(), &count).code == STATUS_OK;
}

// A program gets the GPUs of one vendor. If it can have none, the reason to give is why it cannot
// use those that are there, or else why there are none of those that it was built for.
static struct status add_gpus(void) {
  bool is_for_nvidia = registry_has(IMAGE_CUBIN) || registry_has(IMAGE_NVPTX_BITCODE);
  bool is_for_amd = registry_has(IMAGE_AMDGPU);
  bool has_nvidia = has_gpu(&cuda_backend);
  bool has_amd = (is_for_amd || !has_nvidia) && has_gpu(&hsa_backend);
  if (has_nvidia != has_amd)
    return add_devices(has_amd ? &hsa_backend : &cuda_backend);
  if (!is_for_nvidia || !is_for_amd)
    return add_devices(is_for_amd ? &hsa_backend : &cuda_backend);
  struct status nvidia = add_devices(&cuda_backend);
  if (nvidia.code == STATUS_OK)
    return OK;
  char why[512];
  snprintf(why, sizeof why, "%s", nvidia.text);
  struct status amd = add_devices(&hsa_backend);
  return amd.code == STATUS_OK ? OK : fail(amd.code, "%s; %s", why, amd.text);
}

static struct status add_simulators(const char *why) {
  const struct backend *simulator;
  TRY(load_simulator(&simulator));
  TRY(add_devices(simulator));
  notice("running on the simulator, %s", why);
  return OK;
}

// Such a program was most likely built on a login node, and would waste the GPU for hours.
static void refuse_to_simulate_beside(const struct backend *backend) {
  struct device_info gpu = {0};
  if (has_gpu(backend) && backend->describe(0, &gpu).code == STATUS_OK)
    fatal(
        "this program was built for the simulator alone, but this machine has a GPU (%s); rebuild "
        "it with --offload-arch=%s, or set FERRY_DEVICE=sim",
        gpu.name, gpu.target);
}

static struct status add_chosen_devices(void) {
  switch (settings()->device) {
  case DEVICE_SIM:
    return add_simulators(settings()->check ? "with the checker" : "as FERRY_DEVICE asks");
  case DEVICE_HSA:
    return add_devices(&hsa_backend);
  case DEVICE_HOST:
    return fail(STATUS_FAILED, "FERRY_DEVICE is host");
  case DEVICE_AUTO:
    if (registry_is_for_simulator()) {
      refuse_to_simulate_beside(&cuda_backend);
      refuse_to_simulate_beside(&hsa_backend);
      return add_simulators("which this program was built for");
    }
    return add_gpus();
  default:
    return add_devices(&cuda_backend);
  }
}

// This comes before Ferry has made any context current itself.
static int choose_for_rank(void) {
  if (local_rank() < 0)
    return 0;
  FOR_EACH (device, devices)
    if ((*device)->backend->is_current && (*device)->backend->is_current((*device)->index))
      return (*device)->number;
  return local_rank() % (int)devices.count;
}

static void discover(void) {
  if (settings()->offload == OFFLOAD_DISABLED)
    return;
  struct status status = add_chosen_devices();
  if (status.code == STATUS_OK) {
    ranks_device = choose_for_rank();
    return;
  }
  if (settings()->check)
    fatal("cannot check this program: %s", status.text);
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

int device_of_rank(void) { return device_count() ? ranks_device : 0; }

struct device *device_at(int64_t number) {
  return number >= 0 && number < device_count() ? devices.at[number] : NULL;
}
