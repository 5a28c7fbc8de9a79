// What happens when the library is loaded and unloaded.
#include "core/event.h"
#include "observe/observers.h"

#include <omp.h>

// The NVIDIA driver shuts down in an exit handler that cuInit registers, and handlers run last to
// first. Started any later than this, it would be gone before the program's static objects and the
// images' own destructors have had their turn. A failure is reported on first use.
//
// Making a context takes a tenth of a second, which programs would count as their first region's
// time. So a lone GPU gets its context here. Of several, the program may well use only one.
__attribute__((constructor)) static void start_driver(void) {
  bool may_use_cuda = settings()->device == DEVICE_AUTO || settings()->device == DEVICE_CUDA;
  int count;
  backend_context *context;
  if (may_use_cuda && settings()->offload != OFFLOAD_DISABLED &&
      cuda_backend.discover(settings(), &count).code == STATUS_OK && count == 1)
    cuda_backend.open(0, &context);
}

__attribute__((constructor)) static void start_observers(void) { observers_start(); }

// This comes after the destructors of all that use this library, and before those of libomp and of
// the driver.
__attribute__((destructor)) static void end_observers(void) { NOTIFY(program_ending); }

// The ROCm runtime's own static objects are destroyed likewise.
__attribute__((constructor)) static void start_rocm(void) {
  bool may_use_hsa = settings()->device == DEVICE_AUTO || settings()->device == DEVICE_HSA;
  int count;
  if (may_use_hsa && settings()->offload != OFFLOAD_DISABLED)
    hsa_backend.discover(settings(), &count);
}

// libomp reads only the plain form of a variable, which on the host outranks the _ALL form.
__attribute__((constructor)) static void give_host_the_all_forms(void) {
  struct settings all = settings_for_all();
  if (settings()->num_teams == UNSET && all.num_teams != UNSET)
    omp_set_num_teams((int)all.num_teams);
  if (settings()->teams_thread_limit == UNSET && all.teams_thread_limit != UNSET)
    omp_set_teams_thread_limit((int)all.teams_thread_limit);
}
