// What happens when the library is loaded and unloaded.
#include "core/ending.h"
#include "core/event.h"
#include "observe/observers.h"

#include <omp.h>
#include <unistd.h>

// The NVIDIA driver shuts down in an exit handler that cuInit registers, and handlers run last to
// first. Started any later than this, it would be gone before the program's static objects and the
// images' own destructors have had their turn. A failure is reported on first use.
//
// Making a context takes a tenth of a second, which programs would count as their first region's
// time. So a lone GPU gets its context here. Of several, the program may well use only one.
//
// compute-sanitizer turns itself off if the driver starts before its own constructor has run.
static bool start_cuda(void) {
  if (getenv("NV_SANITIZER_INJECTION_TRANSPORT_TYPE"))
    return true;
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
__attribute__((constructor)) static void start_drivers(void) {
  if (settings()->offload == OFFLOAD_DISABLED)
    return;
  bool is_auto = settings()->device == DEVICE_AUTO;
  bool has_nvidia = (is_auto || settings()->device == DEVICE_CUDA) && start_cuda();
  int count;
  if (settings()->device == DEVICE_HSA ||
      (is_auto && (!has_nvidia || access("/dev/kfd", F_OK) == 0)))
    hsa_backend.discover(settings(), &count);
}

__attribute__((constructor)) static void start_observers(void) { observers_start(); }

// This comes after the destructors of all that use this library, and before those of libomp and of
// the driver.
__attribute__((destructor)) static void end(void) {
  NOTIFY(program_ending);
  note_ending();
}

// libomp reads only the plain form of a variable, which on the host outranks the _ALL form.
__attribute__((constructor)) static void give_host_the_all_forms(void) {
  struct settings all = settings_for_all();
  if (settings()->num_teams == UNSET && all.num_teams != UNSET)
    omp_set_num_teams((int)all.num_teams);
  if (settings()->teams_thread_limit == UNSET && all.teams_thread_limit != UNSET)
    omp_set_teams_thread_limit((int)all.teams_thread_limit);
}
